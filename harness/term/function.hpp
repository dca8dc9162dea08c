#pragma once

#include <cstdint>
#include <string_view>

namespace clprove::term {

/// Functions whose exact value is the device's own. To a proof each is some fixed function with a
/// few sound facts about its range; evaluation gives a nominal value, the host library's.
enum class Function : std::uint8_t {
  Acos,
  Acosh,
  Asin,
  Asinh,
  Atan,
  Atan2,
  Atanh,
  Cbrt,
  Cos,
  Cosh,
  Erf,
  Erfc,
  Exp,
  Exp2,
  Exp10,
  Expm1,
  Fmod,
  Hypot,
  Ldexp,  ///< The second operand is a 32-bit integer.
  Lgamma,
  Log,
  Log2,
  Log10,
  Log1p,
  Pow,
  Remainder,
  Rsqrt,
  Sin,
  Sinh,
  Tan,
  Tanh,
  Tgamma,
  /// A low-precision form of its first operand: that operand in the real view, any function of it
  /// in the IEEE view.
  Imprecise,
  /// A value that the language leaves to the implementation, of any types. Nominally the first
  /// operand, which has the result's type.
  Unspecified,
};

inline constexpr unsigned kFunctionCount = static_cast<unsigned>(Function::Unspecified) + 1;

std::string_view name(Function function);

}  // namespace clprove::term
