#include "device/bounds/encloser.hpp"

#include <utility>

#include "term/function.hpp"

namespace clprove::device {
namespace {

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
  values_.push_back(Enclosure::truth(false));  // Stands for the operands that are kNone.
  done_.push_back(true);
}

Enclosure Encloser::operator()(Term root) {
  if (root == term::kNone) return {};
  values_.resize(store_.size());
  done_.resize(store_.size());
  isReady(root);
  while (!pending_.empty()) {
    const Term term = pending_.back();
    if (done_[term]) {
      pending_.pop_back();
      continue;
    }
    auto value = step(term);
    if (!value) continue;
    const Node& node = store_.node(term);
    if (node.type.isFloat()) {
      value->nonFinite |= !value->range.isFinite() && !selects(node.op);
      const bool isExact = value->isKnown() && value->range.isPoint() && !value->nonFinite;
      hasRounded_ |= !isExact;
      if (fastMath_ && !isExact) value->kind = Enclosure::Kind::Anything;
    }
    values_[term] = *value;
    done_[term] = true;
  }
  return values_[root];
}

bool Encloser::isReady(Term term) {
  if (!done_[term]) pending_.push_back(term);
  return done_[term];
}

std::optional<Enclosure> Encloser::step(Term term) {
  const Node& node = store_.node(term);
  if (node.op == Op::Const) return Enclosure::of(node.type, store_.immediate(term));
  if (node.op == Op::Input) return read(node, store_.immediate(term));
  if (!isReady(node.a)) return std::nullopt;
  const Enclosure& a = values_[node.a];
  if (node.op == Op::InputAt)
    return inheriting(a.hasBits() ? read(node, a.bits) : Enclosure{}, {&a});
  if (node.op == Op::Ite && a.hasBits()) {
    const Term taken = a.bits != 0 ? node.b : node.c;
    if (!isReady(taken)) return std::nullopt;
    return inheriting(values_[taken], {&a});
  }
  if (!isReady(node.b) || !isReady(node.c)) return std::nullopt;
  const Enclosure& b = values_[node.b];
  const Enclosure& c = values_[node.c];
  if (node.op == Op::Reordered) return reordered(node);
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
  const Enclosure& real = values_[node.a];
  const Enclosure& ieee = values_[node.b];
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
      const Enclosure& condition = values_[node.a];
      if (!condition.hasBits() || condition.bits != 0) descend(node.b);
      if (!condition.hasBits() || condition.bits == 0) descend(node.c);
    } else if (!product && (node.op == Op::Fma || node.op == Op::FMulAdd)) {
      total = Unordered::summand(enclose({.op = Op::FMul, .type = node.type}, node.type, view_,
                                         values_[node.a], values_[node.b], values_[term::kNone]));
      descend(node.c);
    } else {
      total = product ? Unordered::factor(values_[term]) : Unordered::summand(values_[term]);
    }
    if (!complete) continue;
    gathered[term] = total;
    stack.pop_back();
  }
  return gathered[root];
}

}  // namespace clprove::device
