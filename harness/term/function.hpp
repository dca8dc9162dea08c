#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "term/type.hpp"

namespace clprove::term {

/// Functions whose exact value is the device's own. To a proof each is some fixed function with a
/// few sound facts about its range; evaluation gives a nominal value, the host library's.
enum class Function : std::uint8_t {
  Acos,
  Acosh,
  Acospi,
  Asin,
  Asinh,
  Asinpi,
  Atan,
  Atan2,
  Atan2pi,
  Atanh,
  Atanpi,
  Cbrt,
  Cos,
  Cosh,
  Cospi,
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
  Pown,  ///< The second operand is a 32-bit integer.
  Powr,
  Remainder,
  Rootn,  ///< The second operand is a 32-bit integer.
  Rsqrt,
  Sin,
  Sinh,
  Sinpi,
  Tan,
  Tanh,
  Tanpi,
  Tgamma,
  /// A low-precision form of its first operand: that operand in the real view, any function of its
  /// one to three operands, of any types, in the IEEE view.
  Imprecise,
  /// A value that the language leaves to the implementation: in both views, any function of its one
  /// to three operands, of any types. Nominally the first operand, which has the result's type.
  Unspecified,
};

inline constexpr unsigned kFunctionCount = static_cast<unsigned>(Function::Unspecified) + 1;

std::string_view name(Function function);

/// How far a device's result may lie from the true one, in units in the last place: 0 if
/// it is correctly rounded, and infinity if there is no bound.
double allowedUlps(Function function);

/// Whether it has a second operand of that kind.
bool takesFloats(Function function);
bool takesInteger(Function function);

/// The second operand of Imprecise tells one built-in from another. It has this bit if the built-in
/// is within `kCoarseUlps`, for operands up to `kCoarseDomain` where it is periodic.
inline constexpr std::uint32_t kCoarseBit = 1U << 31;
inline constexpr double kCoarseUlps = 8192;
inline constexpr double kCoarseDomain = 0x1p16;

/// The nominal value in more precision than any device type has.
long double wideValue(Function function, long double x, long double y);

/// The nominal value on concrete bits. `operand` is the type of `a`; unused operands are 0.
std::uint64_t evaluateFunction(Function function, Type result, Type operand, std::uint64_t a,
                               std::uint64_t b, std::uint64_t c);

/// Inclusive bounds, which may be infinite. NaN lies within no bounds.
template <typename Number>
struct Bounds {
  Number low;
  Number high;
};

/// Where the float operands lie within `first` and `second`, the result lies within `result`; so it
/// is not NaN. Where no fact applies, the result may be anything.
template <typename Number>
struct RangeFact {
  Bounds<Number> first;
  Bounds<Number> result;
  std::optional<Bounds<Number>> second;  ///< Set if the second operand is a float.
  bool aboveLow = false;                 ///< The result never equals `result.low`.
  bool belowHigh = false;
};

/// Facts about the mathematical function, for the real view.
std::vector<RangeFact<double>> realFacts(Function function);

/// Facts about what any device returns, as bits of `type`: they allow for its error and for
/// flushed denormals, and take only the sign of a result as certain.
std::vector<RangeFact<std::uint64_t>> ieeeFacts(Function function, Type type);

/// The bits between which any device's result lies for these operands, as narrow as the allowed
/// error. Nothing if it may be NaN, an operand is a denormal or the error has no bound.
std::optional<Bounds<std::uint64_t>> ieeeEnclosure(Function function, Type type, std::uint64_t a,
                                                   std::uint64_t b);

}  // namespace clprove::term
