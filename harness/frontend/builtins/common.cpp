#include <numbers>

#include "frontend/builtins/table.hpp"

namespace clprove::frontend::builtins {
namespace {

Reg clampBetween(Code& code, Reg value, Reg low, Reg high) {
  return code.apply(Op::FMin, code.apply(Op::FMax, value, low), high);
}

/// Undefined for an operand that is not finite. Over the reals an infinity is an ordered constant,
/// so that it can still start a running maximum.
Reg extreme(Code& code, const Lane& x, Op op) {
  const Reg value = code.apply(op, x.a, x.b);
  const Reg isDefined = code.both(code.isFinite(x.a), code.isFinite(x.b));
  return code.twoViews(value, code.ite(isDefined, value, code.unspecified(value, {x.a, x.b})));
}

Reg clamp(Code& code, const Lane& x) {
  return code.definedIf(code.negate(code.test(Op::FLt, x.c, x.b)),
                        clampBetween(code, x.a, x.b, x.c), {x.a, x.b, x.c});
}

/// For the functions whose error has a bound in single precision only.
Reg approximate(Code& code, Reg formula, const Lanes& inputs, Reg error, Reg applies) {
  const Reg value = code.imprecise(formula, inputs);
  return code.type(value) == term::kF32 ? code.within(value, formula, error, applies) : value;
}

Reg mix(Code& code, const Lane& x) {
  const Lanes inputs{x.a, x.b, x.c};
  const Reg blend =
      code.apply(Op::FAdd, x.a, code.apply(Op::FMul, code.apply(Op::FSub, x.b, x.a), x.c));
  const Reg isDefined = code.both(code.test(Op::FLe, code.floatLike(x.c, 0), x.c),
                                  code.test(Op::FLe, x.c, code.floatLike(x.c, 1)));
  const Reg error = code.margin(code.largestMagnitude({x.a, x.b}), kSlack, 0x1p-9);
  return code.definedIf(isDefined,
                        approximate(code, blend, inputs, error, code.areModerate(inputs)), inputs);
}

Reg smoothStep(Code& code, const Lane& x) {
  const Lanes inputs{x.a, x.b, x.c};
  const auto number = [&](double value) { return code.floatLike(x.c, value); };
  const Reg position =
      code.apply(Op::FDiv, code.apply(Op::FSub, x.c, x.a), code.apply(Op::FSub, x.b, x.a));
  const Reg t = clampBetween(code, position, number(0), number(1));
  const Reg curve = code.apply(Op::FMul, code.apply(Op::FMul, t, t),
                               code.apply(Op::FSub, number(3), code.apply(Op::FMul, number(2), t)));
  const Reg areApart = code.test(Op::FLt, number(0x1p-40), code.apply(Op::FSub, x.b, x.a));
  const Reg applies = code.both(areApart, code.areModerate(inputs));
  const Reg value = approximate(code, curve, inputs, number(0x1p-15), applies);
  return code.definedIf(code.test(Op::FLt, x.a, x.b), value, inputs);
}

Reg sign(Code& code, const Lane& x) {
  const Reg zero = code.floatLike(x.a, 0);
  const Reg ofZeroOrNan = code.ite(code.isNan(x.a), zero, x.a);
  return code.ite(code.test(Op::FLt, zero, x.a), code.floatLike(x.a, 1),
                  code.ite(code.test(Op::FLt, x.a, zero), code.floatLike(x.a, -1), ofZeroOrNan));
}

void addScaling(Table& table, const char* name, double factor) {
  table.addLanewise(name, "f", [factor](Code& code, const Lane& x) {
    const Reg product = code.apply(Op::FMul, x.a, code.floatLike(x.a, factor));
    return code.within(code.byFormula(product, {x.a}), product, code.margin(product, kSlack),
                       code.areModerate({x.a}));
  });
}

}  // namespace

void addCommonFunctions(Table& table) {
  table.addLanewise("min", "ff",
                    [](Code& code, const Lane& x) { return extreme(code, x, Op::FMin); });
  table.addLanewise("max", "ff",
                    [](Code& code, const Lane& x) { return extreme(code, x, Op::FMax); });
  table.addLanewise("clamp", "fff", clamp);
  table.addLanewise("mix", "fff", mix);
  table.addLanewise("step", "ff", [](Code& code, const Lane& x) {
    return code.ite(code.test(Op::FLt, x.b, x.a), code.floatLike(x.b, 0), code.floatLike(x.b, 1));
  });
  table.addLanewise("smoothstep", "fff", smoothStep);
  table.addLanewise("sign", "f", sign);
  addScaling(table, "degrees", 180 / std::numbers::pi);
  addScaling(table, "radians", std::numbers::pi / 180);
}

}  // namespace clprove::frontend::builtins
