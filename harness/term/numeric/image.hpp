#pragma once

#include <optional>

#include "term/function.hpp"
#include "term/numeric/float_range.hpp"

/// Encloses the mathematical functions with MPFR, which rounds each of them correctly.
namespace clprove::term {

class Real;

/// All values on these operands, with IEEE's at poles, at infinities and outside the domain. A zero
/// may have either sign. `y` is ignored for a function of one operand.
FloatRange imageOf(Function function, const FloatRange& x, const FloatRange& y);

/// To some 50 digits. Nothing unless the value is a number for certain.
std::optional<Real> imageOf(Function function, const Real& x, const Real& y);

/// The numbers at which a function of one operand is not NaN, but for the poles of gamma.
RealRange domainOf(Function function);

}  // namespace clprove::term
