#pragma once

#include <cstdint>

#include "term/rational.hpp"

namespace clprove::term::normal {

/// The number that a float constant most likely stood for in the source, before the compiler
/// rounded it: 1/3 for `1.0f / 3`, and 1/10 for `0.1f`. It always rounds to the constant, and is
/// the constant's own value where no short fraction or decimal does.
mpq_class intendedValue(Type type, std::uint64_t finiteBits);

}  // namespace clprove::term::normal
