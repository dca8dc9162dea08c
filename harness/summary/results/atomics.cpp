// The part of Evaluator that reads the atomic updates of a cell as a fold.
#include "explore/schedule/atomics.hpp"
#include "summary/results/evaluator.hpp"

namespace clprove::summary {

namespace {

/// The operator by which the atomic commutes with others of the same; Const if there is none.
Op commutingOpOf(const ir::Instruction& atomic) {
  if (atomic.atomic == ir::AtomicOp::FloatUpdate && atomic.op == Op::FAdd) return Op::FAdd;
  return explore::commutingOpOf(atomic.atomic).value_or(Op::Const);
}

/// Whether the condition holds for every integer but zero.
bool onlySkipsZero(term::Store& terms, Term condition, Term integer) {
  const Term zero = terms.constant(terms.type(integer), 0);
  return condition == terms.compare(Op::Ne, integer, zero) ||
         condition == terms.compare(Op::Ult, zero, integer);
}

}  // namespace

/// Updates of one kind commute, and any other access to the cell is ordered with each of them.
Term Evaluator::afterAtomic(const Probe& probe, std::size_t index, Context context, Older older) {
  Stage& stage = stageOf(probe.launch);
  const Access& access = stage.trace.accesses[index];
  term::Store& terms = stage.setting.terms;
  const ir::Instruction& instruction = stage.setting.code.at(access.pc);
  const Op op = commutingOpOf(instruction);
  for (const std::size_t other : stage.changesOf(probe.region)) {
    const Access& theirs = stage.trace.accesses[other];
    if (theirs.isAtomic() &&
        (op == Op::Const || commutingOpOf(stage.setting.code.at(theirs.pc)) != op ||
         theirs.bytes != probe.type.bytes() || terms.type(theirs.operand).isFloat()))
      refuseResult("the order of these atomics matters", stage.locationOf(theirs.pc));
  }
  const Coordinates any = stage.anyInstance(0);
  Coordinates at = probe.at;
  std::vector<Atom> variables;
  for (unsigned id = 0; id < kIds; ++id) {
    if ((probe.knownIds >> id & 1) != 0) continue;
    at[id] = any[id];
    if (!any[id].isConstant()) variables.push_back(any[id].asAtom());
  }
  // A cell for each work-item needs no variable for it.
  Writers& writers = writersOf(probe.launch);
  const Writers::Question question{index, probe.knownIds,
                                   stage.trace.loops[stage.trace.paths[access.path].loop].depth,
                                   probe.type.bytes()};
  std::vector<Formula> parts{probe.guard};
  for (const auto& [id, value] : writers.fixedIds(question, at, probe.address, context)) {
    std::erase(variables, at[id].asAtom());
    at[id] = value;
    parts.push_back(algebra_.within(value, stage.rangeAt(id)));
  }
  arith::Substitution instance = stage.substitutionFor(at);
  parts.push_back(instance(stage.reachOf(access.path).formula));
  parts.push_back(
      algebra_.equal(instance(stage.addressOf(access, probe.type.bytes())), probe.address));
  const Formula domain = indices_.decide(context, algebra_.all(parts));
  if (domain == kNever) return older(context);
  const Type type = op == Op::FAdd ? Type::floating(probe.type.bits()) : terms.type(access.operand);
  const Term none = values_.identity(op, type);
  Stage::Reach reach = stage.reachOf(access.path);
  if (op != Op::FAdd && none == store_.constant(type, 0))
    std::erase_if(reach.data, [&](Term one) { return onlySkipsZero(terms, one, access.operand); });
  const auto foldOf = [&](const Coordinates& whose, std::vector<Atom> over, Formula where) {
    const Context inside = indices_.assume(context, where);
    const InstanceId who = instanceOf(probe.launch, whose, inside);
    Term each = evaluate(terms.bitcast(access.operand, type), who);
    if (instruction.atomic == ir::AtomicOp::Sub) each = store_.binary(Op::Sub, none, each);
    each = store_.ite(dataOf(reach, who), each, none);
    // Only a fold says that the order of a sum is open, so even one float makes a fold.
    if (op == Op::FAdd && over.empty()) {
      over.push_back(indices_.fresh({0, 1}));
      where = algebra_.both(where, algebra_.atMost(Polynomial::of(over[0]), 0));
    }
    return values_.fold(op, std::move(over), where, settle(each, inside, true));
  };
  Term all = none;
  try {
    all = foldOf(at, variables, domain);
  } catch (const NeedsLocalIds&) {
    const std::span ids = std::span(at).first(3);
    if (std::ranges::any_of(ids, [&](const Polynomial& id) {
          return !id.isConstant() && std::ranges::count(variables, id.asAtom()) == 0;
        }))
      throw;
    std::erase_if(variables,
                  [&](Atom one) { return std::ranges::count(ids, Polynomial::of(one)) != 0; });
    for (const Coordinates& one : localIdsWhere(stage, at, context, domain)) {
      arith::Substitution pin(algebra_);
      for (unsigned d = 0; d < 3; ++d) {
        if (!ids[d].isConstant()) pin.set(ids[d].asAtom(), one[d]);
      }
      all = values_.combine(op, all, foldOf(one, variables, pin(domain)));
    }
  }
  return store_.bitcast(values_.combine(op, store_.bitcast(older(context), type), all), probe.type);
}

}  // namespace clprove::summary
