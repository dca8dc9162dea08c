#include "solver/tactics/choice/mtbdd.hpp"

#include <algorithm>

#include "solver/core/logic.hpp"
#include "term/evaluate.hpp"
#include "term/float_bits.hpp"

namespace clprove::solver {

using term::Op;
using Function = Mtbdd::Function;

Function Mtbdd::leaf(term::Type type, Range bits, Range flipped) {
  const auto [entry, isNew] =
      leaves_.try_emplace({type.bits(), bits.low, bits.high}, static_cast<Function>(nodes_.size()));
  if (isNew) nodes_.push_back({kLeaf, 0, 0, type, {bits, flipped}});
  return entry->second;
}

Function Mtbdd::constant(term::Type type, std::uint64_t bits) {
  const std::uint64_t flipped = bits ^ term::signBit(type);
  return leaf(type, {bits, bits}, {flipped, flipped});
}

Function Mtbdd::unknown(term::Type type) { return leaf(type, {0, type.mask()}, {0, type.mask()}); }

Function Mtbdd::variable(std::uint32_t rank) {
  const Function no = constant(term::kBool, 0);
  return branch(rank, no, constant(term::kBool, 1));
}

Function Mtbdd::branch(std::uint32_t rank, Function no, Function yes) {
  if (no == yes) return no;
  const auto [entry, isNew] =
      branches_.try_emplace({rank, no, yes}, static_cast<Function>(nodes_.size()));
  if (!isNew) return entry->second;
  const auto hull = [&](unsigned order) {
    const Range a = nodes_[no].ranges[order];
    const Range b = nodes_[yes].ranges[order];
    return Range{std::min(a.low, b.low), std::max(a.high, b.high)};
  };
  nodes_.push_back({rank, no, yes, nodes_[no].type, {hull(0), hull(1)}});
  return entry->second;
}

bool Mtbdd::isConstant(Function f) const {
  return nodes_[f].ranges[0].low == nodes_[f].ranges[0].high;
}

Function Mtbdd::settleByRanges(Op op, Function a, Function b) {
  const unsigned order = isSignedOrder(op) ? 1 : 0;
  const Range x = nodes_[a].ranges[order];
  const Range y = nodes_[b].ranges[order];
  const auto either = [&](Function ifBelow, Function ifAbove) {
    if (x.high <= y.low) return ifBelow;
    return y.high <= x.low ? ifAbove : 0;
  };
  const bool isLogic = nodes_[a].type == term::kBool;
  switch (op) {
    case Op::And: return isLogic ? either(a, b) : 0;
    case Op::Or: return isLogic ? either(b, a) : 0;
    case Op::UMin:
    case Op::SMin: return either(a, b);
    case Op::UMax:
    case Op::SMax: return either(b, a);
    case Op::Ult:
    case Op::Slt:
      return x.high < y.low || y.high <= x.low ? constant(term::kBool, x.high < y.low ? 1 : 0) : 0;
    case Op::Eq: return x.high < y.low || y.high < x.low ? constant(term::kBool, 0) : 0;
    default: return 0;
  }
}

Function Mtbdd::settle(const term::Node& node, Operands operands) {
  const auto [a, b, c] = operands;
  const auto bits = [&](Function f) { return nodes_[f].ranges[0].low; };
  if (node.op == Op::Ite) {
    if (b == c) return b;
    if (isConstant(a)) return bits(a) != 0 ? b : c;
  } else if (const Function settled = settleByRanges(node.op, a, b); settled != 0) {
    return settled;
  }
  if (std::ranges::any_of(operands, [&](Function f) { return nodes_[f].rank != kLeaf; })) return 0;
  if (!isConstant(a) || !isConstant(b)) return unknown(node.type);
  return constant(node.type, term::evaluateOp(node.op, node.type, nodes_[a].type, node.aux, bits(a),
                                              bits(b), 0));
}

std::optional<Function> Mtbdd::apply(const term::Node& node, Operands operands) {
  constexpr std::uint64_t kStepsPerCheck = 1 << 14;
  absl::flat_hash_map<Operands, Function> done;
  const auto known = [&](Operands wanted) {
    if (const Function settled = settle(node, wanted); settled != 0) return settled;
    const auto entry = done.find(wanted);
    return entry != done.end() ? entry->second : 0;
  };
  Function result = known(operands);
  if (result != 0) return result;

  for (std::vector<Operands> stack{operands}; !stack.empty();) {
    if (stepsLeft_ == 0 || budget_.fuelLeft() == 0) return std::nullopt;
    budget_.spend(1);
    if (--stepsLeft_ % kStepsPerCheck == 0) budget_.check();
    const Operands top = stack.back();
    const std::uint32_t rank =
        std::min({nodes_[top[0]].rank, nodes_[top[1]].rank, nodes_[top[2]].rank});
    const auto where = [&](Function Node::*side) {
      Operands parts = top;
      for (Function& part : parts) part = nodes_[part].rank == rank ? nodes_[part].*side : part;
      return parts;
    };
    const Function no = known(where(&Node::no));
    const Function yes = no != 0 ? known(where(&Node::yes)) : 0;
    if (yes == 0) {
      stack.push_back(where(no == 0 ? &Node::no : &Node::yes));
      continue;
    }
    done[top] = result = branch(rank, no, yes);
    stack.pop_back();
  }
  return result;
}

}  // namespace clprove::solver
