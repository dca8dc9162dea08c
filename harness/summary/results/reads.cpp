// The part of Evaluator that finds what a cell holds, by going back through the stores.
#include "summary/results/evaluator.hpp"
#include "summary/results/progressions.hpp"

namespace clprove::summary {

Term Evaluator::load(const Origin& origin, Type type, InstanceId who) {
  Instance& instance = instances_[who];
  Stage& stage = stageOf(instance.launch);
  const Access& access = stage.trace.accesses[origin.access];
  const Memory& memory = stage.setting.memories[origin.index];
  const Formula isReached = instance.place(stage.reachOf(access.path).formula);
  if (isReached == kNever) return values_.unknown(type);
  const Context context = indices_.assume(instance.context, isReached);
  const Polynomial skip =
      stage.knowledge.read.modular(origin.sources[0]) - stage.knowledge.read.modular(access.offset);
  if (!skip.isConstant() || skip.constant() < 0 || skip.constant() >= Int{access.bytes})
    refuseResult("an address is too large a polynomial", stage.locationOf(access.pc));
  // A store of another group would race with this load.
  const bool isOwn = !memory.isShared() || stage.isUnordered(origin.index, access.pc);
  Probe probe{
      instance.launch,
      origin.index,
      static_cast<std::uint8_t>(Dependence::kGroupIds | (isOwn ? Dependence::kLocalIds : 0)),
      instance.at,
      indices_.simplify(context, instance.place(stage.addressOf(access, type.bytes())) +
                                     stage.inUnits(skip, type.bytes())),
      type};
  probe.defers = memory.space == ir::Space::Local && probe.address.isConstant();
  return contentAt(probe, stage.trace.paths[access.path].loop, origin.access, context);
}

Term Evaluator::cellAfter(std::uint32_t launch, std::uint32_t buffer, const Polynomial& index,
                          Type type, Context context) {
  Stage& stage = stageOf(launch);
  for (const Memory& memory : stage.setting.memories) {
    if (memory.buffer == buffer)
      return contentAt({launch, memory.region, 0, Coordinates(stage.own().size()), index, type}, 0,
                       stage.trace.accesses.size(), context);
  }
  return cellBefore(launch, buffer, index, type, context);
}

Term Evaluator::cellAfter(std::uint32_t launch, const Access& store, const Coordinates& at,
                          const Polynomial& index, Type type, Context context) {
  Stage& stage = stageOf(launch);
  const Memory& memory = stage.setting.memories[store.object];
  if (stage.changesOf(memory.region).size() == 1 || !stage.reachOf(store.path).data.empty() ||
      !stage.isUnordered(memory.region, store.pc))
    return cellAfter(launch, memory.buffer.value(), index, type, context);
  Coordinates ids(at.size());
  std::copy_n(at.begin(), kIds, ids.begin());
  return contentAt(
      {launch, memory.region, Dependence::kGroupIds | Dependence::kLocalIds, ids, index, type}, 0,
      stage.trace.accesses.size(), context);
}

Term Evaluator::cellBefore(std::uint32_t launch, std::uint32_t buffer, const Polynomial& index,
                           Type type, Context context) {
  const Setting& setting = stageOf(launch).setting;
  std::optional<std::uint32_t> latest;
  const auto rank = [&](std::uint32_t one) {
    return std::pair(setting.plan.launches[one].role, one);
  };
  for (std::uint32_t other = 0; other < setting.plan.launches.size(); ++other) {
    if (follows(setting.plan, launch, other) && (!latest || rank(*latest) < rank(other)))
      latest = other;
  }
  if (latest) return cellAfter(*latest, buffer, index, type, context);
  const plan::Buffer& planned = setting.plan.buffers[buffer];
  if (!planned.fixed.empty()) return values_.cell(values_.tableOf(planned.fixed, type), index);
  const term::Symbol& contents = setting.terms.symbol(planned.contents);
  if (contents.role != term::Symbol::Role::Input) return values_.unknown(type);
  const bool fits = contents.scalar.type.bits() == type.bits();
  if (!fits && contents.scalar.type.isFloat()) return values_.unknown(type);
  // A float among other fields is any bits.
  const Type unit = fits ? contents.scalar.type : Type::integer(type.bits());
  return store_.bitcast(values_.cell(values_.tableOf(planned.contents, unit), index), type);
}

Term Evaluator::beforeLaunch(const Probe& probe, Context context) {
  const Memory& memory = stageOf(probe.launch).setting.memories[probe.region];
  if (memory.buffer)
    return cellBefore(probe.launch, *memory.buffer, probe.address, probe.type, context);
  return memory.fixed.empty()
             ? values_.unknown(probe.type)
             : values_.cell(values_.tableOf(memory.fixed, probe.type), probe.address);
}

/// Just before this access, in the iterations that the probe names.
Term Evaluator::contentAt(const Probe& probe, LoopId loop, std::size_t position, Context context) {
  return within(probe, loop, position, context, [&](Context atHead) {
    if (loop == 0) return beforeLaunch(probe, atHead);
    const Loop& around = stageOf(probe.launch).trace.loops[loop];
    return afterIterations(probe, loop, probe.at[Stage::slotOf(loop)], atHead, [&](Context before) {
      return contentAt(probe, around.parent, around.firstAccess, before);
    });
  });
}

/// After the accesses of one iteration of the loop that come before `end`.
Term Evaluator::within(const Probe& probe, LoopId loop, std::size_t end, Context context,
                       Older older) {
  Stage& stage = stageOf(probe.launch);
  const Trace& trace = stage.trace;
  const std::vector<std::size_t>& changes =
      writersOf(probe.launch).changesOf(probe.region, probe.type.bytes());
  const auto after = std::ranges::lower_bound(changes, end);
  if (after == changes.begin() || after[-1] < trace.loops[loop].firstAccess) return older(context);
  stage.setting.session.budget.burn(4);
  const std::size_t index = after[-1];
  const Access& access = trace.accesses[index];
  const std::vector<LoopId> nest = trace.nestOf(trace.paths[access.path].loop);
  const LoopId inner = nest.size() > trace.loops[loop].depth ? nest[trace.loops[loop].depth] : 0;
  const auto passesOn = [&](Term term) { return stage.hasExchange(term); };
  if (probe.defers && (inner != 0 || access.kind != Access::Kind::Write ||
                       (std::ranges::none_of(access.values, passesOn) &&
                        std::ranges::none_of(stage.reachOf(access.path).data, passesOn)))) {
    Family family{probe.launch, Coordinates(probe.at.size()), kNone, index, loop, probe.type};
    std::copy_n(probe.at.begin() + 3, 3, family.at.begin() + 3);
    for (const LoopId outer : trace.nestOf(loop))
      family.at[Stage::slotOf(outer)] = probe.at[Stage::slotOf(outer)];
    return pending(std::move(family), probe.address.constant());
  }
  const auto before = [&](Context narrower) {
    return within(probe, loop, inner != 0 ? trace.loops[inner].firstAccess : index, narrower,
                  older);
  };
  if (inner != 0) return afterIterations(probe, inner, std::nullopt, context, before);
  if (access.kind == Access::Kind::Reset) return values_.unknown(probe.type);
  if (!access.isAtomic() &&
      (access.values.empty() || std::ranges::any_of(access.values, [&](Term value) {
         return stage.setting.terms.type(value).bits() != probe.type.bits();
       })))
    refuseResult("memory is written in other units than it is read in",
                 stage.locationOf(access.pc));
  return access.isAtomic() ? afterAtomic(probe, index, context, before)
                           : afterStore(probe, index, context, before);
}

Term Evaluator::dataOf(const Stage::Reach& reach, InstanceId who) {
  Term all = kTrue;
  for (const Term condition : reach.data) all = store_.both(all, evaluate(condition, who));
  return all;
}

Term Evaluator::elementAt(const Polynomial& index, std::size_t count, Context context,
                          absl::FunctionRef<Term(std::size_t)> element) {
  if (count == 1) return element(0);
  Term chosen = kNone;
  std::vector<Term> row;
  for (std::size_t number = 0; number < count; ++number) {
    const Formula isThis = indices_.decide(context, algebra_.equal(index, Int{number}));
    const Term value = isThis == kNever ? kNone : element(number);
    if (value == kNone) continue;
    row.push_back(value);
    chosen = chosen == kNone ? value : values_.choose(isThis, value, chosen);
  }
  const Term rolled = row.size() == count ? inProgression(values_, row, index) : kNone;
  return rolled != kNone ? rolled : chosen;
}

std::pair<Term, Term> Evaluator::writtenBy(const Probe& probe, const Writers::Question& question,
                                           const Writers::Writer& writer, const Coordinates& at,
                                           Context context) {
  Stage& stage = stageOf(probe.launch);
  const Access& access = stage.trace.accesses[question.store];
  const InstanceId who = instanceOf(probe.launch, at, context);
  const Term data = dataOf(stage.reachOf(access.path), who);
  const auto stored = [&](const Tile::Cell& cell) {
    const Term value = stage.trace.accesses[cell.store].values[cell.lane];
    return store_.bitcast(storedBy(cell.store, value, who), probe.type);
  };
  const Tile* tile = writersOf(probe.launch).tileIn(question);
  if (tile == nullptr)
    return {elementAt(writer.lane, access.values.size(), context,
                      [&](std::size_t lane) {
                        return stored({question.store, lane});
                      }),
            data};
  // Among these cells, which differ in so many of the variables.
  const auto among = [&](const auto& self, std::span<const Tile::Cell> cells,
                         std::size_t variables) -> Term {
    if (variables-- == 0) return stored(cells[0]);
    const std::size_t count = algebra_.atom(tile->variables[variables]).range.high + 1;
    const std::size_t block = cells.size() / count;
    return elementAt(writer.digits[variables], count, context, [&](std::size_t number) {
      return self(self, cells.subspan(number * block, block), variables);
    });
  };
  return {among(among, tile->cells, tile->variables.size()), data};
}

Term Evaluator::afterStore(const Probe& probe, std::size_t index, Context context, Older older) {
  Stage& stage = stageOf(probe.launch);
  const Access& access = stage.trace.accesses[index];
  Writers& writers = writersOf(probe.launch);
  const Writers::Question question{index, probe.knownIds,
                                   stage.trace.loops[stage.trace.paths[access.path].loop].depth,
                                   probe.type.bytes(), true};
  if (!writers.isComplete(question))
    refuseResult("an address does not tell which work-item writes it", stage.locationOf(access.pc));
  const Writers::Writer writer = writers.guess(question, probe.at, probe.address, context);
  const Formula writes = indices_.decide(context, algebra_.both(probe.guard, writer.writes));
  if (writes == kNever) return older(context);
  const Context inside = indices_.assume(context, writes);
  Term value = kNone;
  Term data = kFalse;
  try {
    std::tie(value, data) = writtenBy(probe, question, writer, writer.at, inside);
  } catch (const NeedsLocalIds&) {
    if (std::ranges::all_of(std::span(writer.at).first(3), &Polynomial::isConstant) ||
        probe.knownIds != 0)
      throw;
    // As where the first lane of each sub-group stores its sum.
    for (const Coordinates& one : localIdsWhere(stage, writer.at, inside, kAlways)) {
      Formula isThis = kAlways;
      for (unsigned d = 0; d < 3; ++d)
        isThis = algebra_.both(isThis, algebra_.equal(writer.at[d], one[d]));
      const auto [own, holds] =
          writtenBy(probe, question, writer, one, indices_.assume(inside, isThis));
      if (own == kNone) continue;
      data = value == kNone ? holds : values_.choose(isThis, holds, data);
      value = value == kNone ? own : values_.choose(isThis, own, value);
    }
  }
  if (value == kNone) return older(context);
  if (writes == kAlways && data == kTrue) return value;
  return store_.ite(
      store_.both(values_.condition(writes), data), value,
      older(data == kTrue ? indices_.assume(context, algebra_.negate(writes)) : context));
}

std::vector<Coordinates> Evaluator::localIdsWhere(Stage& stage, const Coordinates& at,
                                                  Context context, Formula condition) {
  constexpr std::size_t kItemsPerLeader = 8;
  if (!stage.groupSize()) throw NeedsLocalIds{};
  const auto [width, height, depth] = *stage.groupSize();
  std::vector<Coordinates> all;
  for (std::uint64_t item = 0; item < width * height * depth; ++item) {
    Coordinates one = withLocalId(stage, at, Int{item});
    Formula isThis = condition;
    for (unsigned d = 0; d < 3; ++d) isThis = algebra_.both(isThis, algebra_.equal(at[d], one[d]));
    if (!indices_.excludes(context, isThis, arith::Effort::Medium)) all.push_back(std::move(one));
    if (all.size() > std::max<std::size_t>(width * height * depth / kItemsPerLeader, 1))
      throw NeedsLocalIds{};
  }
  return all;
}

bool Evaluator::knowsCount(const Probe& probe, LoopId loop) {
  Stage& stage = stageOf(probe.launch);
  std::uint8_t ids = stage.setting.symbols.dependenceOf(stage.trace.loops[loop].count).ids;
  return (ids & ~probe.knownIds) == 0;
}

/// After the iterations below `limit`, or else after all.
Term Evaluator::afterIterations(Probe probe, LoopId loop, const std::optional<Polynomial>& limit,
                                Context context, Older older) {
  Stage& stage = stageOf(probe.launch);
  const Loop& span = stage.trace.loops[loop];
  const std::size_t slot = Stage::slotOf(loop);
  probe.defers = false;
  Writers& writers = writersOf(probe.launch);
  std::vector<Writers::Question> questions;
  for (const std::size_t index : writers.changesOf(probe.region, probe.type.bytes())) {
    if (index < span.firstAccess || index >= span.endAccess) continue;
    if (stage.trace.accesses[index].kind == Access::Kind::Reset) return values_.unknown(probe.type);
    questions.push_back({index, probe.knownIds, span.depth - 1, probe.type.bytes(), true});
  }
  if (questions.empty() || limit == Polynomial()) return older(context);
  if (!writers.tellIteration(questions, loop)) {
    if (limit || !knowsCount(probe, loop)) return recurringCell(probe, loop, limit, context, older);
    probe.at[slot] = stage.substitutionFor(probe.at)(stage.boundsOf(loop).count);
    return within(probe, loop, span.endAccess, context, [&](Context narrower) {
      return recurringCell(probe, loop, probe.at[slot], narrower, older);
    });
  }
  std::vector<Polynomial> iterations;
  for (const Writers::Question& question : questions) {
    const Writers::Writer writer = writers.guess(question, probe.at, probe.address, context);
    if (std::ranges::count(iterations, writer.at[slot]) == 0) iterations.push_back(writer.at[slot]);
  }
  const auto from = [&](const auto& self, std::size_t number, Context narrower) -> Term {
    if (number == iterations.size()) return older(narrower);
    const auto others = [&](Context rest) { return self(self, number + 1, rest); };
    Probe one = probe;
    const Polynomial& k = one.at[slot] = iterations[number];
    std::vector<Formula> parts{probe.guard, algebra_.atLeastZero(k),
                               limit ? algebra_.less(k, *limit) : kAlways};
    for (const Polynomial& taken : std::span(iterations).first(number))
      parts.push_back(algebra_.differ(k, taken));
    one.guard = indices_.decide(narrower, algebra_.all(parts));
    return one.guard == kNever ? others(narrower)
                               : within(one, loop, span.endAccess, narrower, others);
  };
  return from(from, 0, context);
}

}  // namespace clprove::summary
