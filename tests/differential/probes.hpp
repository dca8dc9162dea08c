#pragma once

#include <string>
#include <vector>

#include "term/type.hpp"

namespace clprove::test {

struct NumberType {
  std::string name;
  term::Scalar scalar;
};

const std::vector<NumberType>& numberTypes();

/// An expression over the operands `a`, `b` and `c`, whose value the language defines.
struct Probe {
  std::string expression;
  NumberType result;
  unsigned lanes = 1;
  double ulps = 0;          ///< The error allowed to a device.
  bool eitherZero = false;  ///< The sign of a zero result is the device's choice.
};

/// The built-ins that take operands of this type. The probes may use `scratch`, 16 private
/// doubles; the types T of the operands and U of unsigned integers like them; TAME(x), a finite
/// float of moderate size; and SIZE(x), its magnitude.
std::vector<Probe> probesFor(const NumberType& type, unsigned lanes);

/// The integer type of the size of `type`.
const NumberType& integerLike(const NumberType& type, bool isSigned);
std::string vectorName(const std::string& scalar, unsigned lanes);

}  // namespace clprove::test
