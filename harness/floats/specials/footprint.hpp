#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

#include "floats/specials/masks.hpp"

namespace clprove::floats {

/// Which inputs may be infinite or NaN: those with no range that are tested for that or read as
/// bits, and those that the reference is given but does not compute with. Conditions and
/// assumptions count as the reference's.
class Footprint {
 public:
  explicit Footprint(const Problem& problem);

  /// Whether a goal with two different sides reads a cell that may hold anything.
  [[nodiscard]] bool hasOpenCells() const { return hasOpenCells_; }
  /// For a term of which `isFloatCell` holds: whether it may, on some inputs or on all.
  [[nodiscard]] bool isOpen(Term cell) const;
  [[nodiscard]] bool isTested(Term cell) const {
    return (marks_.get(cell) & kTested) != 0 && !hasRange(cell);
  }
  /// Whether the reference asks if a value that it has computed is finite.
  [[nodiscard]] bool testsResults() const { return testsResults_; }

  struct Computed {
    term::TermMap<Mask> where;  ///< By cell.
    /// Those of each symbol that is read at an index which is no constant, and so under many names.
    std::map<term::SymbolId, std::vector<Term>> cells;
  };
  /// Where the reference computes with each cell. `maskOf` reads its conditions.
  Computed whereComputed(Masks& masks, const std::function<Mask(Term)>& maskOf) const;
  /// Makes those cells of the witness finite that must be. False if that fails.
  bool admit(term::Assignment& witness) const;

 private:
  /// A term is needed if it is evaluated, and computed with if it is then handed to arithmetic.
  enum Mark : std::uint8_t {
    kSeen = 1,
    kNeeded = 2,  ///< On every input.
    kComputed = 4,
    kMayBeComputed = 8,
    kTested = 16,
    kOfKernel = 32,
  };
  /// What a node does with an operand.
  enum class Use : std::uint8_t { None, Reads, Passes, Computes, Tests };
  struct Root {
    Term term;
    bool isComputed;
  };

  [[nodiscard]] bool hasRange(Term cell) const;
  [[nodiscard]] std::array<Use, 3> usesOf(Term term, const Node& node) const;
  void markFrom(Term root, std::uint8_t marks);
  void noteBareTests(Term condition);
  void findOpenCells(Term root);

  const Problem& problem_;
  Store& store_;
  std::vector<Root> roots_;
  term::TermMap<std::uint8_t> marks_;
  /// Comparisons with a limit that are no tests of an input: they start a search, or are all that a
  /// condition says of a value.
  term::TermMap<bool> isPlainComparison_;
  std::vector<std::pair<Term, std::uint8_t>> pending_;
  std::set<term::SymbolId> indexed_;
  bool hasOpenCells_ = false;
  bool hasGuardedCells_ = false;
  bool testsResults_ = false;
};

}  // namespace clprove::floats
