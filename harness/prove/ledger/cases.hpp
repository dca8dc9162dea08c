#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "explore/execution.hpp"
#include "prove/task.hpp"

namespace clprove::prove {

/// The cases of a plan: each choice that a runtime can make, with each value of the scalars that
/// have a small range and steer control or addresses. Small values come first.
class Cases {
 public:
  Cases(const Task& task, explore::Session& session);

  [[nodiscard]] std::uint64_t count() const;
  [[nodiscard]] explore::Case at(std::uint64_t number) const;
  /// The work-items of all launches of one case.
  [[nodiscard]] std::uint64_t work() const { return work_; }
  /// Splits on more scalars, which is slower but asks less of the solver. False if there are none.
  bool refine();
  /// Whether a scalar that steers control or addresses has several values within one case.
  [[nodiscard]] bool leavesScalarsOpen() const { return split_ < steering_; }
  /// All cases as one, unless they differ in more than their scalars.
  [[nodiscard]] std::optional<explore::Case> unsplit() const;

  /// Set if they are not all that a runtime may choose.
  [[nodiscard]] const std::optional<plan::Finding>& omission() const { return omission_; }

  /// What the cases take for granted about the runtime.
  std::vector<std::string> assumptions;

 private:
  struct Scalar {
    term::SymbolId symbol;
    std::uint64_t first;  ///< Values count up from here, wrapping.
    std::uint64_t count;
  };

  void findDispatches();
  std::vector<plan::Extent> localSizesOf(std::uint32_t launch);
  [[nodiscard]] std::vector<term::Term> steeringTerms() const;

  void findScalars();
  bool splitWithin(std::uint64_t mostCases);

  const Task& task_;
  explore::Session& session_;
  std::uint64_t work_ = 0;
  std::optional<plan::Finding> omission_;
  std::vector<plan::Dispatch> dispatches_;
  std::vector<Scalar> scalars_;  ///< By rising count; the first `split_` are split on.
  std::size_t steering_ = 0;     ///< How many scalars steer, those with too many values included.
  std::size_t split_ = 0;
  std::map<term::Term, term::Term> clamped_;
};

}  // namespace clprove::prove
