#include <cmath>

#include "frontend/builtins/table.hpp"

namespace clprove::frontend::builtins {
namespace {

using term::Function;
using term::Rounding;

constexpr int kLargestExpandedPower = 16;

Reg reciprocal(Code& code, Reg a) { return code.apply(Op::FDiv, code.floatLike(a, 1), a); }

Reg reciprocalRoot(Code& code, const Lane& x) {
  return reciprocal(code, code.apply(Op::FSqrt, x.a));
}

/// The value of a literal, if it is a small whole number.
std::optional<int> smallExponent(Code& code, Reg exponent) {
  const auto bits = code.known(exponent);
  if (!bits) return std::nullopt;
  for (int n = -kLargestExpandedPower; n <= kLargestExpandedPower; ++n) {
    const Reg candidate =
        code.type(exponent).isFloat() ? code.floatLike(exponent, n) : code.integerLike(exponent, n);
    if (code.known(candidate) == bits) return n;
  }
  return std::nullopt;
}

/// Over the reals a small whole power is a product, which a proof can expand.
Reg power(Code& code, const Lane& x, Function function) {
  const auto n = smallExponent(code, x.b);
  if (n == 0) return code.floatLike(x.a, 1);
  const Reg onDevice = code.call(function, {x.a, x.b});
  if (function == Function::Pow && code.known(x.b) == code.known(code.floatLike(x.a, 0.5)))
    return code.twoViews(code.apply(Op::FSqrt, x.a), onDevice);
  if (!n) return onDevice;
  Reg product = x.a;
  for (int i = 1; i < std::abs(*n); ++i) product = code.apply(Op::FMul, product, x.a);
  return code.twoViews(*n < 0 ? reciprocal(code, product) : product, onDevice);
}

/// A literal exponent makes it a product, if every float type holds that power of two.
Reg scale(Code& code, const Lane& x) {
  const auto n = smallExponent(code, x.b);
  if (!n || std::abs(*n) > 14) return code.call(Function::Ldexp, {x.a, x.b});
  return code.apply(Op::FMul, x.a, code.floatLike(x.a, std::ldexp(1.0, *n)));
}

/// The choice never changes the value. It tells a proof that the result is below the divisor.
Reg modulo(Code& code, const Lane& x) {
  const Reg rest = code.call(Function::Fmod, {x.a, x.b});
  const Reg isTooLarge = code.test(Op::FLe, code.apply(Op::FAbs, x.b), code.apply(Op::FAbs, rest));
  return code.ite(isTooLarge, code.floatLike(rest, 0), rest);
}

Reg hypotenuse(Code& code, const Lane& x) {
  const Reg squares =
      code.apply(Op::FAdd, code.apply(Op::FMul, x.a, x.a), code.apply(Op::FMul, x.b, x.b));
  return code.twoViews(code.apply(Op::FSqrt, squares), code.call(Function::Hypot, {x.a, x.b}));
}

/// `tie` decides between equal magnitudes, and when an operand is NaN.
Reg byMagnitude(Code& code, const Lane& x, Op tie) {
  const Reg a = code.apply(Op::FAbs, x.a);
  const Reg b = code.apply(Op::FAbs, x.b);
  const bool wantsLarger = tie == Op::FMax;
  return code.ite(
      code.test(Op::FLt, a, b), wantsLarger ? x.b : x.a,
      code.ite(code.test(Op::FLt, b, a), wantsLarger ? x.a : x.b, code.apply(tie, x.a, x.b)));
}

void addTranscendentals(Table& table) {
  using enum Function;
  const auto add = [&](Function function, const char* shape) {
    table.addOperator(std::string(term::name(function)), shape, Op::Call,
                      static_cast<std::uint8_t>(function));
  };
  for (const Function function :
       {Acos,  Acosh, Acospi, Asin, Asinh, Asinpi, Atan,  Atanh, Atanpi, Cbrt, Cos,
        Cosh,  Cospi, Erf,    Erfc, Exp,   Exp2,   Exp10, Expm1, Lgamma, Log,  Log2,
        Log10, Log1p, Sin,    Sinh, Sinpi, Tan,    Tanh,  Tanpi, Tgamma})
    add(function, "f");
  for (const Function function : {Atan2, Atan2pi, Powr, Remainder}) add(function, "ff");
  add(Rootn, "fi");

  table.addLanewise("pow", "ff", [](Code& code, const Lane& x) { return power(code, x, Pow); });
  table.addLanewise("pown", "fi", [](Code& code, const Lane& x) { return power(code, x, Pown); });
  table.addLanewise("ldexp", "fi", scale);
  table.addLanewise("fmod", "ff", modulo);
  table.addLanewise("hypot", "ff", hypotenuse);
  table.addLanewise("rsqrt", "f", [](Code& code, const Lane& x) {
    return code.twoViews(reciprocalRoot(code, x), code.call(Rsqrt, {x.a}));
  });
}

void addLowPrecisionForms(Table& table) {
  const auto add = [&](std::string_view name, const std::string& shape,
                       const Table::LaneLowering& formula) {
    for (const char* prefix : {"native_", "half_"})
      table.addLanewise(prefix + std::string(name), shape, [formula](Code& code, const Lane& x) {
        return code.imprecise(formula(code, x), x.b == ir::kNoReg ? Lanes{x.a} : Lanes{x.a, x.b});
      });
  };
  using enum Function;
  for (const Function function : {Cos, Exp, Exp2, Exp10, Log, Log2, Log10, Sin, Tan})
    add(term::name(function), "f",
        [function](Code& code, const Lane& x) { return code.call(function, {x.a}); });
  add("powr", "ff", [](Code& code, const Lane& x) { return code.call(Powr, {x.a, x.b}); });
  add("divide", "ff", [](Code& code, const Lane& x) { return code.apply(Op::FDiv, x.a, x.b); });
  add("recip", "f", [](Code& code, const Lane& x) { return reciprocal(code, x.a); });
  add("sqrt", "f", [](Code& code, const Lane& x) { return code.apply(Op::FSqrt, x.a); });
  add("rsqrt", "f", reciprocalRoot);
}

}  // namespace

void addMathFunctions(Table& table) {
  table.addOperator("fabs", "f", Op::FAbs);
  table.addOperator("sqrt", "f", Op::FSqrt);
  table.addOperator("fmin", "ff", Op::FMin);
  table.addOperator("fmax", "ff", Op::FMax);
  table.addOperator("fma", "fff", Op::Fma);
  table.addOperator("llvm.fmuladd", "fff", Op::FMulAdd);
  // Only for single precision does the specification say how accurate it is.
  table.addLanewise("mad", "fff", [](Code& code, const Lane& x) {
    const Reg sum = code.compute(Op::FMulAdd, x.result, {x.a, x.b, x.c});
    return x.result == term::kF32 ? sum : code.imprecise(sum, {x.a, x.b, x.c});
  });

  const auto addRounding = [&](const char* name, Rounding rounding) {
    table.addOperator(name, "f", Op::FRound, static_cast<std::uint8_t>(rounding));
  };
  addRounding("ceil", Rounding::Up);
  addRounding("floor", Rounding::Down);
  addRounding("trunc", Rounding::TowardZero);
  addRounding("rint", Rounding::NearestEven);
  addRounding("round", Rounding::NearestAway);

  table.addLanewise("fdim", "ff", [](Code& code, const Lane& x) {
    return code.ite(code.test(Op::FLe, x.a, x.b), code.floatLike(x.a, 0),
                    code.apply(Op::FSub, x.a, x.b));
  });
  table.addLanewise("maxmag", "ff",
                    [](Code& code, const Lane& x) { return byMagnitude(code, x, Op::FMax); });
  table.addLanewise("minmag", "ff",
                    [](Code& code, const Lane& x) { return byMagnitude(code, x, Op::FMin); });
  addTranscendentals(table);
  addLowPrecisionForms(table);
}

}  // namespace clprove::frontend::builtins
