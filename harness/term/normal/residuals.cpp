#include "term/normal/residuals.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "term/evaluate.hpp"
#include "term/float_bits.hpp"

namespace clprove::term::normal {
namespace {

constexpr std::size_t kMaxSupportWalk = 96;
constexpr std::size_t kMaxGroupSize = 48;
constexpr std::size_t kMaxEquations = 1 << 12;

}  // namespace

Residuals::Support Residuals::supportOf(Expr expr) const {
  Support support;
  std::vector<Expr> seen{expr};
  for (std::size_t i = 0; i < seen.size() && i < kMaxSupportWalk; ++i) {
    const Expr next = seen[i];
    if (table_.isLarge(next)) {
      support.hasLargePart = true;
      continue;
    }
    if (table_.is(next, Kind::Leaf)) support.cells.push_back(next);
    for (const Expr part : table_.parts(next)) {
      if (part != kNoExpr && std::ranges::find(seen, part) == seen.end()) seen.push_back(part);
    }
  }
  return support;
}

/// Members that read a cell in common are in one group, unless so many read it that it is rather a
/// parameter.
std::vector<Residuals::Group> Residuals::groupBySupport(const std::vector<Member>& members) const {
  absl::flat_hash_map<Expr, std::vector<std::size_t>> readers;
  for (std::size_t i = 0; i < members.size(); ++i) {
    table_.spend(kMaxSupportWalk);
    for (const Expr cell : supportOf(members[i].expr).cells) readers[cell].push_back(i);
  }
  std::vector<std::size_t> leaders(members.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leaderOf = [&](std::size_t i) {
    while (leaders[i] != i) i = leaders[i] = leaders[leaders[i]];
    return i;
  };
  for (const auto& [cell, indices] : readers) {
    if (indices.size() > std::clamp<std::size_t>(members.size() / 4, 12, kMaxGroupSize)) continue;
    for (const std::size_t i : indices) {
      const std::size_t first = leaderOf(i);
      const std::size_t second = leaderOf(indices.front());
      leaders[std::max(first, second)] = std::min(first, second);
    }
  }
  std::vector<Group> groups(members.size());
  for (std::size_t i = 0; i < members.size(); ++i) groups[leaderOf(i)].push_back(members[i]);
  std::erase_if(groups, [](const Group& group) { return group.empty(); });
  return groups;
}

void Residuals::demandEqual(Expr x, Expr y) {
  conditions_.push_back(store_.negate(store_.eq(exporter_.inFull(x), exporter_.inFull(y))));
}

/// f(p, q) = f(p, r) follows from q = r. That is worth the loss only if large parts differ.
bool Residuals::descend(Expr x, Expr y) {
  Expression left = table_[x];
  const Expression right = table_[y];
  if (left.kind <= Kind::Leaf || left.kind == Kind::Collection) return false;
  const bool commutes =
      left.kind == Kind::Product || (left.kind == Kind::Apply && info(left.op).commutative);
  if (commutes && (left.a == right.b || left.b == right.a)) std::swap(left.a, left.b);
  if (left.kind != right.kind || left.op != right.op || left.aux != right.aux ||
      (left.kind == Kind::Cell && left.c != right.c)) {
    return false;
  }
  std::vector<std::pair<Expr, Expr>> differing;
  for (const auto& [p, q] : {std::pair{left.a, right.a}, {left.b, right.b}, {left.c, right.c}}) {
    if (p == q) continue;
    if (p == kNoExpr || q == kNoExpr || table_.type(p) != table_.type(q) ||
        !supportOf(p).hasLargePart || !supportOf(q).hasLargePart) {
      return false;
    }
    differing.emplace_back(p, q);
  }
  pending_.insert(pending_.end(), differing.begin(), differing.end());
  return true;
}

bool Residuals::equateExtrema(Expr x, Expr y) {
  const auto sets = algebra_.asExtrema(x, y);
  if (sets) pending_.emplace_back((*sets)[0], (*sets)[1]);
  return sets.has_value();
}

/// a * max(s) + b * max(t) + rest = 0 is an equation between two extrema.
bool Residuals::isolateExtremum(Expr difference) {
  constexpr std::size_t kMaxSummands = 5;
  if (table_.memberCount(difference) > kMaxSummands) return false;
  std::vector<Member> sides = algebra_.summands(difference);
  if (sides.size() > 2)
    std::erase_if(sides, [&](const Member& side) { return !supportOf(side.expr).hasLargePart; });
  if (sides.size() != 2) return false;
  const Ring ring = algebra_.ring(table_.type(difference));
  const Coefficient sign = ring.isNegative(sides[0].coefficient) ? ring.negate(1) : 1;
  const Expr first = algebra_.scale(sides[0].expr, ring.multiply(sign, sides[0].coefficient));
  return equateExtrema(first, algebra_.subtract(first, algebra_.scale(difference, sign)));
}

/// A group need not be 0, only constant; its value on one input tells which constant to ask for.
bool Residuals::splitSum(Expr difference) {
  const Type type = table_.type(difference);
  const Ring ring = algebra_.ring(type);
  if (!table_.is(difference, Kind::Collection, Op::Add)) {
    demandEqual(difference, table_.number(type, 0));
    return true;
  }
  const std::vector<Member> members = table_.members(difference);
  Coefficient total = table_.value(table_[difference].c);
  if (total == 0 && members.size() == 2 &&
      ring.add(members[0].coefficient, members[1].coefficient) == 0 &&
      descend(members[0].expr, members[1].expr)) {
    return true;
  }

  if (isolateExtremum(difference)) return true;
  const std::vector<Group> groups = groupBySupport(members);
  const Assignment sample;
  ExactEvaluator exact(store_, sample);
  for (const Group& group : groups) {
    if (group.size() > kMaxGroupSize) return false;
    Collector collected = algebra_.collector(Op::Add, type);
    for (const Member& member : group) collected.add(member.expr, member.coefficient);
    const Expr sum = collected.finish();
    Coefficient level = ring.negate(total);
    if (&group != &groups.back()) {
      const Term term = exporter_.inFull(sum);
      const double real = static_cast<double>(exact.real(term).value_or(0));
      level = type.isFloat() ? algebra_.rationals().ofFloat(
                                   kF64, fromDouble(kF64, std::isfinite(real) ? real : 0))
                             : exact.integer(term).value_or(0);
    }
    total = ring.add(total, level);
    demandEqual(sum, table_.number(type, level));
  }
  return true;
}

bool Residuals::splitSets(Expr x, Expr y) {
  const Expression set = table_[x];
  const bool sharesConstant = set.c == table_[y].c;
  if (!sharesConstant && set.op == Op::Xor) return false;
  // The coefficient tells the side.
  std::vector<Member> members;
  for (const auto& [own, other] : {std::pair{x, y}, {y, x}}) {
    Collector only = algebra_.collector(set.op == Op::Xor ? Op::Or : set.op, set.type);
    for (const Member& member : table_.members(own)) only.add(member.expr);
    for (const Member& member : table_.members(other)) only.add(member.expr, ~Coefficient{0});
    for (const Run& run : only.merged()) {
      for (std::uint32_t i = 0; i < run.count; ++i)
        members.push_back({table_.ranked(run.first + i), own});
    }
  }
  if (members.empty() && !sharesConstant) {
    const Expr common = table_.ranked(table_.runs(x).front().first);
    members = {{common, x}, {common, y}};
  }
  for (const Group& group : groupBySupport(members)) {
    if (group.size() > kMaxGroupSize) return false;
    const auto side = [&](Expr own) {
      std::vector<Expr> operands;
      if (table_[own].c != kNoExpr && set.op != Op::Xor) operands.push_back(table_[own].c);
      for (const Member& member : group) {
        if (member.coefficient == own) operands.push_back(member.expr);
      }
      return set.type == kBool ? algebra_.all(operands)
                               : algebra_.gather(set.op, set.type, operands);
    };
    demandEqual(side(x), side(y));
  }
  return true;
}

std::optional<std::vector<Term>> Residuals::operator()(Expr x, Expr y) {
  pending_ = {{x, y}};
  for (std::size_t count = 0; !pending_.empty(); ++count) {
    if (count == kMaxEquations) return std::nullopt;
    const auto [left, right] = pending_.back();
    pending_.pop_back();
    if (left == right) continue;
    if (table_.is(left, Kind::Collection, Op::Add) || table_.is(right, Kind::Collection, Op::Add)) {
      // An infinity cannot be taken to the other side.
      if (!algebra_.isSurelyFinite(left) || !algebra_.isSurelyFinite(right) ||
          !splitSum(algebra_.subtract(left, right))) {
        return std::nullopt;
      }
    } else if (table_.isLarge(left) || table_.isLarge(right)) {
      const bool areAlike =
          table_.is(left, Kind::Collection) && table_.is(right, Kind::Collection, table_[left].op);
      if (!(areAlike ? splitSets(left, right) : equateExtrema(left, right))) return std::nullopt;
    } else if (!descend(left, right) &&
               !(supportOf(left).hasLargePart && equateExtrema(left, right))) {
      demandEqual(left, right);
    }
  }
  return std::move(conditions_);
}

}  // namespace clprove::term::normal
