#include "solver/smt/encoder.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "solver/core/logic.hpp"
#include "term/function.hpp"
#include "term/traverse.hpp"

namespace clprove::solver::smt {
namespace {

using term::kNone;
using term::Op;
using term::Term;
using term::Type;

std::string typeName(Type type) {
  if (type == term::kBF16) return ".bf16";
  return (type.isFloat() ? ".f" : ".i") + std::to_string(type.bits());
}

/// Unique, and a plain SMT-LIB symbol whatever the user called it.
std::string symbolName(const term::Store& store, term::SymbolId id) {
  std::string name = "s" + std::to_string(id) + '.';
  for (const char c : store.symbol(id).name)
    name += std::isalnum(static_cast<unsigned char>(c)) != 0 ? c : '_';
  return name;
}

Value choose(const Expr& condition, const Value& a, const Value& b) {
  return {ite(condition, a.expr, b.expr),
          a.special.empty() ? Expr() : ite(condition, a.special, b.special), std::min(a.low, b.low),
          std::max(a.high, b.high)};
}

/// The Bitcasts of cells whose bits are only copied on their way to floats. `terms` has operands
/// first.
term::TermMap<bool> findFloatInputs(const term::Store& store, const std::vector<Term>& terms) {
  const auto movesBits = [](Op op) { return op == Op::Extract || op == Op::Concat; };
  term::TermMap<bool> isInteger;
  for (auto term = terms.rbegin(); term != terms.rend(); ++term) {
    const term::Node& node = store.node(*term);
    const bool isCopy = movesBits(node.op) || (node.op == Op::Ite && node.type != term::kBool);
    if (node.op == Op::Bitcast || (isCopy && !isInteger.get(*term))) continue;
    for (const Term operand : term::operands(node)) isInteger[operand] = true;
  }
  term::TermMap<bool> isFloat;
  for (const Term term : terms) {
    const term::Node& node = store.node(term);
    if (isCell(node)) {
      isFloat[term] = !node.type.isFloat() && !isInteger.get(term);
    } else if (node.op == Op::Bitcast || movesBits(node.op)) {
      isFloat[term] = isFloat.get(node.a) && (node.b == kNone || isFloat.get(node.b));
    }
  }
  return isFloat;
}

Expr connective(Op op, const Expr& a, const Expr& b) {
  switch (op) {
    case Op::And: return a && b;
    case Op::Or: return a || b;
    case Op::Not: return !a;
    case Op::Xor: return !equal(a, b);
    case Op::Eq: return equal(a, b);
    default: return {};
  }
}

}  // namespace

std::string Operation::name() const {
  std::string text(node.op == Op::Call ? term::name(term::Function{node.aux})
                                       : term::info(node.op).name);
  text = "op." + text + std::to_string(node.aux) + typeName(node.type);
  for (const Term operand : term::operands(node))
    if (operand != kNone) text += typeName(store.type(operand));
  return text;
}

std::vector<Expr> Operation::operands() const {
  std::vector<Expr> list;
  for (const Value* operand : {&a, &b, &c})
    if (!operand->expr.empty()) list.push_back(operand->expr);
  return list;
}

Encoder::Encoder(const term::Store& store, Formula& formula, const Question& question,
                 term::View view, Encoding encoding)
    : store_(store),
      formula_(formula),
      view_(view),
      encoding_(encoding),
      integers_((encoding.integers == Encoding::Integers::Bits ? bitsTheory : numbersTheory)(
          formula, encoding.detail)),
      floats_((view == term::View::Ieee ? ieeeTheory : realTheory)(formula, *integers_,
                                                                   encoding.detail)) {
  const std::vector<Term> terms = term::reachable(store, question.roots());
  for (const Term term : terms)
    if (store.node(term).op == Op::InputAt) indexed_.insert(store.node(term).c);
  if (view == term::View::Real) floatInputs_ = findFloatInputs(store, terms);
  for (const Term assumption : conjuncts(store, question.given))
    formula.require(encode(assumption, viewOfAssumption(store, assumption, view) != view &&
                                           encoding.detail != Encoding::Detail::Nominal));
  for (const Term part : conjuncts(store, question.condition)) formula.lead(encode(part, false));
  // Z3 flattens a long sum in linear time only if nothing else refers to its partial sums.
  exact_.clear();
  rounded_.clear();
}

Encoder::Values& Encoder::valuesFor(Term term, bool rounding) {
  return rounding && store_.has(term, term::kHasFloat) && store_.node(term).op != Op::Input
             ? rounded_
             : exact_;
}

/// The node with the operand of Reordered that counts as its only one, and a constant second.
term::Node Encoder::simplified(Term term) const {
  term::Node node = store_.node(term);
  if (node.op == Op::Reordered) {
    if (view_ == term::View::Ieee && encoding_.detail != Encoding::Detail::Nominal) node.a = node.b;
    node.b = kNone;
  } else if (term::info(node.op).commutative && store_.isConstant(node.a)) {
    std::swap(node.a, node.b);
  }
  return node;
}

Expr Encoder::encode(Term root, bool rounding) {
  const auto valueOf = [&](Term term) -> const Value& {
    return (term == kNone ? exact_ : valuesFor(term, rounding)).get(term);
  };
  std::vector<Term> stack;
  term::demand(stack, root, [&](Term term) {
    if (!valueOf(term).expr.empty()) return kNone;
    const term::Node node = simplified(term);
    for (const Term operand : term::operands(node))
      if (operand != kNone && valueOf(operand).expr.empty()) return operand;

    Value value;
    if (node.op == Op::Const) {
      value = node.type == term::kBool
                  ? Value{formula_.truth(term == term::kTrue)}
                  : theoryOf(node.type).constant(node.type, store_.immediate(term));
    } else if (node.op == Op::Input || node.op == Op::InputAt) {
      value = cell(term, node.op == Op::InputAt ? valueOf(node.a) : Value{});
    } else {
      const Operation operation{store_,
                                node,
                                store_.type(node.a),
                                valueOf(node.a),
                                valueOf(node.b),
                                valueOf(node.c),
                                floatInputs_.get(term)};
      value = apply(operation);
      if (rounding) value = floats_->round(operation, value);
    }
    valuesFor(term, rounding)[term] = node.type == term::kBool ? asTruth(value) : value;
    return kNone;
  });
  return valueOf(root).expr;
}

Value Encoder::cell(Term term, const Value& index) {
  const term::Node& node = store_.node(term);
  std::string name = symbolName(store_, node.c);
  std::vector<Expr> arguments;
  if (node.op == Op::InputAt) {
    arguments.push_back(integers_->canonical(index, term::kI64));
  } else if (indexed_.contains(node.c)) {
    arguments.push_back(integers_->constant(term::kI64, store_.immediate(term)).expr);
  } else {
    name += '.' + std::to_string(store_.immediate(term));
  }
  const term::Symbol& symbol = store_.symbol(node.c);
  leaves_.push_back({term, index,
                     node.type == term::kBool && !symbol.range
                         ? Value{formula_.apply(name, arguments, formula_.boolSort())}
                         : theoryOf(node.type).cell(symbol, name, arguments)});
  return leaves_.back().value;
}

Value Encoder::apply(Operation operation) {
  const Op op = operation.node.op;
  if (op == Op::Reordered) return operation.a;
  if (op == Op::Ite) return choose(operation.a.expr, operation.b, operation.c);
  if (operation.operandType == term::kBool) {
    if (const Expr result = connective(op, operation.a.expr, operation.b.expr); !result.empty())
      return {result};
  }
  const std::array<std::pair<Term, Value*>, 3> operands{{{operation.node.a, &operation.a},
                                                         {operation.node.b, &operation.b},
                                                         {operation.node.c, &operation.c}}};
  for (const auto& [term, value] : operands) {
    if (term == kNone || store_.type(term).isFloat()) continue;
    *value = asInteger(*value);
    if (op == Op::Call && value != &operation.a)
      value->expr = integers_->canonical(*value, store_.type(term));
  }
  const bool isFloat = operation.node.type.isFloat() || operation.operandType.isFloat();
  return isFloat || op == Op::Call ? floats_->apply(operation) : integers_->apply(operation);
}

Theory& Encoder::theoryOf(Type type) {
  return type.isFloat() ? static_cast<Theory&>(*floats_) : *integers_;
}

Value Encoder::asInteger(const Value& value) {
  return isBoolean(value.expr) ? integers_->fromTruth(value.expr) : value;
}

Value Encoder::asTruth(const Value& value) {
  return isBoolean(value.expr) ? value : Value{!isZero(integers_->canonical(value, term::kBool))};
}

term::Assignment Encoder::read(const Model& model) {
  term::Assignment assignment;
  for (const Leaf& leaf : leaves_) {
    const term::Node& node = store_.node(leaf.term);
    const std::uint64_t index = node.op == Op::Input
                                    ? store_.immediate(leaf.term)
                                    : integers_->read(model, leaf.index, term::kI64);
    assignment.cells[{node.c, index}] =
        theoryOf(node.type).read(model, asInteger(leaf.value), node.type);
  }
  return assignment;
}

bool Encoder::excludeGaps(const Model& model) {
  bool excluded = false;
  for (const Leaf& leaf : leaves_) {
    const term::Node& node = store_.node(leaf.term);
    // Other symbols may stand for computed values, which over the reals can be any.
    if (node.type.isFloat() && store_.symbol(node.c).role == term::Symbol::Role::Input)
      excluded |= floats_->excludeGap(model, leaf.value, node.type);
  }
  return excluded;
}

}  // namespace clprove::solver::smt
