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
  /// So many of the first cases have all choices of the runtime among them.
  [[nodiscard]] std::uint64_t dispatchCount() const { return starts_.size(); }
  /// The work-items of all launches of the largest case.
  [[nodiscard]] std::uint64_t work() const { return work_; }
  /// Splits on more scalars, which is slower but asks less of the solver. False if there are none.
  bool refine();
  /// Whether a scalar that steers control or addresses has several values within one case.
  [[nodiscard]] bool leavesScalarsOpen() const {
    return areSamples_ || split_ + sizes_.size() < steering_.size();
  }
  /// Whether the launch follows scalars with so many values that the cases are only the samples.
  [[nodiscard]] bool areSamples() const { return areSamples_; }
  /// A few cases from the smallest up, in which each scalar that steers has one value.
  [[nodiscard]] const std::vector<explore::Case>& samples() const;
  /// For each scalar that steers, a sample in which it is as large as so many elements allow.
  std::vector<explore::Case> largeSamples(std::uint64_t mostElements) const;
  /// All values of the scalars that size local memory, if they are few; and of those that steer and
  /// have at most `widest`, as far as that makes at most `most` in all.
  [[nodiscard]] std::vector<term::Assignment> valuesOfNarrowScalars(std::uint64_t widest,
                                                                    std::uint64_t most) const;
  /// With a value for each scalar that steers.
  [[nodiscard]] term::Assignment withAllSizes(term::Assignment scalars) const;
  [[nodiscard]] const std::vector<std::uint32_t>& subGroupSizes() const { return subGroupSizes_; }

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

  void findSubGroupSizes();
  /// Makes the starts of these values of the scalars.
  void startFrom(const std::vector<term::Assignment>& values);
  std::vector<plan::Dispatch> dispatchesAt(const term::Assignment& values);
  std::vector<plan::Extent> localSizesOf(std::uint32_t launch, const plan::Geometry& geometry);
  [[nodiscard]] std::vector<term::Term> steeringTerms() const;

  [[nodiscard]] std::uint64_t valueOf(const Scalar& scalar, std::uint64_t step) const;
  void multiply(std::vector<term::Assignment>& all, const Scalar& scalar) const;
  void findScalars();
  bool splitSizesWithin(std::uint64_t mostCases, std::uint64_t mostWork);
  bool splitWithin(std::uint64_t mostCases);

  const Task& task_;
  explore::Session& session_;
  std::uint64_t work_ = 0;
  std::optional<plan::Finding> omission_;
  std::vector<std::uint32_t> subGroupSizes_{1};
  /// The dispatches, for each value of the scalars that the launch follows.
  std::vector<explore::Case> starts_;
  std::vector<Scalar> sizes_;  ///< Those scalars; the count is 0 for one with too many values.
  bool areSamples_ = false;
  mutable std::vector<explore::Case> samples_;
  term::Term assumed_ = term::kTrue;
  std::vector<Scalar> scalars_;           ///< By rising count; the first `split_` are split on.
  std::vector<term::SymbolId> steering_;  ///< All that steer, those with too many values included.
  std::size_t split_ = 0;
  std::map<term::Term, term::Term> clamped_;
};

}  // namespace clprove::prove
