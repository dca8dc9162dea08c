#pragma once

#include <cstdint>

#include "term/op.hpp"
#include "term/type.hpp"

namespace clprove::term {

/// The arguments of `evaluateOp`.
struct ConcreteOperation {
  Op op = Op::Const;
  Type result;
  Type operand;
  std::uint8_t aux = 0;
  std::uint64_t a = 0;
  std::uint64_t b = 0;
  std::uint64_t c = 0;
};

enum class Folding {
  ToConstant,
  ToGround,  ///< Devices agree on the bits, but the exact value is another.
  Never,     ///< Devices may differ.
};

/// What may stand for an operation whose nominal result is `bits`. `operandsAreExact` is false if
/// one of them is itself a rounded value.
Folding foldingOf(const ConcreteOperation& operation, std::uint64_t bits, bool operandsAreExact);

}  // namespace clprove::term
