#include "frontend/builtins/suffixes.hpp"
#include "frontend/builtins/table.hpp"

namespace clprove::frontend::builtins {
namespace {

using term::Rounding;

struct Conversion {
  bool toSigned = false;
  bool saturates = false;
  std::optional<Rounding> rounding;
};

/// Clamps in the source type, wherever the target's range is the narrower.
Reg saturate(Code& code, const Lane& x, bool toSigned) {
  const Type from = code.type(x.a);
  const std::uint64_t sourceLargest = from.mask() >> (x.isSigned ? 1 : 0);
  const std::uint64_t largest = x.result.mask() >> (toSigned ? 1 : 0);
  Reg value = x.a;
  if (x.isSigned && (!toSigned || largest < sourceLargest))
    value = code.applyConstant(Op::SMax, value, toSigned ? ~largest : 0);
  if (largest < sourceLargest)
    value = code.applyConstant(x.bySign(Op::SMin, Op::UMin), value, largest);
  return value;
}

Reg toInteger(Code& code, const Lane& x, const Conversion& how) {
  if (!code.type(x.a).isFloat())
    return code.resize(how.saturates ? saturate(code, x, how.toSigned) : x.a, x.result, x.isSigned);
  const Rounding rounding = how.rounding.value_or(Rounding::TowardZero);
  const Reg whole = rounding == Rounding::TowardZero ? x.a : code.round(x.a, rounding);
  const Op op = how.saturates ? (how.toSigned ? Op::FToSSat : Op::FToUSat)
                              : (how.toSigned ? Op::FToS : Op::FToU);
  return code.compute(op, x.result, {whole});
}

Reg toFloat(Code& code, const Lane& x, const Conversion& how) {
  const Rounding rounding = how.rounding.value_or(Rounding::NearestEven);
  if (code.type(x.a).isFloat()) return code.convertFloat(x.a, x.result, rounding);
  return code.compute(x.bySign(Op::SToF, Op::UToF), x.result, {x.a},
                      static_cast<std::uint8_t>(rounding));
}

}  // namespace

void addConversions(Table& table) {
  for (const std::string type : {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong",
                                 "half", "float", "double"})
    for (const char* width : kWidthSuffixes)
      for (const bool saturates : {false, true})
        for (const RoundingSuffix& suffix : kRoundingSuffixes) {
          if (saturates && (type == "half" || type == "float" || type == "double")) continue;
          const Conversion how{!type.starts_with('u'), saturates, suffix.rounding};
          table.addLanewise("convert_" + type + width + (saturates ? "_sat" : "") + suffix.text,
                            "n", [how](Code& code, const Lane& x) {
                              return (x.result.isFloat() ? toFloat : toInteger)(code, x, how);
                            });
        }
}

}  // namespace clprove::frontend::builtins
