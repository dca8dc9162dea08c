#include "device/bounds/encloser.hpp"

#include <utility>

#include "term/function.hpp"

namespace clprove::device {
namespace {

using term::kNone;
using term::Node;
using term::Op;
using term::Term;

Enclosure inheriting(Enclosure value, std::initializer_list<const Enclosure*> sources) {
  for (const Enclosure* source : sources) {
    value.chosen |= source->chosen;
    value.nonFinite |= source->nonFinite;
  }
  return value;
}

/// Whether the operator only hands on an operand, so that a constant infinity stays a constant.
bool selects(Op op) {
  return op == Op::Const || op == Op::Ite || op == Op::FMin || op == Op::FMax || op == Op::FNeg ||
         op == Op::Reordered;
}

bool isArbitrary(const Node& node) {
  return node.op == Op::Input || (node.op == Op::Call && static_cast<term::Function>(node.aux) ==
                                                             term::Function::Unspecified);
}

}  // namespace

Encloser::Encloser(const term::Store& store, Reader reader, term::View view, bool fastMath)
    : store_(store), reader_(std::move(reader)), view_(view), fastMath_(fastMath) {
  values_[kNone] = Enclosure::truth(false);  // Stands for unused operands.
}

Enclosure Encloser::operator()(Term root) {
  if (root == kNone) return {};
  term::demand(pending_, root, [this](Term term) {
    if (values_.get(term)) return kNone;
    const Node& node = store_.node(term);
    if (const Term operand = missingOperand(node); operand != kNone) return operand;
    Enclosure value = compute(term);
    if (node.type.isFloat()) {
      value.nonFinite |= !value.range.isFinite() && !selects(node.op);
      const bool isExact = value.isKnown() && value.range.isPoint() && !value.nonFinite;
      hasRounded_ |= !isExact;
      if (fastMath_ && !isExact) value.kind = Enclosure::Kind::Anything;
    }
    values_[term] = value;
    return kNone;
  });
  return known(root);
}

Term Encloser::missingOperand(const Node& node) const {
  if (node.op == Op::Ite && values_.get(node.a) && known(node.a).hasBits()) {
    const Term taken = known(node.a).bits != 0 ? node.b : node.c;
    return values_.get(taken) ? kNone : taken;
  }
  for (const Term operand : term::operands(node))
    if (!values_.get(operand)) return operand;
  return kNone;
}

Enclosure Encloser::compute(Term term) {
  const Node& node = store_.node(term);
  if (node.op == Op::Const) return Enclosure::of(node.type, store_.immediate(term));
  if (node.op == Op::Input) return read(node, store_.immediate(term));
  if (node.op == Op::Reordered) return reordered(node);
  const Enclosure& a = known(node.a);
  if (node.op == Op::InputAt)
    return inheriting(a.hasBits() ? read(node, a.bits) : Enclosure{}, {&a});
  if (node.op == Op::Ite && a.hasBits())
    return inheriting(known(a.bits != 0 ? node.b : node.c), {&a});
  const Enclosure& b = known(node.b);
  const Enclosure& c = known(node.c);
  return inheriting(node.op == Op::Ite ? either(node.type, b, c)
                                       : enclose(node, store_.type(node.a), view_, a, b, c),
                    {&a, &b, &c});
}

Enclosure Encloser::read(const Node& node, std::uint64_t index) {
  const auto bits = reader_(node.c, index);
  Enclosure value = bits ? Enclosure::of(node.type, *bits) : Enclosure{};
  value.chosen = store_.symbol(node.c).role == term::Symbol::Role::Choice;
  return value;
}

Enclosure Encloser::reordered(const Node& node) {
  const Enclosure& real = known(node.a);
  const Enclosure& ieee = known(node.b);
  if (!isArbitrary(store_.node(node.b)))
    return inheriting(either(node.type, real, ieee), {&real, &ieee});
  if (!node.type.isFloat()) return {};
  const Op op = store_.node(node.a).op;
  if (op == Op::FDiv || op == Op::FSqrt || op == Op::Call) return {};
  const bool product = op == Op::FMul;
  return inheriting(gather(node.a, product).anyOrder(real, node.type, product), {&real});
}

Unordered Encloser::gather(Term root, bool product) {
  auto& gathered = product ? products_ : sums_;
  std::vector<Term> stack{root};
  while (!stack.empty()) {
    const Term term = stack.back();
    const Node& node = store_.node(term);
    Unordered total;
    bool complete = true;
    const auto descend = [&](Term operand) {
      const auto found = gathered.find(operand);
      if (found != gathered.end()) {
        total = total + found->second;
      } else {
        stack.push_back(operand);
        complete = false;
      }
    };
    if (product ? node.op == Op::FMul : node.op == Op::FAdd || node.op == Op::FSub) {
      descend(node.a);
      descend(node.b);
    } else if (node.op == Op::Reordered && isArbitrary(store_.node(node.b))) {
      descend(node.a);
    } else if (node.op == Op::Ite) {
      const Enclosure& condition = known(node.a);
      if (!condition.hasBits() || condition.bits != 0) descend(node.b);
      if (!condition.hasBits() || condition.bits == 0) descend(node.c);
    } else if (!product && (node.op == Op::Fma || node.op == Op::FMulAdd)) {
      total = Unordered::summand(enclose({.op = Op::FMul, .type = node.type}, node.type, view_,
                                         known(node.a), known(node.b), known(kNone)));
      descend(node.c);
    } else {
      total = product ? Unordered::factor(known(term)) : Unordered::summand(known(term));
    }
    if (!complete) continue;
    gathered[term] = total;
    stack.pop_back();
  }
  return gathered[root];
}

}  // namespace clprove::device
