#pragma once

#include "summary/results/claims.hpp"
#include "summary/results/comparison.hpp"
#include "summary/results/evaluator.hpp"
#include "summary/summary.hpp"

namespace clprove::summary {

/// Proves what a plan asks of its results, once its launches have been proved safe.
class ResultCheck {
 public:
  /// The knowledge is of the first launch.
  ResultCheck(Knowledge& first, Vocabulary& vocabulary, const Goals& goals);

  /// In the order in which they run.
  void add(Knowledge& proved);
  /// Whether the kernels so far have written all of a buffer.
  bool isFilled(std::uint32_t buffer);
  /// Throws GaveUp for a value that has no closed form.
  Results finish();

 private:
  using Role = plan::Launch::Role;
  using AtCoordinates = std::function<bool(const Coordinates&)>;
  using AtInstance = std::function<bool(const Coordinates&, Context)>;

  /// Any instance that comes to the path, or else each of a group's work-items by itself.
  bool forAny(Stage& stage, PathId path, const AtInstance& holds);
  bool forEachItem(const plan::Extent& sides, Coordinates at, std::size_t slot,
                   const AtCoordinates& holds);
  /// `index` is one of the coordinates.
  bool forEachResidue(std::uint64_t items, const Coordinates& at, Polynomial& index,
                      const AtCoordinates& holds);
  /// Where some launch of the role is sure to write the cell.
  Formula isWritten(Role role, std::uint32_t buffer, const Polynomial& index, Context context);
  bool matchesReference(std::uint32_t buffer);
  bool meetsClaims(std::uint32_t launch);
  bool meetsModel();
  bool agree(Term actual, Term expected, Context context,
             std::optional<term::Tolerance> tolerance = {});
  bool tellsZerosApart(Term value, Context context);
  void noteRounding(Term actual, Context context);
  void review(Term term, bool isExpected);
  [[nodiscard]] std::uint32_t lastOf(Role role) const;

  Knowledge& first_;
  Vocabulary& vocabulary_;
  explore::Session& session_ = first_.setting.session;
  const plan::Plan& plan_ = first_.setting.plan;
  const Goals& goals_;
  Indices indices_;
  Values values_{session_.terms, indices_};
  ClaimTrace model_;
  std::optional<Knowledge> ofModel_;
  /// By launch; a model's claims come as one more, at the end.
  std::map<std::uint32_t, std::unique_ptr<Stage>> stages_;
  Comparison comparison_{values_, session_, goals_.ofReference};
  Evaluator evaluator_{values_, comparison_, stages_};
  std::set<std::uint32_t> filled_;
  absl::flat_hash_set<std::pair<Term, bool>> reviewed_;
  Results results_;
};

}  // namespace clprove::summary
