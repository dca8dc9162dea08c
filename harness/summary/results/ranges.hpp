#pragma once

#include "summary/results/alignment.hpp"

namespace clprove::summary {

/// What floats may be over the reals where a context holds, for finite inputs. Unlike
/// Values::rangeOf it can tell that a fold has an instance.
class Ranges {
 public:
  explicit Ranges(Values& values) : values_(values) {}

  term::FloatRange of(Context context, Term real);
  bool isPositive(Context context, Term real);
  /// Equal, without the operations that an infinity or a zero makes needless.
  Term tidied(Context context, Term term);

  /// That the instance lies in the part, and its value.
  std::pair<Formula, Term> instanceOf(const Part& part, const Mapping& mapping);
  bool isInhabited(Context context, const Part& part);

 private:
  /// Whether the fold has an instance whose value passes the test.
  bool hasInstance(Context context, Term fold, const std::function<bool(Context, Term)>& test);

  Values& values_;
  term::Store& store_ = values_.store;
  Indices& indices_ = values_.indices;
  absl::flat_hash_map<std::pair<Context, Term>, term::FloatRange> ranges_;
  absl::flat_hash_map<std::pair<Context, Term>, Term> tidied_;
};

}  // namespace clprove::summary
