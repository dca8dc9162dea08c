// The part of Evaluator that follows terms.
#include "summary/results/evaluator.hpp"

#include <absl/cleanup/cleanup.h>

#include "summary/results/operators.hpp"
#include "term/term_map.hpp"

namespace clprove::summary {

namespace {

/// It keeps the stack within a few megabytes.
constexpr unsigned kDeepestValue = 3000;

}  // namespace

Writers& Evaluator::writersOf(std::uint32_t launch) {
  return writers_.try_emplace(launch, stageOf(launch), premises).first->second;
}

Evaluator::InstanceId Evaluator::instanceOf(std::uint32_t launch, const Coordinates& at,
                                            Context context) {
  const auto [entry, isNew] = instanceIds_.try_emplace({launch, at, context}, instances_.size());
  if (isNew) instances_.push_back({launch, at, context, stageOf(launch).substitutionFor(at)});
  return entry->second;
}

Term Evaluator::valueOf(std::uint32_t launch, Term term, const Coordinates& at, Context context) {
  return evaluate(term, instanceOf(launch, at, context));
}

/// What one work-item has made by itself is put off, so that a tree can be read as one fold.
Term Evaluator::evaluate(Term term, InstanceId who) {
  const Instance& instance = instances_[who];
  Stage& stage = stageOf(instance.launch);
  const Dependence dependence = stage.setting.symbols.dependenceOf(term);
  const bool isOneOfMany =
      stage.groupSize() && !dependence.isUniform() && !stage.trace.meetings.empty() &&
      std::ranges::all_of(std::span(instance.at).first(3), &Polynomial::isConstant);
  if (!isOneOfMany || stage.isIndex(term) || stage.hasExchange(term)) return compute(term, who);
  Family family{
      instance.launch, Coordinates(instance.at.size()), term, 0, 0, stage.setting.terms.type(term)};
  Int member = 0;
  for (unsigned d = 3; d-- > 0;) {
    if (!stage.rangeAt(d).contains(instance.at[d].constant())) return values_.unknown(family.type);
    member = member * Int{(*stage.groupSize())[d]} + instance.at[d].constant();
    family.at[3 + d] = instance.at[3 + d];
  }
  for (const LoopId loop : stage.trace.nestOf(dependence.loop))
    family.at[Stage::slotOf(loop)] = instance.at[Stage::slotOf(loop)];
  return pending(std::move(family), member);
}

Term Evaluator::compute(Term term, InstanceId who) {
  Instance& instance = instances_[who];
  Stage& stage = stageOf(instance.launch);
  const term::Store& terms = stage.setting.terms;
  const Type type = terms.type(term);
  if (terms.isConstant(term)) return store_.constant(type, terms.immediate(term));
  if (const auto known = known_.find({term, who}); known != known_.end()) return known->second;
  if (depth_ == kDeepestValue) refuseResult("a value rests on too many others in a row");
  ++depth_;
  const absl::Cleanup onReturn = [this] { --depth_; };
  stage.setting.session.budget.burn(4);
  Translator& read = stage.knowledge.read;
  Term result = kNone;
  if ((type == term::kBool || terms.has(term, term::kHasChoice)) && stage.isIndex(term)) {
    result = type == term::kBool
                 ? values_.condition(indices_.decide(
                       instance.context, instance.place(stage.closed(read.truth(term)))))
                 : values_.number(type, instance.place(stage.closed(read.modular(term))));
  } else if (const Origin* origin = stage.setting.symbols.originOf(term)) {
    result = ofSymbol(term, *origin, who);
  } else {
    result = terms.node(term).op <= Op::InputAt ? ofInput(term, instance) : ofOperation(term, who);
  }
  return known_[{term, who}] = result;
}

Term Evaluator::ofOperation(Term term, InstanceId who) {
  Stage& stage = stageOf(instances_[who].launch);
  const term::Node node = stage.setting.terms.node(term);
  const bool mayDefer = stage.hasExchange(term);
  const auto operand = [&](Term part) {
    return part == kNone ? kNone : mayDefer ? evaluate(part, who) : compute(part, who);
  };
  const auto [a, b, c] = term::operands(node);
  const Term first = operand(a);
  if (node.op == Op::Ite && store_.isConstant(first)) return operand(first == kTrue ? b : c);
  const Term second = operand(b);
  return store_.make(node.op, node.type, first, second, operand(c), node.aux);
}

Term Evaluator::ofInput(Term term, Instance& who) {
  Stage& stage = stageOf(who.launch);
  const term::Store& terms = stage.setting.terms;
  const term::Node node = terms.node(term);
  const term::Symbol& symbol = terms.symbol(node.c);
  if (symbol.role == term::Symbol::Role::Input && !symbol.isArray && node.op == Op::Input)
    return store_.input(values_.twinOf(node.c), terms.immediate(term));
  const Polynomial index = node.op == Op::Input
                               ? Polynomial(static_cast<std::int64_t>(terms.immediate(term)))
                               : who.place(stage.closed(stage.knowledge.read.number(node.a, true)));
  if (symbol.role == term::Symbol::Role::Input)
    return values_.cell(values_.tableOf(node.c, node.type), index);
  for (const plan::Snapshot& snapshot : stage.setting.plan.snapshots) {
    if (snapshot.symbol == node.c)
      return cellAfter(snapshot.launch, snapshot.buffer, indices_.simplify(who.context, index),
                       node.type, who.context);
  }
  return values_.unknown(node.type);
}

Term Evaluator::ofSymbol(Term term, const Origin& origin, InstanceId who) {
  Instance& instance = instances_[who];
  Stage& stage = stageOf(instance.launch);
  const Type type = stage.setting.terms.type(term);
  switch (origin.kind) {
    case Origin::Kind::Carried: return ofCarried(origin, who);
    case Origin::Kind::Exit: {
      Coordinates at = instance.at;
      at[Stage::slotOf(origin.loop)] = instance.place(stage.boundsOf(origin.loop).count);
      return compute(origin.sources[0], instanceOf(instance.launch, at, instance.context));
    }
    case Origin::Kind::Loaded:
      return origin.sources.empty() ? values_.unknown(type) : load(origin, type, who);
    case Origin::Kind::Initial: {
      const Polynomial bytes =
          instance.place(stage.closed(stage.knowledge.read.number(origin.sources[0], true)));
      return beforeLaunch(
          {.launch = instance.launch,
           .region = origin.index,
           .address = indices_.simplify(instance.context, stage.inUnits(bytes, type.bytes())),
           .type = type},
          instance.context);
    }
    case Origin::Kind::Gathered:
      return ofCollective(stage.trace.meetings[origin.index], type, instance);
    default: return values_.unknown(type);
  }
}

Coordinates Evaluator::withLocalId(const Stage& stage, Coordinates at, const Polynomial& linear) {
  const auto [width, height, depth] = stage.groupSize().value();
  at[0] = algebra_.remainder(linear, Int{width});
  at[1] = algebra_.remainder(algebra_.quotient(linear, Int{width}), Int{height});
  at[2] = algebra_.remainder(algebra_.quotient(linear, Int{width * height}), Int{depth});
  return at;
}

Term Evaluator::ofCollective(const Meeting& meeting, Type type, Instance& who) {
  using ir::Collective;
  Stage& stage = stageOf(who.launch);
  if (!stage.groupSize()) refuseResult("groups differ in size", stage.locationOf(meeting.pc));
  const ir::Instruction& instruction = stage.setting.code.at(meeting.pc);
  if (instruction.collective >= Collective::ClusteredReduce) return values_.unknown(type);
  const auto [width, height, depth] = *stage.groupSize();
  const Int items = Int{width * height * depth};
  Int lanes =
      instruction.scope == ir::Scope::SubGroup ? Int{stage.setting.space.subGroupSize()} : items;
  // A shuffle names a lane of the sub-group even within a tile.
  if (instruction.isMasked && instruction.immediate != 0 && instruction.op != Op::Const)
    lanes = instruction.immediate;
  const Polynomial own = (who.at[2] * Int{height} + who.at[1]) * Int{width} + who.at[0];
  const Polynomial first = algebra_.quotient(own, lanes) * lanes;
  const auto offeredBy = [&](const Polynomial& lane, Context context) {
    return valueOf(who.launch, meeting.offered[0], withLocalId(stage, who.at, first + lane),
                   context);
  };
  const auto exists = [&](const Polynomial& lane) {
    return algebra_.both(algebra_.within(lane, {0, lanes - 1}), algebra_.less(first + lane, items));
  };
  if (instruction.collective == Collective::Broadcast ||
      instruction.collective == Collective::Shuffle) {
    if (!stage.isIndex(meeting.offered[1])) return values_.unknown(type);
    const Polynomial lane = indices_.simplify(
        who.context,
        who.place(stage.closed(stage.knowledge.read.number(meeting.offered[1], false))));
    const Formula isThere = indices_.decide(who.context, exists(lane));
    if (isThere == kNever) return values_.unknown(type);
    const absl::Cleanup onReturn = [this, old = openExchanges_] { openExchanges_ = old; };
    if (!(first + lane).isConstant()) countExchange();
    return values_.choose(isThere, offeredBy(lane, indices_.assume(who.context, isThere)),
                          values_.unknown(type));
  }
  const Atom variable = indices_.fresh({0, std::max<Int>(lanes - 1, 1)});
  const Polynomial lane = Polynomial::of(variable);
  const bool isExclusive = instruction.collective == Collective::ExclusiveScan;
  const Formula domain =
      algebra_.both(exists(lane), instruction.collective == Collective::Reduce
                                      ? kAlways
                                      : algebra_.atMost(first + lane + (isExclusive ? 1 : 0), own));
  const Context inside = indices_.assume(who.context, domain);
  const Op op = instruction.op;
  if (op != Op::Add && op != Op::FAdd && op != Op::Xor && !isIdempotent(op))
    return values_.unknown(type);
  const Term all =
      values_.fold(op, {variable}, domain, settle(offeredBy(lane, inside), inside, true), true);
  return isExclusive ? values_.choose(algebra_.less(first, own), all,
                                      valueOf(who.launch, meeting.offered[1], who.at, who.context))
                     : all;
}

void Evaluator::countExchange() {
  constexpr unsigned kMostOpenExchanges = 3;
  if (++openExchanges_ > kMostOpenExchanges) throw NeedsLocalIds{};
}

}  // namespace clprove::summary
