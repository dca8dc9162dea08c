#include "frontend/builtins/table.hpp"

namespace clprove::frontend::builtins {
namespace {

void addCondition(Table& table, const char* name, ir::Opcode opcode) {
  table.add(name, "i", [opcode](Code& code, const Use& use) {
    code.append({.opcode = opcode, .operands = {code.isNonZero(use.scalar(0))}});
    return Lanes{};
  });
}

/// Prints nothing. It returns 0, or -1 if the device's buffer is full.
Lanes print(Code& code, const Use& use) {
  const Reg failed = use.resultIsUsed ? code.arbitrary(term::kBool) : code.constant(term::kBool, 0);
  return {code.resize(failed, use.resultType, true)};
}

}  // namespace

void addAnnotations(Table& table) {
  addCondition(table, "__requires", ir::Opcode::Assume);
  addCondition(table, "__assume", ir::Opcode::Assume);
  addCondition(table, "__assert", ir::Opcode::Assert);
  addCondition(table, "__ensure", ir::Opcode::Ensure);
  addCondition(table, "__clprove_hint", ir::Opcode::Hint);
  table.add("__clprove_hinting", "", [](Code& code, const Use& use) {
    const Reg flag = code.define({.opcode = ir::Opcode::Hinting, .type = term::kBool});
    return Lanes{code.resize(flag, use.resultType, false)};
  });
  table.add("printf", "*", print);
}

}  // namespace clprove::frontend::builtins
