#include "solver/witness/shrink.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>
#include <utility>

#include "solver/core/logic.hpp"
#include "solver/witness/tape.hpp"
#include "term/float_bits.hpp"

namespace clprove::solver {
namespace {

using term::Assignment;
using term::View;

constexpr std::size_t kMostShrinkSteps = 20'000'000;
/// Enough to find one cell among millions by halving.
constexpr std::size_t kFewestTrials = 64;
constexpr std::size_t kMostTrials = 20'000;
/// Exact evaluation costs about this many times as much.
constexpr std::size_t kExactCost = 30;

/// Simpler values than `bits`, the simplest first.
std::vector<std::uint64_t> simplerThan(term::Scalar scalar, std::uint64_t bits) {
  const term::Type type = scalar.type;
  std::vector<std::uint64_t> values;
  const auto add = [&](double number) {
    values.push_back(type.isFloat() ? term::fromDouble(type, number)
                                    : static_cast<std::int64_t>(number) & type.mask());
  };
  const bool hasSign = type.isFloat() || scalar.isSigned;
  for (const double number : {0, 1, -1, 2, -2, 3, -3, 4, 5, 6, 7, 8})
    if (number >= 0 || hasSign) add(number);
  if (type.isFloat()) {
    for (const double number : {0.5, -0.5}) add(number);
    add(std::round(term::toDouble(type, bits)));
    if (term::isNan(type, bits)) add(std::nan(""));
  } else {
    for (unsigned shift = 4; shift + 1 < type.bits() && (bits >> shift) != 0;
         shift += 1 + shift / 8)
      values.push_back(std::uint64_t{1} << shift);
  }
  values.erase(std::find(values.begin(), values.end(), bits), values.end());
  return values;
}

/// Moves the cells of a witness toward a target for as long as it stays a witness.
class Shrinker {
 public:
  /// With `isExact` each trial is evaluated over the reals.
  Shrinker(const term::Store& store, const Budget& budget, const Question& question,
           const Assignment& witness, const Assignment& target, bool isExact)
      : store_(store),
        budget_(budget),
        question_(question),
        target_(target),
        isExact_(isExact),
        tape_(store, question.roots()) {
    tape_.run([&](term::SymbolId symbol, std::uint64_t index) {
      const auto [place, isNew] = places_.try_emplace({symbol, index}, cells_.size());
      if (isNew)
        cells_.push_back(
            {{symbol, index}, witness.get(store, symbol, index), target.get(store, symbol, index)});
      return cells_[place->second].value;
    });
    const std::size_t cost = tape_.terms().size() * (isExact ? kExactCost : 1);
    trialsLeft_ = std::min(kMostTrials, kFewestTrials + kMostShrinkSteps / cost);
  }

  bool isWitness() {
    budget_.check();
    if (isExact_) return holds(store_, question_, View::Real, assignment());
    tape_.run([&](term::SymbolId symbol, std::uint64_t index) {
      const auto place = places_.find(Assignment::Cell{symbol, index});
      return place == places_.end() ? target_.get(store_, symbol, index)
                                    : cells_[place->second].value;
    });
    return (tape_.root(0) & tape_.root(1)) != 0;
  }

  /// Delta debugging: tries to reset all cells at once, then halves of those that resist.
  void reset() {
    std::vector<Entry*> differing;
    for (Entry& entry : cells_)
      if (entry.value != entry.target) differing.push_back(&entry);
    std::sort(differing.begin(), differing.end(),
              [](Entry* a, Entry* b) { return a->cell > b->cell; });
    std::deque<std::span<Entry*>> parts{differing};
    while (!parts.empty() && trialsLeft_ != 0) {
      const std::span<Entry*> part = parts.front();
      parts.pop_front();
      if (part.empty()) continue;
      --trialsLeft_;
      for (Entry* entry : part) entry->saved = std::exchange(entry->value, entry->target);
      if (isWitness()) continue;
      for (Entry* entry : part) entry->value = entry->saved;
      if (part.size() == 1) continue;
      parts.push_back(part.first(part.size() / 2));
      parts.push_back(part.subspan(part.size() / 2));
    }
  }

  void simplify() {
    for (Entry& entry : cells_) {
      if (entry.value == entry.target || trialsLeft_ == 0) continue;
      const std::uint64_t before = entry.value;
      const std::vector<std::uint64_t> values = simplerThan(symbolOf(entry).scalar, before);
      if (std::none_of(values.begin(), values.end(),
                       [&](std::uint64_t value) { return works(entry, value).value_or(false); }))
        entry.value = before;
    }
  }

  /// The cells that differ from the target, and those whose value there is needed.
  Assignment essentials() {
    Assignment result;
    const bool canProbe = 2 * cells_.size() <= trialsLeft_;
    for (Entry& entry : cells_) {
      bool matters = entry.value != entry.target;
      if (!matters && canProbe) {
        const term::Type type = symbolOf(entry).scalar.type;
        const std::uint64_t other =
            type.isFloat() ? term::fromDouble(type, 1) : (entry.value + 1) & type.mask();
        matters = !works(entry, other).value_or(true);
        entry.value = entry.target;
      }
      if (matters) result.cells.emplace(entry.cell, entry.value);
    }
    return result;
  }

  [[nodiscard]] Assignment assignment() const {
    Assignment result;
    for (const Entry& entry : cells_) result.cells.emplace(entry.cell, entry.value);
    return result;
  }

 private:
  struct Entry {
    Assignment::Cell cell;
    std::uint64_t value = 0;
    std::uint64_t target = 0;
    std::uint64_t saved = 0;
  };

  [[nodiscard]] const term::Symbol& symbolOf(const Entry& entry) const {
    return store_.symbol(entry.cell.first);
  }

  /// Sets the value and tries it, unless it is out of range or no trial is left.
  std::optional<bool> works(Entry& entry, std::uint64_t value) {
    if (trialsLeft_ == 0 || !isInRange(symbolOf(entry), value)) return std::nullopt;
    --trialsLeft_;
    entry.value = value;
    return isWitness();
  }

  const term::Store& store_;
  const Budget& budget_;
  Question question_;
  const Assignment& target_;
  bool isExact_;
  Tape tape_;
  std::vector<Entry> cells_;
  absl::flat_hash_map<Assignment::Cell, std::size_t> places_;
  std::size_t trialsLeft_ = 0;
};

}  // namespace

Assignment shrinkWitness(const term::Store& store, const Budget& budget, const Question& question,
                         View view, const Assignment& witness) {
  const Assignment zeros;
  // Rounded evaluation is much faster, and on small numbers it mostly agrees with the exact one.
  for (const bool isExact : {false, true}) {
    if (isExact && view == View::Ieee) break;
    Shrinker search(store, budget, question, witness, zeros, isExact);
    if (!search.isWitness()) continue;
    for (int pass = 0; pass < 2; ++pass) {
      search.reset();
      search.simplify();
    }
    Assignment result = search.essentials();
    if (holds(store, question, view, result)) return result;
  }
  return witness;
}

Assignment approach(const term::Store& store, const Budget& budget, const Question& question,
                    const Assignment& witness, const Assignment& wish) {
  Shrinker search(store, budget, question, witness, wish, false);
  search.reset();
  return search.assignment();
}

}  // namespace clprove::solver
