#pragma once

#include <gmpxx.h>

#include <cstddef>
#include <cstdint>
#include <optional>

#include "term/op.hpp"
#include "term/type.hpp"

namespace clprove::term {

mpq_class rationalOfFloat(Type type, std::uint64_t finiteBits);
mpq_class rationalOfInteger(Scalar scalar, std::uint64_t bits);
/// Nothing unless the number is an integer of that kind.
std::optional<std::uint64_t> integerBits(const mpq_class& x, Scalar scalar);
mpq_class roundToInteger(const mpq_class& x, Rounding rounding);
/// Nothing unless the root is rational.
std::optional<mpq_class> exactSquareRoot(const mpq_class& x);
/// The bits of the numerator and the denominator together.
std::size_t bitSize(const mpq_class& x);
/// The logarithm of the magnitude, to within 1.
long binaryExponent(const mpq_class& x);
double roundToDouble(const mpq_class& x, Rounding rounding);

}  // namespace clprove::term
