#include "ir/print.hpp"

#include <fmt/core.h>

#include <array>
#include <string_view>

#include "support/text.hpp"
#include "term/function.hpp"

namespace clprove::ir {

namespace {

constexpr std::array kOpcodes{
    "move",     "compute",     "index",      "undefine",  "arbitrary",  "device-constant",
    "id",       "load",        "store",      "copy",      "fill",       "reset",
    "within",   "subscripted", "address-of", "object-of", "offset-of",  "same-object",
    "space-of", "atomic",      "fence",      "barrier",   "collective", "async-copy",
    "wait",     "assume",      "assert",     "require",   "ensure",     "hinting",
    "hint",     "unsupported", "jump",       "branch",    "return"};
static_assert(kOpcodes.size() == static_cast<std::size_t>(Opcode::Return) + 1);

constexpr std::array kQueries{
    "global-id",           "local-id",       "group-id",           "global-size",    "local-size",
    "enqueued-local-size", "group-count",    "global-offset",      "dimensions",     "sub-group-id",
    "sub-group-local-id",  "sub-group-size", "max-sub-group-size", "sub-group-count"};
static_assert(kQueries.size() == static_cast<std::size_t>(Query::SubGroupCount) + 1);

constexpr std::array kAtomics{"load", "store",        "exchange", "compare-exchange",
                              "add",  "sub",          "and",      "or",
                              "xor",  "smin",         "smax",     "umin",
                              "umax", "float-update", "wrap-up",  "wrap-down"};
constexpr std::array kSpaces{"private", "local", "global", "constant"};
constexpr std::array kScopes{"work-item", "sub-group", "group", "device"};
constexpr std::array kOrders{"relaxed", "acquire", "release", "acquire-release", "sequential"};
constexpr std::array kCollectives{"reduce",  "inclusive-scan",   "exclusive-scan", "broadcast",
                                  "shuffle", "clustered-reduce", "agree",          "match"};

template <std::size_t N, typename Enum>
const char* nameIn(const std::array<const char*, N>& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

std::string printType(term::Type type) {
  if (type == term::kBF16) return "bf16";
  return fmt::format("{}{}", type.isFloat() ? 'f' : 'i', type.bits());
}

std::string printRegister(const Function& function, Reg reg) {
  const Register& info = function.registers.at(reg);
  if (!info.constant) return fmt::format("r{}", reg);
  return term::formatValue({info.type, info.type != term::kBool}, *info.constant);
}

std::string mnemonic(const Instruction& in) {
  std::string name = nameIn(kOpcodes, in.opcode);
  switch (in.opcode) {
    case Opcode::Compute:
      if (in.op == term::Op::Call) {
        return fmt::format("call.{}", term::name(static_cast<term::Function>(in.aux)));
      }
      return fmt::format("{}{}{}", term::info(in.op).name, in.noSignedWrap ? ".nsw" : "",
                         in.aux != 0 ? fmt::format(".{}", in.aux) : "");
    case Opcode::Id: return nameIn(kQueries, in.query);
    case Opcode::Atomic:
      return fmt::format("atomic.{}.{}.{}", nameIn(kAtomics, in.atomic), nameIn(kOrders, in.order),
                         nameIn(kScopes, in.scope));
    case Opcode::Fence:
      return fmt::format("fence.{}.{}", nameIn(kOrders, in.order), nameIn(kScopes, in.scope));
    case Opcode::Barrier: return fmt::format("barrier.{}", nameIn(kScopes, in.scope));
    case Opcode::Collective:
      return fmt::format("{}{}.{}.{}", in.isNonUniform ? "non-uniform-" : "",
                         nameIn(kCollectives, in.collective), term::info(in.op).name,
                         nameIn(kScopes, in.scope));
    default: return name;
  }
}

std::string details(const Function& function, const Instruction& in) {
  switch (in.opcode) {
    case Opcode::Index: return fmt::format(" * {}", in.immediate);
    case Opcode::Undefine: return " " + function.variables.at(in.immediate).name;
    case Opcode::Load:
    case Opcode::Store: return fmt::format(" align {}", in.alignment);
    case Opcode::Copy:
    case Opcode::Fill:
    case Opcode::AsyncCopy: return fmt::format(" size {} align {}", in.immediate, in.alignment);
    case Opcode::Within:
    case Opcode::Reset: return fmt::format(" {}", in.immediate);
    case Opcode::Fence: return fmt::format(" {}", in.spaces);
    case Opcode::DeviceConstant:
    case Opcode::Require:
    case Opcode::Unsupported: return fmt::format(" \"{}\"", function.messages.at(in.immediate));
    case Opcode::Jump: return fmt::format(" @{}", in.target);
    case Opcode::Branch: return fmt::format(" @{} else @{}", in.target, in.otherwise);
    default: return {};
  }
}

std::string printRegisters(const Function& function, const std::vector<Reg>& registers) {
  std::vector<std::string> names;
  names.reserve(registers.size());
  for (const Reg reg : registers) names.push_back(printRegister(function, reg));
  return names.empty() ? "" : " " + join(names, ", ");
}

}  // namespace

std::string print(const Function& function, const Instruction& instruction) {
  const bool hasResult = instruction.result != kNoReg;
  std::string text = hasResult ? printRegister(function, instruction.result) + " = " : "";
  text += mnemonic(instruction);
  if (hasResult || instruction.opcode == Opcode::Store || instruction.opcode == Opcode::Atomic) {
    text += " " + printType(instruction.type);
  }
  text += printRegisters(function, instruction.operands) + details(function, instruction);
  for (const std::uint32_t loop : instruction.iterations) {
    text += " iteration " + printRegister(function, function.loops.at(loop).counter);
  }
  return text;
}

std::string print(const Function& function) {
  std::string text =
      fmt::format("{} {}\n", function.isKernel ? "kernel" : "function", function.name);
  for (const Parameter& parameter : function.parameters) {
    text += fmt::format("  parameter {}{}{}\n", parameter.declaration,
                        parameter.registers.empty() ? "" : " in",
                        printRegisters(function, parameter.registers));
  }
  for (std::size_t index = 1; index < function.objects.size(); ++index) {
    const Object& object = function.objects[index];
    text += fmt::format("  object {}: {} {} {}", index, nameIn(kSpaces, object.space),
                        object.element.name, object.variable.name);
    for (const std::uint64_t extent : object.dimensions) text += fmt::format("[{}]", extent);
    text += '\n';
  }
  for (std::size_t at = 0; at < function.code.size(); ++at) {
    const SourceLocation& where = function.sites.at(function.code[at].site).location;
    text += fmt::format("{:5}  {:56} ; {}:{}\n", at, print(function, function.code[at]), where.line,
                        where.column);
  }
  return text;
}

}  // namespace clprove::ir
