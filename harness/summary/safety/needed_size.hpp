#pragma once

#include "summary/facts/knowledge.hpp"

namespace clprove::summary {

/// The greatest of some expressions over the scalars, which is above all that it has been shown.
class NeededSize {
 public:
  explicit NeededSize(Knowledge& knowledge) : knowledge_(knowledge) {}

  /// Makes it at least `count` on the path. False if no such expression is found.
  bool raiseTo(PathId path, const Polynomial& count);
  [[nodiscard]] const std::vector<Polynomial>& ends() const { return ends_; }
  /// Expressions over the scalars that are likely to be at least `a`, the smallest first.
  std::vector<Polynomial> guess(Context context, const Polynomial& a, unsigned depth = 0);

 private:
  bool canBeStated(Context context, const Polynomial& end);
  Atom strideOf(Context context, const Polynomial& a);
  Int sampled(const Polynomial& a);

  Knowledge& knowledge_;
  std::vector<Polynomial> ends_;
};

}  // namespace clprove::summary
