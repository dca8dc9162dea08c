#include "summary/results/values.hpp"

#include <cmath>
#include <cstring>

#include "term/finiteness.hpp"
#include "term/float_bits.hpp"
#include "term/term_map.hpp"
#include "term/traverse.hpp"

namespace clprove::summary {

using term::FloatRange;
using SymbolRole = term::Symbol::Role;

namespace {

std::uint64_t bitsAt(std::span<const std::uint8_t> bytes, std::size_t index, Type type) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &bytes[index * type.bytes()], type.bytes());
  return bits;
}

FloatRange rangeOfFold(const Leaf& fold, FloatRange range) {
  if (fold.op != Op::FAdd)
    return hull(range, FloatRange::only(fold.op == Op::FMin ? HUGE_VAL : -HUGE_VAL));
  range.mayBeNan |= range.mayBePlus && range.mayBeMinus;
  range.numbers = {range.numbers.low < 0 ? -HUGE_VAL : 0, range.numbers.high > 0 ? HUGE_VAL : 0};
  return range;
}

}  // namespace

term::SymbolId Values::twinOf(term::SymbolId input) {
  const auto [entry, isNew] = twins_.try_emplace(input);
  if (isNew) entry->second = store.addSymbol(plan_.symbol(input));
  return entry->second;
}

term::SymbolId Values::symbolFor(SymbolRole role, Type type) {
  const auto [entry, isNew] = symbols_.try_emplace({role, type.code()});
  if (isNew) entry->second = store.addSymbol({"leaf", {type}, role, true});
  return entry->second;
}

TableId Values::tableOf(term::SymbolId input, Type type) {
  const auto [entry, isNew] = tableIds_.try_emplace({input, "", type.code()}, tables_.size());
  if (isNew)
    tables_.push_back({plan_.symbol(input).scalar.type == type
                           ? twinOf(input)
                           : store.addSymbol({"view", {type}, SymbolRole::Input, true})});
  return entry->second;
}

TableId Values::tableOf(std::span<const std::uint8_t> bytes, Type type) {
  const auto [entry, isNew] = tableIds_.try_emplace(
      {0, std::string(bytes.begin(), bytes.end()), type.code()}, tables_.size());
  if (!isNew) return entry->second;
  std::optional<term::Symbol::Range> range;
  for (std::size_t at = 0; type.isFloat() && at < bytes.size() / type.bytes(); ++at) {
    const std::uint64_t bits = bitsAt(bytes, at, type);
    if (!term::isFinite(type, bits))
      throw GaveUp(GaveUp::Reason::Unsupported, "a table holds an infinity or NaN");
    const double size = std::max(std::abs(term::toDouble(type, bits)),
                                 range ? term::toDouble(type, range->high) : 0);
    range = {term::fromDouble(type, -size), term::fromDouble(type, size)};
  }
  tables_.push_back({store.addSymbol({"table", {type}, SymbolRole::Input, true, range}), bytes});
  return entry->second;
}

std::optional<term::SymbolId> Values::inputOf(TableId table) const {
  for (const auto& [input, twin] : twins_) {
    if (twin == tables_[table].symbol) return input;
  }
  return std::nullopt;
}

Term Values::add(term::SymbolId symbol, Leaf leaf) {
  // Such a cell costs the store one node.
  constexpr std::uint64_t kFirstIndex = std::uint64_t{1} << 32;
  const Term term = store.input(symbol, kFirstIndex + leaves_.size());
  meanings_[term] = &leaves_.emplace_back(std::move(leaf));
  return term;
}

Term Values::cell(TableId table, const Polynomial& index) {
  const auto [symbol, bytes] = tables_[table];
  const term::Symbol& source = store.symbol(symbol);
  const Type type = source.scalar.type;
  if (source.range && source.range->low == source.range->high)
    return store.constant(type, source.range->low);
  if (index.isConstant() && index.constant() >= 0 &&
      index.constant() < Int{bytes.size() / type.bytes()})
    return store.constant(type, bitsAt(bytes, index.constant(), type));
  const auto [entry, isNew] = indexed_.try_emplace({symbol, index});
  if (isNew) entry->second = add(symbol, {Leaf::Kind::Cell, table, index});
  return entry->second;
}

Term Values::number(Type type, const Polynomial& value) {
  if (value.isConstant())
    return store.constant(type, static_cast<std::uint64_t>(value.constant()) & type.mask());
  const term::SymbolId symbol = symbolFor(SymbolRole::Input, type);
  const auto [entry, isNew] = indexed_.try_emplace({symbol, value});
  if (isNew) entry->second = add(symbol, {.kind = Leaf::Kind::Number, .index = value});
  return entry->second;
}

Term Values::condition(Formula formula) {
  if (formula <= kAlways) return formula == kAlways ? kTrue : kFalse;
  const auto [entry, isNew] = conditions_.try_emplace(formula);
  if (isNew)
    entry->second = add(symbolFor(SymbolRole::Input, term::kBool),
                        {.kind = Leaf::Kind::Condition, .condition = formula});
  return entry->second;
}

Term Values::fold(Op op, std::vector<Atom> variables, Formula domain, Term body, bool isOfWholes) {
  const Type type = store.type(body);
  if (domain == kNever || body == identity(op, type)) return identity(op, type);
  if (store.has(body, kHasMarker) || store.has(body, kHasPending)) return unknown(type);
  if (op == Op::FMin || op == Op::FMax) {
    const FloatRange range = rangeOf(body);
    if (range.mayBeNan || (op == Op::FMax ? range.mayBePlus : range.mayBeMinus))
      return unknown(type);
  }
  if (variables.empty()) return choose(domain, body, identity(op, type));
  return add(symbolFor(SymbolRole::Choice, type), {.kind = Leaf::Kind::Fold,
                                                   .condition = domain,
                                                   .op = op,
                                                   .variables = std::move(variables),
                                                   .body = body,
                                                   .isOfWholes = isOfWholes});
}

Term Values::opaque(Leaf::Kind kind, Type type, std::uint32_t number) {
  return add(symbolFor(kind == Leaf::Kind::Marker    ? SymbolRole::Uninitialized
                       : kind == Leaf::Kind::Pending ? SymbolRole::Snapshot
                                                     : SymbolRole::Choice,
                       type),
             {kind, number});
}

Term Values::identity(Op op, Type type) {
  switch (op) {
    case Op::And:
    case Op::UMin: return store.constant(type, type.mask());
    case Op::SMin: return store.constant(type, type.mask() >> 1);
    case Op::SMax: return store.constant(type, term::signBit(type));
    case Op::FMin: return store.constant(type, term::fromDouble(type, HUGE_VAL));
    case Op::FMax: return store.constant(type, term::fromDouble(type, -HUGE_VAL));
    default: return store.constant(type, 0);
  }
}

Term Values::combine(Op op, Term a, Term b) {
  const Term none = identity(op, store.type(a));
  if (a != none && b != none) return store.binary(op, a, b);
  // An infinity takes the place of a NaN in a float's extremum.
  const Term other = a == none ? b : a;
  return (op == Op::FMin || op == Op::FMax) && rangeOf(other).mayBeNan ? store.binary(op, a, b)
                                                                       : other;
}

Term Values::regroup(Op op, Term a, Term b) {
  const Term both = combine(op, a, b);
  keepsOperations &= op != Op::FAdd || both == a || both == b || store.node(both).op == op;
  return both;
}

bool Values::isComparable(Op op, Term term) {
  if (op != Op::FMin && op != Op::FMax) return true;
  if (!store.has(term, kHasMarker)) return !rangeOf(term).mayBeNan;
  const term::Node node = store.node(term);
  if (node.op == Op::Ite) return isComparable(op, node.b) && isComparable(op, node.c);
  return node.op == op ? isComparable(op, node.a) && isComparable(op, node.b)
                       : leafOf(term) != nullptr;
}

const Leaf* Values::leafOf(Term term) const {
  if (store.node(term).op != Op::Input) return nullptr;
  const auto found = meanings_.find(term);
  return found == meanings_.end() ? nullptr : found->second;
}

std::vector<Term> Values::leavesOf(Term term) const {
  std::vector<Term> leaves;
  absl::flat_hash_set<Term> seen;
  for (std::vector<Term> open{term}; !open.empty();) {
    const Term part = open.back();
    open.pop_back();
    if (part == kNone || !seen.insert(part).second) continue;
    if (leafOf(part) != nullptr) leaves.push_back(part);
    const auto [a, b, c] = term::operands(store.node(part));
    open.insert(open.end(), {c, b, a});
  }
  return leaves;
}

Term Values::mapLeaves(Term term, const std::function<Term(Term, const Leaf&)>& replace) {
  if (const Leaf* leaf = leafOf(term)) return replace(term, *leaf);
  return term::rebuild(store, term, [&](Term part) {
    const Leaf* leaf = leafOf(part);
    return leaf != nullptr ? replace(part, *leaf) : kNone;
  });
}

Term Values::substitute(Term term, arith::Substitution& substitution) {
  return mapLeaves(term, [&](Term part, const Leaf& leaf) {
    switch (leaf.kind) {
      case Leaf::Kind::Cell: return cell(leaf.table, substitution(leaf.index));
      case Leaf::Kind::Number: return number(store.type(part), substitution(leaf.index));
      case Leaf::Kind::Condition: return condition(substitution(leaf.condition));
      case Leaf::Kind::Unknown: return unknown(store.type(part));
      case Leaf::Kind::Fold: {
        const Formula domain = substitution(leaf.condition);
        const Term body = substitute(leaf.body, substitution);
        return domain == leaf.condition && body == leaf.body
                   ? part
                   : fold(leaf.op, leaf.variables, domain, body, leaf.isOfWholes);
      }
      default: return part;
    }
  });
}

Term Values::simplify(Context context, Term term) {
  if (const auto known = simplified_.find({context, term}); known != simplified_.end())
    return known->second;
  const term::Node node = store.node(term);
  Term result = term;
  if (const Leaf* leaf = leafOf(term)) {
    if (leaf->kind == Leaf::Kind::Cell)
      result = cell(leaf->table, indices.simplify(context, leaf->index));
    if (leaf->kind == Leaf::Kind::Number) {
      const Polynomial value = indices.simplify(context, leaf->index);
      const bool isZero =
          indices.prover.proves(context, indices.algebra.equal(value, 0), arith::Effort::Quick);
      result = number(node.type, isZero ? 0 : value);
    }
    if (leaf->kind == Leaf::Kind::Condition)
      result = condition(indices.decide(context, leaf->condition));
  } else if (node.op > Op::InputAt) {
    std::array<Term, 3> parts = term::operands(node);
    parts[0] = simplify(context, parts[0]);
    if (node.op == Op::Ite && store.isConstant(parts[0])) {
      result = simplify(context, parts[parts[0] == kTrue ? 1 : 2]);
    } else {
      for (Term& part : std::span(parts).subspan(1))
        part = part == kNone ? kNone : simplify(context, part);
      result = store.make(node.op, node.type, parts[0], parts[1], parts[2], node.aux);
    }
  }
  return simplified_[{context, term}] = result;
}

FloatRange Values::rangeOf(Term real) {
  if (const auto known = ranges_.find(real); known != ranges_.end()) return known->second;
  const FloatRange range = rangeFrom(real, [this](Term part) { return rangeOf(part); });
  return ranges_[real] = range;
}

FloatRange Values::rangeFrom(Term real, const std::function<FloatRange(Term)>& ofPart) {
  const term::Node node = store.node(real);
  const Leaf* leaf = leafOf(real);
  const auto ofOperand = [&](Term operand) {
    return operand == kNone                ? FloatRange::only(0)
           : store.type(operand).isFloat() ? ofPart(operand)
                                           : FloatRange::of(term::RealRange::all());
  };
  FloatRange range;
  if (leaf != nullptr && leaf->kind != Leaf::Kind::Cell) {
    if (leaf->kind == Leaf::Kind::Fold) range = rangeOfFold(*leaf, ofPart(leaf->body));
  } else if (node.op == Op::Input && !store.symbol(node.c).range) {
    range = FloatRange::of(term::RealRange::all());
  } else if (node.op <= Op::InputAt || node.op == Op::SToF || node.op == Op::UToF) {
    range = intervals.ofFloat(real);
  } else if (node.op == Op::Ite) {
    const auto op = term::selectedExtremum(store, node.a, node.b, node.c);
    const FloatRange yes = ofPart(node.b);
    const FloatRange no = ofPart(node.c);
    range = op && !yes.mayBeNan && !no.mayBeNan ? exactResult({*op, node.type}, yes, no, yes)
                                                : hull(yes, no);
  } else if (node.op != Op::Bitcast) {
    const bool isSquare = (node.op == Op::FMul || node.op == Op::Fma || node.op == Op::FMulAdd) &&
                          node.a == node.b && !ofPart(node.a).mayBeSpecial();
    const FloatRange a =
        isSquare ? FloatRange::of(absolute(ofPart(node.a).numbers)) : ofOperand(node.a);
    range = exactResult(node, a, isSquare ? a : ofOperand(node.b), ofOperand(node.c));
  }
  return range;
}

std::optional<Formula> Values::formulaOf(Term condition) {
  if (condition == kTrue || condition == kFalse) return condition == kTrue ? kAlways : kNever;
  if (const Leaf* leaf = leafOf(condition))
    return leaf->kind == Leaf::Kind::Condition ? std::optional(leaf->condition) : std::nullopt;
  const term::Node& node = store.node(condition);
  if (node.op != Op::Not && node.op != Op::And && node.op != Op::Or) return std::nullopt;
  const std::optional<Formula> a = formulaOf(node.a);
  if (!a || node.op == Op::Not) return a ? std::optional(indices.algebra.negate(*a)) : a;
  const std::optional<Formula> b = formulaOf(node.b);
  if (!b) return b;
  return node.op == Op::And ? indices.algebra.both(*a, *b) : indices.algebra.either(*a, *b);
}

}  // namespace clprove::summary
