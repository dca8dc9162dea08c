#include "model/loops.hpp"

#include <algorithm>

#include "term/traverse.hpp"

namespace clprove::model {
namespace {

/// The symbols of the leaves of a term.
std::vector<term::SymbolId> symbolsIn(const term::Store& terms, term::Term root) {
  std::vector<term::SymbolId> symbols;
  for (const term::Term part : term::reachable(terms, {&root, 1})) {
    const term::Node& node = terms.node(part);
    if (node.op == term::Op::Input || node.op == term::Op::InputAt) symbols.push_back(node.c);
  }
  return symbols;
}

bool isRunning(const Recording& recording, std::optional<std::uint32_t> loop) {
  std::optional<std::uint32_t> open = recording.loop;
  while (open && open != loop) open = recording.plan.loops[*open].outer;
  return open == loop;
}

void requireInScope(const Recording& recording, term::Term term, Where where) {
  if (recording.plan.loops.empty() || !recording.terms().has(term, term::kHasChoice)) return;
  for (const term::SymbolId symbol : symbolsIn(recording.terms(), term)) {
    for (std::uint32_t id = 0; id < recording.plan.loops.size(); ++id) {
      const plan::Loop& loop = recording.plan.loops[id];
      const bool isCarried = loop.fold && symbol == loop.fold->carried;
      if (((symbol == loop.index || isCarried) && !isRunning(recording, id)) ||
          (loop.fold && symbol == loop.fold->result && !isRunning(recording, loop.outer)))
        misuse(where,
               "a value from the body of a forEach, sum or fold is used after it; that body "
               "runs only once, so accumulate with sum or fold");
    }
  }
}

term::SymbolId addLoopSymbol(Recording& recording, const std::string& name, term::Scalar scalar) {
  return recording.terms().addSymbol({name, scalar, term::Symbol::Role::Choice});
}

}  // namespace

void addClaim(Recording& recording, plan::Claim claim, Where where) {
  for (const term::Term side : {claim.actual, claim.expected})
    requireInScope(recording, side, where);
  claim.location = locationOf(where);
  claim.loop = recording.loop;
  recording.plan.claims.push_back(std::move(claim));
}

bool readsResults(const Recording& recording, term::Term term) {
  const term::Store& terms = recording.terms();
  if (terms.has(term, term::kHasSnapshot)) return true;
  if (recording.plan.loops.empty() || !terms.has(term, term::kHasChoice)) return false;
  const std::vector<term::SymbolId> symbols = symbolsIn(terms, term);
  return std::ranges::any_of(recording.plan.loops, [&](const plan::Loop& loop) {
    return loop.fold && std::ranges::count(symbols, loop.fold->result) != 0 &&
           (readsResults(recording, loop.fold->first) || readsResults(recording, loop.fold->next));
  });
}

void requireNoLoop(const Recording& recording, term::Term term, const std::string& what,
                   Where where) {
  if (recording.loop) misuse(where, what + " cannot be inside a forEach, sum or fold");
  if (recording.plan.loops.empty()) return;
  for (const term::SymbolId symbol : symbolsIn(recording.terms(), term)) {
    if (recording.terms().symbol(symbol).role == term::Symbol::Role::Choice)
      misuse(where, what + " cannot rest on a forEach, or on a sum or fold with an open count");
  }
}

void requireScalars(const Recording& recording, term::Term term, const std::string& what,
                    Where where) {
  requireNoLoop(recording, term, what, where);
  for (const term::SymbolId symbol : symbolsIn(recording.terms(), term)) {
    if (const term::Symbol& source = recording.terms().symbol(symbol);
        source.isArray || source.scalar.type.isFloat())
      misuse(where,
             what + " may rest only on sizes and integer scalars, not on '" + source.name + "'");
  }
}

}  // namespace clprove::model

namespace clprove {
inline namespace v1 {

using model::Recording;

Count::Count(detail::Expression number, Where at) : where(at) {
  const term::Store& terms = Recording::owning(number.run).terms();
  terms.isConstant(number.term)
      ? void(value = static_cast<std::int64_t>(terms.immediate(number.term)))
      : void(open = number);
}

detail::Expression Count::expression() const {
  return open ? *open : Value<std::int64_t>(value).expression();
}

detail::Loop::Loop(const Count& count) : id_(Recording::current().plan.loops.size()) {
  const Expression end = count.expression();
  Recording& recording = Recording::owning(end.run);
  model::requireInScope(recording, end.term, count.where);
  for (const term::SymbolId symbol : model::symbolsIn(recording.terms(), end.term)) {
    const term::Symbol& source = recording.terms().symbol(symbol);
    const bool isIndex = std::ranges::count(recording.plan.loops, symbol, &plan::Loop::index) != 0;
    if (source.isArray || source.scalar.type.isFloat() ||
        (source.role != term::Symbol::Role::Input && !isIndex))
      model::misuse(count.where,
                    "the count of a loop may rest only on sizes, integer scalars and outer "
                    "indices, not on '" +
                        source.name + "'");
  }
  std::string name = "i";
  for (auto outer = recording.loop; outer; outer = recording.plan.loops[*outer].outer) name += "'";
  recording.plan.loops.push_back(
      {model::addLoopSymbol(recording, name, {term::kI64, true}), end.term, recording.loop});
  recording.loopPlaces.push_back(count.where);
  recording.loop = id_;
}

detail::Loop::~Loop() {
  Recording& recording = Recording::current();
  recording.loop = recording.plan.loops[id_].outer;
}

detail::Expression detail::Loop::index() const {
  const Recording& recording = Recording::current();
  return recording.wrap(recording.terms().input(recording.plan.loops[id_].index),
                        kTypeOf<std::int64_t>);
}

detail::Expression detail::Loop::carry(Expression first) const {
  Recording& recording = Recording::owning(first.run);
  model::requireInScope(recording, first.term, recording.loopPlaces[id_]);
  const term::Scalar scalar = model::scalarOf(first.type);
  const term::SymbolId carried = model::addLoopSymbol(recording, "the value so far", scalar);
  recording.plan.loops[id_].fold = {carried, model::addLoopSymbol(recording, "fold", scalar),
                                    first.term, first.term};
  return recording.wrap(recording.terms().input(carried), first.type);
}

detail::Expression detail::Loop::pass(Expression next) const {
  Recording& recording = Recording::owning(next.run);
  model::requireInScope(recording, next.term, recording.loopPlaces[id_]);
  plan::Loop::Fold& fold = recording.plan.loops[id_].fold.value();
  fold.next = next.term;
  return recording.wrap(recording.terms().input(fold.result), next.type);
}

}  // namespace v1
}  // namespace clprove
