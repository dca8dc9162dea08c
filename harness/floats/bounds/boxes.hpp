#pragma once

#include <map>

#include "floats/bounds/analysis.hpp"

namespace clprove::floats {

/// Branch and bound, for a goal that reads only a few floats: their ranges are halved until a test
/// passes on each part. Goals that differ only in their cells are tried once.
class Boxes {
 public:
  using Test = std::function<bool(Analysis&, const solver::Equation&)>;

  /// `whole` gives the cells' ranges. The test must not depend on which goal it is given for.
  Boxes(const Problem& problem, Analysis& whole, Analysis::Options options, Test test,
        unsigned mostBoxes)
      : problem_(problem),
        whole_(whole),
        options_(std::move(options)),
        test_(std::move(test)),
        mostBoxes_(mostBoxes) {}

  bool holds(const solver::Equation& goal);

  std::vector<term::Assignment> hints;  ///< A point of each part on which the test failed for good.

 private:
  using Box = std::vector<std::pair<Term, RealRange>>;
  bool holdsOn(const solver::Equation& goal, Box whole);

  const Problem& problem_;
  Analysis& whole_;
  Analysis::Options options_;
  Test test_;
  unsigned mostBoxes_;
  std::map<std::vector<std::uint64_t>, bool> known_;
  std::vector<Term>
      assumed_;  ///< Goals of one shape are alike only in what no assumption mentions.
};

}  // namespace clprove::floats
