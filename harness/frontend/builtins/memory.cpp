#include "frontend/builtins/suffixes.hpp"
#include "frontend/builtins/table.hpp"

namespace clprove::frontend::builtins {
namespace {

using ir::Space;

/// Where a vector lies among those that the last two arguments, an index and a pointer, name.
struct Slot {
  Pointer pointer;
  Type element;
  unsigned alignment = 1;
};

/// Packed vectors need only the alignment of an element; aligned ones of three are four apart.
Slot slotOf(Code& code, const Use& use, std::size_t lanes, bool isAligned) {
  const std::size_t last = use.arguments.size() - 1;
  const Type element = use.parameters[last].scalar.type;
  const auto stride =
      static_cast<unsigned>(element.bytes() * (isAligned && lanes == 3 ? 4 : lanes));
  return {code.advance(use.pointer(last), use.scalar(last - 1), stride), element,
          isAligned ? stride : element.bytes()};
}

void addLoad(Table& table, const std::string& name, bool isAligned) {
  table.add(name, "ip", [isAligned](Code& code, const Use& use) {
    const Slot slot = slotOf(code, use, use.resultLanes, isAligned);
    Lanes values = code.loadLanes(slot.pointer, slot.element, use.resultLanes, slot.alignment);
    if (slot.element == term::kF16)
      for (Reg& value : values) value = code.convertFloat(value, use.resultType);
    return values;
  });
}

void addStore(Table& table, const std::string& name, bool isAligned,
              term::Rounding rounding = term::Rounding::NearestEven) {
  table.add(name, "nip", [isAligned, rounding](Code& code, const Use& use) {
    Lanes values = use.arguments[0];
    const Slot slot = slotOf(code, use, values.size(), isAligned);
    if (slot.element == term::kF16)
      for (Reg& value : values) value = code.convertFloat(value, slot.element, rounding);
    code.storeLanes(slot.pointer, values, slot.alignment);
    return Lanes{};
  });
}

Reg isIn(Code& code, Pointer pointer, Space space) {
  const Reg actual = code.define(
      {.opcode = ir::Opcode::SpaceOf, .operands = {pointer.object}, .type = term::kI32});
  return code.testConstant(Op::Eq, actual, static_cast<std::uint64_t>(space));
}

void addNarrowing(Table& table, const char* name, Space space) {
  table.add(name, "*", [space](Code& code, const Use& use) {
    const Reg fits = isIn(code, use.pointer(0), space);
    Lanes result = use.arguments[0];
    for (Reg& part : result) part = code.ite(fits, part, code.integerLike(part, 0));
    return result;
  });
}

Lanes fenceFlags(Code& code, const Use& use) {
  const auto flagIf = [&](Space space, unsigned flag) {
    return code.ite(isIn(code, use.pointer(0), space), code.constant(use.resultType, flag),
                    code.constant(use.resultType, 0));
  };
  return {code.either(flagIf(Space::Local, ir::kLocalMemory),
                      flagIf(Space::Global, ir::kGlobalMemory))};
}

}  // namespace

void addMemoryFunctions(Table& table) {
  for (const std::string width : kWidthSuffixes) {
    addLoad(table, "vload" + width, false);
    addLoad(table, "vload_half" + width, false);
    addLoad(table, "vloada_half" + width, true);
    addStore(table, "vstore" + width, false);
    for (const RoundingSuffix& suffix : kRoundingSuffixes) {
      const auto rounding = suffix.rounding.value_or(term::Rounding::NearestEven);
      addStore(table, "vstore_half" + width + suffix.text, false, rounding);
      addStore(table, "vstorea_half" + width + suffix.text, true, rounding);
    }
  }
  table.add("prefetch", "pi", [](Code& /*code*/, const Use& /*use*/) { return Lanes{}; });
  addNarrowing(table, "__to_global", Space::Global);
  addNarrowing(table, "__to_local", Space::Local);
  addNarrowing(table, "__to_private", Space::Private);
  table.add("get_fence", "p", fenceFlags);
}

}  // namespace clprove::frontend::builtins
