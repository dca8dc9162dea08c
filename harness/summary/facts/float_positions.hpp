#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>

#include "arith/algebra.hpp"
#include "term/store.hpp"

namespace clprove::summary {

class Translator;

/// Places floats among the integers, so that a clamped or tested coordinate bounds the index that
/// it becomes. The position of a whole number is twice that number, and that of any other the odd
/// number between its neighbours'. Very large floats share the ends, and NaN has any position.
class FloatPositions {
 public:
  FloatPositions(term::Store& terms, arith::Algebra& algebra, Translator& read)
      : terms_(terms), algebra_(algebra), read_(read) {}

  /// Of FToS, FToU and their saturating forms.
  arith::Polynomial ofConversion(term::Term term);
  /// Of FLt, FLe or FEq; nothing if the positions would say too little of it.
  std::optional<arith::Formula> ofComparison(term::Term term);

  /// Whether an answer has taken a denormal for the same value in each operation.
  bool flushesAlike = false;

 private:
  struct Position {
    arith::Polynomial twice;
    arith::Formula isNumber = arith::kAlways;
  };
  Position of(term::Term real);
  Position compute(term::Term real);
  Position unknown(term::Term real);
  Position ofSum(term::Term real, const Position& a, const Position& b);
  [[nodiscard]] bool isWhole(term::Term real, unsigned depth = 0) const;

  term::Store& terms_;
  arith::Algebra& algebra_;
  Translator& read_;
  absl::flat_hash_map<term::Term, Position> known_;
  unsigned depth_ = 0;
};

}  // namespace clprove::summary
