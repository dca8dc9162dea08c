#pragma once

#include "summary/results/indices.hpp"

namespace clprove::summary {

/// The ids of a work-item in the order of Origin::Id, then an iteration for each loop from 1 on.
using Coordinates = std::vector<Polynomial>;
inline constexpr unsigned kIds = 6;

/// Throws GaveUp, for a result that cannot be put in closed form.
[[noreturn]] void refuseResult(const std::string& what, const SourceLocation& where = {});

/// A launch that has been proved safe, with exact conditions for which work-items and iterations do
/// what. All is in terms of the trace's own variables.
class Stage {
 public:
  Stage(Knowledge& proved, Indices& shared);

  /// A loop goes round in iteration k if and only if `goesRound` holds, once it has been entered.
  /// That holds in all earlier iterations then.
  struct Bounds {
    Formula goesRound = kNever;
    Polynomial count;
    Int most = 0;  ///< No count is greater.
  };
  /// Where a work-item comes to a path: the formula and the conditions on data hold.
  struct Reach {
    Formula formula = kAlways;
    std::vector<Term> data;
  };

  const Bounds& boundsOf(LoopId id);
  const Reach& reachOf(PathId path);
  /// With the count of each loop spelled out.
  template <typename Expression>
  Expression closed(const Expression& expression) {
    return closing_(expression);
  }
  /// Where the access begins in its region, in units of so many bytes.
  Polynomial addressOf(const Access& access, unsigned unit);
  Polynomial inUnits(const Polynomial& bytes, unsigned unit, const SourceLocation& where = {});

  /// Whether it is an integer that is made of ids, counters and scalars.
  bool isIndex(Term term);
  /// Whether, outside loops, it rests on what another work-item has passed on.
  bool hasExchange(Term term);
  /// Whether floats decide an address or the end of a loop. Indices do not show their rounding.
  [[nodiscard]] bool isSteeredByFloats() const;
  /// Whether all work-items of a group come to the path, and go through its loops, alike.
  bool isUniform(PathId path);

  /// The values of the variables themselves; an id that has only one is a constant.
  [[nodiscard]] const Coordinates& own() const { return own_; }
  [[nodiscard]] static std::size_t slotOf(LoopId loop) { return kIds - 1 + loop; }
  [[nodiscard]] arith::Range rangeAt(std::size_t slot) const {
    return indices.algebra.rangeOf(own_[slot]);
  }
  arith::Substitution substitutionFor(const Coordinates& at);
  /// Fresh variables for the ids, and for the iterations of the loops around the path.
  Coordinates anyInstance(PathId path);
  /// The sides of a group, if all have the same constant ones.
  [[nodiscard]] const std::optional<plan::Extent>& groupSize() const { return groupSize_; }
  /// The stores, atomic updates and resets of a region, by their number in the trace.
  const std::vector<std::size_t>& changesOf(std::uint32_t region);
  /// Whether the region is global, and nothing orders its stores with each other or with this
  /// instruction. Since the launch has no race, a work-item that touches a cell there need then
  /// mind no stores but its own.
  bool isUnordered(std::uint32_t region, std::uint32_t pc);
  [[nodiscard]] SourceLocation locationOf(std::uint32_t pc) const {
    return setting.code.siteOf(pc).location;
  }

  Knowledge& knowledge;
  Setting& setting = knowledge.setting;
  const Trace& trace = knowledge.trace;
  Indices& indices;

 private:
  Bounds findBounds(LoopId id);
  std::optional<Polynomial> countOf(arith::FunctionId function, const std::vector<Polynomial>& at);
  bool findIsIndex(Term term);

  Coordinates own_;
  std::optional<plan::Extent> groupSize_;
  arith::Substitution closing_{indices.algebra};
  std::map<LoopId, Bounds> bounds_;
  std::map<PathId, Reach> reaches_;
  std::map<std::uint32_t, std::vector<std::size_t>> changes_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, bool> isUnordered_;
  absl::flat_hash_map<Term, bool> isIndex_;
  absl::flat_hash_map<Term, bool> hasExchange_;
};

}  // namespace clprove::summary
