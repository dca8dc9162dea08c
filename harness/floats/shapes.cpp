#include "floats/shapes.hpp"

#include "solver/core/logic.hpp"
#include "term/evaluate.hpp"
#include "term/finiteness.hpp"
#include "term/float_bits.hpp"
#include "term/function.hpp"
#include "term/traverse.hpp"

namespace clprove::floats {

namespace {

bool isReadFromCells(const Store& store, Term integer) {
  const Node& node = store.node(integer);
  if (node.op == Op::Concat)
    return isReadFromCells(store, node.a) && isReadFromCells(store, node.b);
  if (node.op == Op::Extract) return isReadFromCells(store, node.a);
  return solver::isCell(node) && store.symbol(node.c).role != term::Symbol::Role::Choice;
}

}  // namespace

Term number(Store& store, Type type, double value) {
  return store.constant(type, term::fromDouble(type, value));
}

std::optional<double> valueOf(const Store& store, Term term) {
  if (!store.isConstant(term) || !store.type(term).isFloat()) return std::nullopt;
  return term::toDouble(store.type(term), store.immediate(term));
}

term::SymbolId unknowns(Store& store, const std::string& name, Type type,
                        std::optional<term::Symbol::Range> range) {
  const auto endsOf = [](const std::optional<term::Symbol::Range>& ends) {
    return ends ? std::pair(ends->low, ends->high) : std::pair<std::uint64_t, std::uint64_t>(1, 0);
  };
  for (term::SymbolId id = 0; id < store.symbolCount(); ++id) {
    const term::Symbol& symbol = store.symbol(id);
    if (symbol.role == term::Symbol::Role::Choice && symbol.scalar.type == type &&
        endsOf(symbol.range) == endsOf(range) && symbol.name == name)
      return id;
  }
  return store.addSymbol({name, {type, true}, term::Symbol::Role::Choice, true, range});
}

bool isFloatCell(const Store& store, const Node& node) {
  return node.type.isFloat() &&
         (solver::isCell(node) || (node.op == Op::Bitcast && isReadFromCells(store, node.a)));
}

term::SymbolId symbolOf(const Store& store, const Node& cell) {
  return solver::isCell(cell) ? cell.c : symbolOf(store, store.node(cell.a));
}

Term choiceOfFloats(Store& store, const Node& node) {
  if (node.op != Op::Bitcast || !node.type.isFloat()) return kNone;
  const Node& bits = store.node(node.a);
  if (bits.op != Op::Ite) return kNone;
  return store.verbatim(Op::Ite, node.type, bits.a, store.bitcast(bits.b, node.type),
                        store.bitcast(bits.c, node.type));
}

bool passesOperand(const Node& node) {
  return node.op == Op::FNeg || node.op == Op::FAbs || node.op == Op::FToF ||
         node.op == Op::Reordered ||
         (node.op == Op::Call && term::Function{node.aux} == term::Function::Imprecise);
}

bool isConversionToInteger(Op op) { return op >= Op::FToS && op <= Op::FToUSat; }

Term signTested(const Store& store, const Node& node) {
  if (node.op != Op::Slt || !store.isConstant(node.b) || store.immediate(node.b) != 0) return kNone;
  return store.node(node.a).op == Op::Bitcast ? store.node(node.a).a : kNone;
}

std::optional<SpecialTests> asSpecialTests(Store& store, Term condition) {
  SpecialTests found;
  bool asksMore = false;
  term::rebuild(store, condition, [&](Term term) {
    const Node& node = store.node(term);
    asksMore |= node.type.isFloat();
    if (asksMore || !store.has(term, term::kHasFloat)) return term;
    if (!term::testsForSpecials(store, node)) return kNone;
    found.tests.push_back(term);
    const Term side = store.isConstant(node.a) ? node.b : node.a;
    found.subjects.insert(store.node(side).op == Op::FAbs ? store.node(side).a : side);
    return term;
  });
  return asksMore ? std::nullopt : std::optional(std::move(found));
}

std::optional<Extremum> asExtremum(const Store& store, const Node& node) {
  if (node.op == Op::FMin || node.op == Op::FMax) return Extremum{node.op, node.a, node.b};
  if (node.op != Op::Ite) return std::nullopt;
  const auto op = term::selectedExtremum(store, node.a, node.b, node.c);
  return op ? std::optional(Extremum{*op, node.b, node.c}) : std::nullopt;
}

}  // namespace clprove::floats
