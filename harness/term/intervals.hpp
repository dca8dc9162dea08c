#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "term/numeric/float_range.hpp"
#include "term/store.hpp"

namespace clprove::term {

/// What is known of an integer under every assignment, in both views. Bounds are inclusive.
struct Interval {
  std::uint64_t unsignedLow = 0;
  std::uint64_t unsignedHigh = 0;
  std::int64_t signedLow = 0;
  std::int64_t signedHigh = 0;
  std::uint8_t trailingZeros = 0;  ///< At least this many low bits are 0.
};

/// Cheap sound bounds, remembered for each term asked about. The store may grow between calls.
class Intervals {
 public:
  explicit Intervals(const Store& store);
  ~Intervals();
  Interval of(Term integer);
  /// It holds in both views, and admits the zero to which a denormal may be flushed.
  FloatRange ofFloat(Term value);
  /// Tighter bounds that hold where `guard` does, from the comparisons among its conjuncts.
  Interval under(Term guard, Term integer);
  /// The value of a condition, if it has only one.
  std::optional<bool> truth(Term condition);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clprove::term
