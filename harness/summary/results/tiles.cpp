#include "summary/results/tiles.hpp"

#include "summary/facts/inverse.hpp"

namespace clprove::summary {

namespace {

/// A size counts for more than any constant.
struct ByLeadingSummand {
  bool operator()(const Polynomial& a, const Polynomial& b) const {
    const Polynomial gap = b - a;
    return (gap.isConstant() ? gap.constant() : gap.summands().back().coefficient) > 0;
  }
};

/// The loop of a store, and the part of its address that follows ids and iterations.
std::pair<LoopId, Polynomial> anchorOf(Stage& stage, std::size_t index, unsigned unit) {
  const Access& store = stage.trace.accesses[index];
  const Polynomial address = stage.addressOf(store, unit);
  const auto isSize = [&](Atom atom) { return stage.indices.algebra.atom(atom).isSize; };
  Polynomial varying;
  for (const auto& [monomial, coefficient] : address.summands()) {
    if (!std::ranges::all_of(monomial.factors(), isSize))
      varying.add(Polynomial::of(monomial, coefficient));
  }
  return {stage.trace.paths[store.path].loop, varying};
}

bool liesIn(Stage& stage, const Tile& tile, Inverse::Reading reading, const Polynomial& address,
            Context context) {
  Indices& indices = stage.indices;
  arith::Algebra& algebra = indices.algebra;
  const auto pathOf = [&](const Tile::Cell& cell) { return stage.trace.accesses[cell.store].path; };
  std::vector<Atom> unknowns = tile.variables;
  for (unsigned id = 0; id < kIds; ++id) {
    if (!stage.own()[id].isConstant()) unknowns.push_back(stage.own()[id].asAtom());
  }
  for (const LoopId loop : stage.trace.nestOf(stage.trace.paths[pathOf(tile.cells[0])].loop))
    unknowns.push_back(stage.own()[Stage::slotOf(loop)].asAtom());
  Inverse inverse(algebra, unknowns, reading);
  inverse.solve(tile.address, address);
  inverse.solveWithin(stage.reachOf(pathOf(tile.cells[0])).formula);
  arith::Substitution writer(algebra);
  for (const auto& [unknown, guess] : inverse.finish()) {
    const Polynomial value =
        indices.restsOnAny(guess, unknowns) ? 0 : indices.simplify(context, guess);
    if (!indices.prover.proves(context, algebra.within(value, algebra.atom(unknown).range)))
      return false;
    writer.set(unknown, value);
  }
  if (!indices.areEqual(context, address, writer(tile.address))) return false;
  for (std::size_t number = 0; number < tile.cells.size(); ++number) {
    std::vector<Formula> isThis;
    Int rest = number;
    for (const Atom variable : tile.variables) {
      const Int count = algebra.atom(variable).range.high + 1;
      isThis.push_back(algebra.equal(writer(Polynomial::of(variable)), rest % count));
      rest /= count;
    }
    const Formula isMade = writer(stage.reachOf(pathOf(tile.cells[number])).formula);
    if (!indices.prover.proves(indices.prover.extend(context, algebra.all(isThis)),
                               indices.simplify(context, isMade)))
      return false;
  }
  return true;
}

}  // namespace

std::optional<Tile> tileOf(Stage& stage, std::span<const std::size_t> stores, unsigned unit) {
  // Of two stores to one cell, the later stays.
  std::map<Polynomial, Tile::Cell, ByLeadingSummand> cells;
  for (const std::size_t index : stores) {
    const Access& store = stage.trace.accesses[index];
    if (store.bytes % unit != 0 || anchorOf(stage, index, unit) != anchorOf(stage, stores[0], unit))
      return std::nullopt;
    for (std::size_t lane = 0; lane < store.bytes / unit; ++lane)
      cells.insert_or_assign(stage.addressOf(store, unit) + Int{lane}, Tile::Cell{index, lane});
  }
  if (stores.size() < 2 || cells.size() < 2) return std::nullopt;
  Tile tile{.address = cells.begin()->first};
  std::vector<Polynomial> addresses;
  for (const auto& [address, cell] : cells) {
    addresses.push_back(address);
    tile.cells.push_back(cell);
  }
  // The first `block` cells are a tile, and each variable repeats that as often as it can.
  for (std::size_t block = 1; block < addresses.size();) {
    const Polynomial step = addresses[block] - addresses[0];
    std::size_t end = block;
    while (end < addresses.size() && addresses[end] == addresses[end - block] + step) ++end;
    const std::size_t count = end / block;
    if (count < 2) return std::nullopt;
    tile.variables.push_back(stage.indices.fresh({0, Int{count} - 1}));
    tile.address.add(Polynomial::of(tile.variables.back()) * step);
    block *= count;
  }
  return tile;
}

bool areSureToWrite(Stage& stage, const std::vector<std::size_t>& stores, unsigned unit,
                    const Polynomial& address, Context context) {
  std::vector<std::vector<std::size_t>> kinds;
  for (const std::size_t index : stores) {
    const auto like = std::ranges::find_if(kinds, [&](const std::vector<std::size_t>& kind) {
      return anchorOf(stage, kind[0], unit) == anchorOf(stage, index, unit);
    });
    (like == kinds.end() ? kinds.emplace_back() : *like).push_back(index);
  }
  return std::ranges::any_of(kinds, [&](const std::vector<std::size_t>& kind) {
    const std::optional<Tile> tile = tileOf(stage, kind, unit);
    return tile && (liesIn(stage, *tile, Inverse::Reading::Matrix, address, context) ||
                    liesIn(stage, *tile, Inverse::Reading::Flat, address, context));
  });
}

}  // namespace clprove::summary
