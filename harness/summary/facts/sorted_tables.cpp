#include "summary/facts/sorted_tables.hpp"

#include "summary/facts/inverse.hpp"

namespace clprove::summary {

std::optional<Polynomial> SortedTables::sortedLength(Atom cell) {
  arith::Algebra& algebra = knowledge_.algebra;
  Setting& setting = knowledge_.setting;
  const arith::FunctionId table = algebra.atom(cell).tag;
  const auto buffer = std::ranges::find(setting.plan.buffers,
                                        setting.terms.node(knowledge_.read.meaningOf(cell)->term).c,
                                        &plan::Buffer::contents);
  if (buffer == setting.plan.buffers.end() || buffer->count == kNone ||
      buffer->element.size != buffer->element.cell().type.bytes())
    return std::nullopt;
  const Polynomial length = knowledge_.prover().simplify(
      knowledge_.ofLaunch, knowledge_.read.number(setting.pinned(buffer->count), false));
  std::vector<Atom> ids;
  for (const plan::OpenExtent& some : {setting.space.localId, setting.space.groupId}) {
    for (const Term id : some) {
      if (const Atom atom = knowledge_.read.atomOf(id); atom != 0) ids.push_back(atom);
    }
  }
  const Polynomial i = algebra.variable("an index", {0, Int{1} << 40});
  const Formula assumed = algebra.implies(
      knowledge_.validity, algebra.all(knowledge_.prover().formulasOf(knowledge_.contextOf(0))));
  Context context = knowledge_.prover().extend(knowledge_.ofLaunch, algebra.less(i + 1, length));
  for (const Atom read : std::vector(algebra.atomsOf(assumed))) {
    if (algebra.atom(read).kind != arith::AtomNode::Kind::Call || algebra.atom(read).tag != table)
      continue;
    Inverse inverse(algebra, ids);
    inverse.solve(algebra.atom(read).operands[0], i);
    arith::Substitution instance(algebra);
    std::vector<Formula> isValid;
    for (const auto& [id, value] : inverse.finish()) {
      instance.set(id, value);
      isValid.push_back(algebra.within(value, algebra.atom(id).range));
    }
    context = knowledge_.prover().extend(context,
                                         algebra.implies(algebra.all(isValid), instance(assumed)));
  }
  return knowledge_.prover().proves(
             context, algebra.atMost(algebra.call(table, {i}), algebra.call(table, {i + 1})),
             arith::Effort::Medium)
             ? std::optional(length)
             : std::nullopt;
}

std::vector<Formula> SortedTables::factsOf(const std::vector<Formula>& formulas) {
  arith::Algebra& algebra = knowledge_.algebra;
  std::set<Atom> cells;
  for (const Formula formula : formulas) {
    for (const Atom atom : algebra.atomsOf(formula)) {
      const Translator::Meaning* meaning = knowledge_.read.meaningOf(atom);
      if (meaning != nullptr && meaning->isInput && !algebra.atom(atom).operands.empty())
        cells.insert(atom);
    }
  }
  std::vector<Formula> facts;
  for (const Atom first : cells) {
    const arith::FunctionId table = algebra.atom(first).tag;
    if (!lengths_.contains(table)) lengths_[table] = sortedLength(first);
    for (const Atom second : lengths_[table] ? cells : std::set<Atom>()) {
      if (second == first || algebra.atom(second).tag != table) continue;
      const Polynomial& i = algebra.atom(first).operands[0];
      const Polynomial& j = algebra.atom(second).operands[0];
      facts.push_back(
          algebra.any({algebra.less(i, 0), algebra.less(j, i), algebra.atMost(*lengths_[table], j),
                       algebra.atMost(Polynomial::of(first), Polynomial::of(second))}));
    }
  }
  return facts;
}

}  // namespace clprove::summary
