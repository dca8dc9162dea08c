#include "frontend/builtins/table.hpp"

namespace clprove::frontend::builtins {
namespace {

Reg smaller(Code& code, const Lane& x) {
  return code.apply(x.bySign(Op::SMin, Op::UMin), x.a, x.b);
}

Reg larger(Code& code, const Lane& x) { return code.apply(x.bySign(Op::SMax, Op::UMax), x.a, x.b); }

Reg highProduct(Code& code, const Lane& x) {
  return code.apply(x.bySign(Op::SMulHigh, Op::UMulHigh), x.a, x.b);
}

/// The signed extreme that has the sign of `value`.
Reg extremeToward(Code& code, Reg value) {
  const std::uint64_t largest = code.type(value).mask() >> 1;
  return code.ite(code.isNegative(value), code.integerLike(value, ~largest),
                  code.integerLike(value, largest));
}

Reg absolute(Code& code, const Lane& x) {
  if (!x.isSigned) return x.a;
  return code.ite(code.isNegative(x.a), code.apply(Op::Sub, code.integerLike(x.a, 0), x.a), x.a);
}

Reg addSaturating(Code& code, const Lane& x) {
  const Reg sum = code.apply(Op::Add, x.a, x.b);
  if (x.isSigned)
    return code.ite(code.test(Op::SAddOverflows, x.a, x.b), extremeToward(code, x.a), sum);
  return code.ite(code.test(Op::Ult, sum, x.a), code.integerLike(sum, x.result.mask()), sum);
}

Reg subtractSaturating(Code& code, const Lane& x) {
  const Reg difference = code.apply(Op::Sub, x.a, x.b);
  if (x.isSigned)
    return code.ite(code.test(Op::SSubOverflows, x.a, x.b), extremeToward(code, x.a), difference);
  return code.ite(code.test(Op::Ult, x.a, x.b), code.integerLike(x.a, 0), difference);
}

/// Works in two words, as there is no type of twice the widest.
Reg multiplyAddSaturating(Code& code, const Lane& x) {
  const Reg low = code.apply(Op::Add, code.apply(Op::Mul, x.a, x.b), x.c);
  const Reg carry = code.resize(code.test(Op::Ult, low, x.c), x.result);
  const Reg high = code.apply(Op::Add, highProduct(code, x), carry);
  if (!x.isSigned)
    return code.ite(code.isNonZero(high), code.integerLike(low, x.result.mask()), low);
  const auto signWord = [&](Reg a) { return code.applyConstant(Op::AShr, a, x.result.bits() - 1); };
  const Reg signedHigh = code.apply(Op::Add, high, signWord(x.c));
  return code.ite(code.test(Op::Eq, signedHigh, signWord(low)), low,
                  extremeToward(code, signedHigh));
}

/// `lowBits` combines the two bits that halving drops.
Reg average(Code& code, const Lane& x, Op lowBits) {
  const Op shift = x.bySign(Op::AShr, Op::LShr);
  const Reg halves =
      code.apply(Op::Add, code.applyConstant(shift, x.a, 1), code.applyConstant(shift, x.b, 1));
  return code.apply(Op::Add, halves, code.applyConstant(Op::And, code.apply(lowBits, x.a, x.b), 1));
}

Reg clampInteger(Code& code, const Lane& x) {
  const Reg clamped = code.apply(x.bySign(Op::SMin, Op::UMin), larger(code, x), x.c);
  return code.definedIf(code.test(x.bySign(Op::Sle, Op::Ule), x.b, x.c), clamped, {x.a, x.b, x.c});
}

Reg rotate(Code& code, const Lane& x) {
  const unsigned bits = x.result.bits();
  const Reg left = code.applyConstant(Op::And, x.b, bits - 1);
  const Reg right = code.applyConstant(
      Op::And, code.apply(Op::Sub, code.integerLike(left, bits), left), bits - 1);
  return code.either(code.apply(Op::Shl, x.a, left), code.apply(Op::LShr, x.a, right));
}

Reg multiply24(Code& code, const Lane& x) {
  constexpr std::int64_t kHalfRange = 1 << 23;
  const auto fits = [&](Reg a) {
    if (!x.isSigned) return code.testConstant(Op::Ult, a, 2 * kHalfRange);
    return code.both(code.test(Op::Sle, code.integerLike(a, -kHalfRange), a),
                     code.testConstant(Op::Slt, a, kHalfRange));
  };
  return code.definedIf(code.both(fits(x.a), fits(x.b)), code.apply(Op::Mul, x.a, x.b), {x.a, x.b});
}

/// The four bytes of a vector or of a word, lowest first, in 32 bits each.
Lanes widenedBytes(Code& code, const Lanes& argument, bool isSigned) {
  Lanes bytes(4);
  for (unsigned at = 0; at < bytes.size(); ++at) {
    const Reg byte = argument.size() == 1 ? code.compute(Op::Extract, term::kI8, argument, 8 * at)
                                          : argument.at(at);
    bytes[at] = code.resize(byte, term::kI32, isSigned);
  }
  return bytes;
}

/// The sum of four products of bytes cannot overflow. A third argument is added with saturation.
Lanes dotOfBytes(Code& code, const Use& use, bool firstIsSigned, bool secondIsSigned) {
  const Lanes first = widenedBytes(code, use.arguments[0], firstIsSigned);
  const Lanes second = widenedBytes(code, use.arguments[1], secondIsSigned);
  Reg sum = code.apply(Op::Mul, first[0], second[0]);
  for (std::size_t at = 1; at < first.size(); ++at)
    sum = code.apply(Op::Add, sum, code.apply(Op::Mul, first[at], second[at]));
  if (use.arguments.size() == 2) return {sum};
  return {addSaturating(code, {.a = sum,
                               .b = use.scalar(2),
                               .isSigned = firstIsSigned || secondIsSigned,
                               .result = term::kI32})};
}

void addDotProducts(Table& table) {
  const auto addBoth = [&](const std::string& suffix, const Table::Lowering& lowering) {
    table.add("dot" + suffix, "ii", lowering);
    table.add("dot_acc_sat" + suffix, "iii", lowering);
  };
  addBoth("", [](Code& code, const Use& use) {
    return dotOfBytes(code, use, use.parameters[0].scalar.isSigned,
                      use.parameters[1].scalar.isSigned);
  });
  for (const std::string_view types : {"uu_uint", "ss_int", "us_int", "su_int"}) {
    addBoth("_4x8packed_" + std::string(types), [types](Code& code, const Use& use) {
      return dotOfBytes(code, use, types[0] == 's', types[1] == 's');
    });
  }
}

}  // namespace

void addIntegerFunctions(Table& table) {
  addDotProducts(table);
  table.addLanewise("abs", "i", absolute);
  table.addLanewise("abs_diff", "ii", [](Code& code, const Lane& x) {
    return code.apply(Op::Sub, larger(code, x), smaller(code, x));
  });
  table.addLanewise("add_sat", "ii", addSaturating);
  table.addLanewise("sub_sat", "ii", subtractSaturating);
  table.addLanewise("mad_sat", "iii", multiplyAddSaturating);
  table.addLanewise("hadd", "ii",
                    [](Code& code, const Lane& x) { return average(code, x, Op::And); });
  table.addLanewise("rhadd", "ii",
                    [](Code& code, const Lane& x) { return average(code, x, Op::Or); });
  table.addLanewise("min", "ii", smaller);
  table.addLanewise("max", "ii", larger);
  table.addLanewise("clamp", "iii", clampInteger);
  table.addLanewise("mul_hi", "ii", highProduct);
  table.addLanewise("mad_hi", "iii", [](Code& code, const Lane& x) {
    return code.apply(Op::Add, highProduct(code, x), x.c);
  });
  table.addLanewise("mul24", "ii", multiply24);
  table.addLanewise("mad24", "iii", [](Code& code, const Lane& x) {
    return code.apply(Op::Add, multiply24(code, x), x.c);
  });
  table.addLanewise("rotate", "ii", rotate);
  table.addOperator("clz", "i", Op::LeadingZeros);
  table.addOperator("ctz", "i", Op::TrailingZeros);
  table.addOperator("popcount", "i", Op::PopCount);
  table.addOperator("upsample", "ii", Op::Concat);
}

}  // namespace clprove::frontend::builtins
