#pragma once

#include <string>
#include <vector>

#include "term/type.hpp"

namespace clprove::test {

struct NumberType {
  std::string name;
  term::Scalar scalar;
};

/// The types that PoCL has, which are all but `half`.
const std::vector<NumberType>& numberTypes();
const NumberType& halfType();

/// An expression over the operands `a`, `b` and `c`, whose value the language defines.
struct Probe {
  std::string expression;
  NumberType result;
  unsigned lanes = 1;
  double ulps = 0;          ///< The error allowed to a device.
  bool eitherZero = false;  ///< The sign of a zero result is the device's choice.
  std::string definition;   ///< What PoCL runs instead, if it lacks a built-in of the expression.
};

// suites.cpp declares the names that probes use besides their operands.

/// The functions of values of this type. For `half`, one lane only.
std::vector<Probe> probesFor(const NumberType& type, unsigned lanes);
/// Each atomic on a cell of this type that holds `a`: what it returns, and what it leaves.
std::vector<Probe> atomicProbes(const NumberType& type);
/// The collectives over the `c` of a group and of a sub-group.
std::vector<Probe> collectiveProbes(const NumberType& type);
/// Those over the work-items of a sub-group that are active.
std::vector<Probe> nonUniformProbes(const NumberType& type);

/// The integer type of the size of `type`.
const NumberType& integerLike(const NumberType& type, bool isSigned);
std::string vectorName(const std::string& scalar, unsigned lanes);

}  // namespace clprove::test
