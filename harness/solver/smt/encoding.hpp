#pragma once

#include <cstdint>

namespace clprove::solver::smt {

/// How a question is put to Z3.
struct Encoding {
  enum class Integers : std::uint8_t {
    Bits,     ///< Bit-vectors.
    Numbers,  ///< Bounded mathematical integers; most bitwise operators are uninterpreted.
  };
  enum class Detail : std::uint8_t {
    Opaque,   ///< Products, quotients and rounded arithmetic are uninterpreted.
    Full,     ///< Everything that a device may do.
    Nominal,  ///< Only what a replay does, so it finds witnesses and proves nothing.
  };

  Integers integers = Integers::Bits;
  Detail detail = Detail::Full;
  friend bool operator==(Encoding, Encoding) = default;
};

}  // namespace clprove::solver::smt
