#include "summary/results/writers.hpp"

namespace clprove::summary {

std::vector<std::size_t> Writers::unknownSlots(const Question& question) const {
  std::vector<std::size_t> slots;
  for (unsigned id = 0; id < kIds; ++id) {
    if ((question.knownIds >> id & 1) == 0 && !stage_.own()[id].isConstant()) slots.push_back(id);
  }
  const Trace& trace = stage_.trace;
  for (const LoopId loop : trace.nestOf(trace.paths[trace.accesses[question.store].path].loop)) {
    if (trace.loops[loop].depth > question.knownLoops) slots.push_back(Stage::slotOf(loop));
  }
  return slots;
}

const Tile* Writers::tileIn(const Question& question) const {
  const auto found = tiles_.find({question.store, question.unit});
  return question.isOfTile && found != tiles_.end() ? &found->second : nullptr;
}

bool Writers::addTile(std::span<const std::size_t> stores, unsigned unit) {
  std::optional<Tile> tile = tileOf(stage_, stores, unit);
  if (!tile) return false;
  tiles_[{stores.back(), unit}] = std::move(*tile);
  const Trace& trace = stage_.trace;
  const unsigned depth = trace.loops[trace.paths[trace.accesses[stores[0]].path].loop].depth;
  const Question question{stores.back(), Dependence::kGroupIds, depth, unit, true};
  if (isComplete(question)) return true;
  tiles_.erase({stores.back(), unit});
  inversions_.erase(question);
  isComplete_.erase(question);
  return false;
}

const std::vector<std::size_t>& Writers::changesOf(std::uint32_t region, unsigned unit) {
  const std::vector<std::size_t>& all = stage_.changesOf(region);
  if (stage_.setting.memories[region].space != ir::Space::Local) return all;
  if (const auto known = changes_.find({region, unit}); known != changes_.end())
    return known->second;
  const std::vector<Access>& accesses = stage_.trace.accesses;
  // What work-items pass on to each other is followed store by store.
  const auto isPlain = [&](const Access& store) {
    return store.kind == Access::Kind::Write && store.bytes == store.values.size() * unit &&
           stage_.reachOf(store.path).data.empty() &&
           std::ranges::none_of(store.values,
                                [&](Term value) { return stage_.hasExchange(value); });
  };
  const auto goesOn = [&](std::size_t earlier, std::size_t later) {
    const Access& a = accesses[earlier];
    const Access& b = accesses[later];
    return a.path == b.path && a.interval == b.interval && isPlain(a) && isPlain(b) &&
           std::none_of(&a + 1, &b,
                        [&](const Access& other) {
                          return stage_.setting.memories[other.object].region == region;
                        }) &&
           (stage_.addressOf(b, unit) - stage_.addressOf(a, unit)).isConstant();
  };
  std::vector<std::size_t> changes;
  for (std::size_t first = 0, end = 1; first < all.size(); first = end++) {
    while (end < all.size() && goesOn(all[end - 1], all[end])) ++end;
    const std::span run = std::span(all).subspan(first, end - first);
    changes.insert(changes.end(),
                   run.size() > 1 && addTile(run, unit) ? run.end() - 1 : run.begin(), run.end());
  }
  return changes_[{region, unit}] = std::move(changes);
}

Writers::Inversion Writers::invert(const Question& question, Inverse::Reading reading) {
  const Access& store = stage_.trace.accesses[question.store];
  if (store.bytes % question.unit != 0)
    refuseResult("a store is to a part of an element", stage_.locationOf(store.pc));
  const Tile* tile = tileIn(question);
  Inversion inversion{stage_.own(), stage_.addressOf(store, question.unit),
                      store.bytes / question.unit};
  if (tile != nullptr) inversion = {stage_.own(), tile->address};
  const std::vector<Atom> digits = tile != nullptr ? tile->variables : std::vector<Atom>();
  std::vector<Atom> unknowns = digits;
  for (const std::size_t slot : unknownSlots(question))
    unknowns.push_back(stage_.own()[slot].asAtom());
  Inverse inverse(indices_.algebra, unknowns, reading);
  inverse.expect(stage_.reachOf(store.path).formula);
  inverse.solve(inversion.start, Polynomial::of(address_));
  inverse.solveWithin(stage_.reachOf(store.path).formula);
  const std::map<Atom, Polynomial> values = inverse.finish();
  const auto valueOf = [&](Atom unknown) {
    return indices_.restsOnAny(values.at(unknown), unknowns) ? 0 : values.at(unknown);
  };
  for (const std::size_t slot : unknownSlots(question))
    inversion.at[slot] = valueOf(stage_.own()[slot].asAtom());
  for (const Atom digit : digits) inversion.digits.push_back(valueOf(digit));
  return inversion;
}

/// Rows and columns make the easier questions, where they plainly give the writer back.
const Writers::Inversion& Writers::inversionOf(const Question& question) {
  if (const auto known = inversions_.find(question); known != inversions_.end())
    return known->second;
  Inversion flat = invert(question, Inverse::Reading::Flat);
  Inversion& chosen = inversions_[question] = invert(question, Inverse::Reading::Matrix);
  if (chosen.at == flat.at) return chosen;
  const auto [at, address, context] = anyWrite(question, nullptr, premises_);
  if (guessAt(question, at, address, context) != at) chosen = std::move(flat);
  return chosen;
}

Coordinates Writers::guessAt(const Question& question, const Coordinates& known,
                             const Polynomial& address, Context context) {
  const Inversion& inversion = inversionOf(question);
  arith::Substitution given = stage_.substitutionFor(known);
  given.set(address_, address);
  Coordinates at = known;
  for (const std::size_t slot : unknownSlots(question))
    at[slot] = indices_.simplify(context, given(inversion.at[slot]));
  return at;
}

std::map<std::size_t, Polynomial> Writers::fixedIds(const Question& question,
                                                    const Coordinates& known,
                                                    const Polynomial& address, Context context) {
  const auto [at, any, ofAny] = anyWrite(question, nullptr, premises_);
  const Coordinates guessed = guessAt(question, at, any, ofAny);
  const Coordinates here = guessAt(question, known, address, context);
  std::map<std::size_t, Polynomial> ids;
  for (const std::size_t slot : unknownSlots(question)) {
    if (indices_.areEqual(ofAny, at[slot], guessed[slot])) ids[slot] = here[slot];
  }
  return ids;
}

Writers::Writer Writers::guess(const Question& question, const Coordinates& known,
                               const Polynomial& address, Context context) {
  arith::Algebra& algebra = indices_.algebra;
  const Inversion& inversion = inversionOf(question);
  Writer writer{guessAt(question, known, address, context)};
  std::vector<Formula> parts;
  for (const std::size_t slot : unknownSlots(question)) {
    parts.push_back(algebra.within(writer.at[slot], stage_.rangeAt(slot)));
    if (parts.back() == kNever) return writer;
  }
  arith::Substitution instance = stage_.substitutionFor(writer.at);
  if (const Tile* tile = tileIn(question)) {
    arith::Substitution given = stage_.substitutionFor(known);
    given.set(address_, address);
    for (const Atom variable : tile->variables) {
      const Polynomial& digit = writer.digits.emplace_back(
          indices_.simplify(context, given(inversion.digits[writer.digits.size()])));
      parts.push_back(algebra.within(digit, algebra.atom(variable).range));
      if (parts.back() == kNever) return writer;
      instance.set(variable, digit);
    }
  }
  parts.push_back(instance(stage_.reachOf(stage_.trace.accesses[question.store].path).formula));
  if (parts.back() == kNever) return writer;
  writer.lane = indices_.simplify(context, address - instance(inversion.start));
  parts.push_back(algebra.within(writer.lane, {0, inversion.lanes - 1}));
  writer.writes = algebra.all(parts);
  return writer;
}

std::tuple<Coordinates, Polynomial, Context> Writers::anyWrite(const Question& question,
                                                               const Coordinates* known,
                                                               Context context) {
  const Inversion& inversion = inversionOf(question);
  const PathId path = stage_.trace.accesses[question.store].path;
  const Coordinates any = stage_.anyInstance(path);
  Coordinates at = known != nullptr ? *known : any;
  for (const std::size_t slot : unknownSlots(question)) at[slot] = any[slot];
  arith::Substitution instance = stage_.substitutionFor(at);
  if (const Tile* tile = tileIn(question)) {
    for (const Atom variable : tile->variables)
      instance.set(variable, Polynomial::of(indices_.fresh(indices_.algebra.atom(variable).range)));
  }
  const Polynomial lane =
      inversion.lanes > 1 ? Polynomial::of(indices_.fresh({0, inversion.lanes - 1})) : 0;
  return {at, instance(inversion.start) + lane,
          indices_.prover.extend(context, instance(stage_.reachOf(path).formula))};
}

bool Writers::isComplete(const Question& question) {
  if (const auto known = isComplete_.find(question); known != isComplete_.end())
    return known->second;
  const auto [at, address, context] = anyWrite(question, nullptr, premises_);
  const Writer writer = guess(question, at, address, context);
  bool isSame = true;
  for (const std::size_t slot : unknownSlots(question))
    isSame = isSame && indices_.areEqual(context, at[slot], writer.at[slot]);
  const auto writesToo = [&, context = context] {
    return stage_.reachOf(stage_.trace.accesses[question.store].path).data.empty() &&
           indices_.prover.proves(context, indices_.simplify(context, writer.writes));
  };
  // The cells of a tile are at different constant distances, so one writer has one that fits.
  return isComplete_[question] =
             tileIn(question) != nullptr ? isSame && writesToo() : isSame || writesToo();
}

bool Writers::findTellIteration(const std::vector<Question>& questions, LoopId loop) {
  arith::Algebra& algebra = indices_.algebra;
  const std::size_t slot = Stage::slotOf(loop);
  for (const Question& first : questions) {
    const auto [at, address, context] = anyWrite(first, nullptr, premises_);
    if (!indices_.areEqual(context, at[slot], guess(first, at, address, context).at[slot]))
      return false;
    for (const Question& second : questions) {
      if (second.store >= first.store ||
          inversionOf(first).at[slot] == inversionOf(second).at[slot])
        continue;
      const auto [other, theirs, both] = anyWrite(second, &at, context);
      if (!indices_.excludes(both, algebra.both(algebra.equal(address, theirs),
                                                algebra.differ(at[slot], other[slot]))))
        return false;
    }
  }
  return true;
}

bool Writers::tellIteration(const std::vector<Question>& questions, LoopId loop) {
  if (const auto known = tellsIteration_.find(questions); known != tellsIteration_.end())
    return known->second;
  const bool result = findTellIteration(questions, loop);
  return tellsIteration_[questions] = result;
}

}  // namespace clprove::summary
