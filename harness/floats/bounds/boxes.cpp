#include "floats/bounds/boxes.hpp"

#include <bit>
#include <cmath>

#include "term/float_bits.hpp"
#include "term/traverse.hpp"

namespace clprove::floats {

namespace {

constexpr std::size_t kMostBoxedTerms = 512;
constexpr std::size_t kMostBoxedCells = 6;
constexpr std::uint64_t kWorkOfBox = 256;

/// A number of the type strictly inside the range: zero, or halfway by size or by value.
std::optional<double> splitPoint(Type type, RealRange range) {
  if (range.low < 0 && range.high > 0) return 0;
  const double least = std::max(range.least(), term::Format(type).smallestNormal);
  const double size = range.magnitude() > 16 * least
                          ? std::sqrt(least) * std::sqrt(range.magnitude())
                          : range.least() / 2 + range.magnitude() / 2;
  const double point = toDouble(type, fromDouble(type, range.high > 0 ? size : -size));
  return range.low < point && point < range.high ? std::optional(point) : std::nullopt;
}

}  // namespace

bool Boxes::holds(const solver::Equation& goal) {
  // The operands of a fold lie in different boxes.
  if (!problem_.folds.empty()) return false;
  const Store& store = problem_.store;
  if (known_.empty()) {
    assumed_ = term::reachable(store, problem_.solver.assumptions());
    std::ranges::sort(assumed_);
  }
  absl::flat_hash_map<Term, std::uint64_t> places{{kNone, 0}};
  std::vector<std::uint64_t> shape;
  std::vector<Term> stack;
  Box box;
  bool isSmall = true;
  for (const Term root : {goal.actual, goal.expected}) {
    term::demand(stack, root, [&](Term term) {
      isSmall &= places.size() + stack.size() < kMostBoxedTerms;
      if (!isSmall || places.contains(term)) return kNone;
      const Node& node = store.node(term);
      for (const Term operand : term::operands(node)) {
        if (!places.contains(operand)) return operand;
      }
      shape.push_back(static_cast<unsigned>(node.op) | node.type.code() << 8 | node.aux << 16);
      for (const Term operand : term::operands(node)) shape.push_back(places[operand]);
      if (node.op <= Op::InputAt)
        shape.push_back(node.op == Op::Const ? store.immediate(term) : node.c);
      if (std::ranges::binary_search(assumed_, term) && node.op != Op::Const) shape.push_back(term);
      // Where rounding may change an index, a device reads another cell than the exact one.
      if (isFloatCell(store, node) && whole_.of(term).error.isZero()) {
        const FloatRange range = whole_.of(term).exact;
        shape.insert(shape.end(), {std::bit_cast<std::uint64_t>(range.low()),
                                   std::bit_cast<std::uint64_t>(range.high())});
        box.emplace_back(term, range.mayBeSpecial() ? RealRange::none() : range.numbers);
      }
      places.emplace(term, places.size());
      return kNone;
    });
    if (!isSmall) return false;
    shape.push_back(places[root]);
  }
  if (box.empty() || box.size() > kMostBoxedCells ||
      std::ranges::any_of(box, [](const auto& side) { return side.second.isEmpty(); }))
    return false;
  const auto [entry, isNew] = known_.try_emplace(std::move(shape));
  if (isNew) entry->second = holdsOn(goal, std::move(box));
  return entry->second;
}

bool Boxes::holdsOn(const solver::Equation& goal, Box whole) {
  const Store& store = problem_.store;
  std::vector<std::pair<Box, std::size_t>> open{{std::move(whole), 0}};
  for (unsigned count = 0; !open.empty(); ++count) {
    auto [box, turn] = std::move(open.back());
    open.pop_back();
    problem_.budget.burn(kWorkOfBox);
    options_.box = box;
    if (Analysis part(problem_, options_); test_(part, goal)) continue;
    std::optional<double> point;
    for (std::size_t tries = 0; !point && tries < box.size(); ++tries) {
      turn = (turn + 1) % box.size();
      point = splitPoint(store.type(box[turn].first), box[turn].second);
    }
    if (!point || count >= mostBoxes_) {
      term::Assignment& hint = hints.emplace_back();
      for (const auto& [cell, range] : box) {
        if (store.node(cell).op == Op::Input)
          hint.cells[{store.node(cell).c, store.immediate(cell)}] =
              fromDouble(store.type(cell), range.high);
      }
      return false;
    }
    Box upper = box;
    box[turn].second.high = upper[turn].second.low = *point;
    open.emplace_back(std::move(box), turn);
    open.emplace_back(std::move(upper), turn);
  }
  return true;
}

}  // namespace clprove::floats
