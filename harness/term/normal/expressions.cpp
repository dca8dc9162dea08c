#include "term/normal/expressions.hpp"

#include <algorithm>

namespace clprove::term::normal {
namespace {

std::uint64_t hashOfHead(const Expression& x) {
  const std::uint32_t head = static_cast<unsigned>(x.kind) | static_cast<unsigned>(x.op) << 8 |
                             x.type.code() << 16 | unsigned{x.aux} << 24;
  return x.c | std::uint64_t{head} << 32;
}

}  // namespace

Expressions::Expressions(const Budget& budget) : budget_(budget) {}

Expr Expressions::append(const Expression& expression) {
  entries_.push_back({expression});
  return static_cast<Expr>(entries_.size() - 1);
}

Expr Expressions::intern(const Expression& expression) {
  spend(1);
  const std::uint64_t hash =
      mixHash(expression.a | std::uint64_t{expression.b} << 32, hashOfHead(expression));
  const bool hasOperands = expression.kind > Kind::Leaf;
  return operations_.near(hasOperands ? std::max(expression.a, expression.b) : 0)
      .findOrAdd(
          static_cast<std::uint32_t>(hash),
          [&](Expr known) { return (*this)[known] == expression; },
          [&] { return append(expression); });
}

Expr Expressions::number(Type type, std::uint64_t value) {
  return intern({Kind::Number, Op::Const, type, 0, static_cast<std::uint32_t>(value),
                 static_cast<std::uint32_t>(value >> 32)});
}

Expr Expressions::collection(Op op, Type type, std::span<const Run> runs, Expr constant) {
  spend(1 + runs.size());
  const Expression wanted{Kind::Collection,
                          op,
                          type,
                          0,
                          static_cast<std::uint32_t>(runs_.size()),
                          static_cast<std::uint32_t>(runs.size()),
                          constant};
  std::uint64_t hash = hashOfHead(wanted);
  for (const Run& run : runs) {
    hash = mixHash(hash + run.coefficient, run.first | std::uint64_t{run.count} << 32);
  }
  const auto matches = [&](Expr known) {
    return hashOfHead((*this)[known]) == hashOfHead(wanted) &&
           std::ranges::equal(this->runs(known), runs);
  };
  return collections_.near(runs.back().first + runs.back().count)
      .findOrAdd(static_cast<std::uint32_t>(hash), matches, [&] {
        runs_.insert(runs_.end(), runs.begin(), runs.end());
        return append(wanted);
      });
}

std::vector<Member> Expressions::members(Expr collection) const {
  std::vector<Member> all;
  all.reserve(memberCount(collection) + 1);
  for (const Run& run : runs(collection)) {
    for (std::uint32_t i = 0; i < run.count; ++i) {
      all.push_back({ranked_[run.first + i], run.coefficient});
    }
  }
  return all;
}

std::size_t Expressions::memberCount(Expr collection) const {
  std::size_t count = 0;
  for (const Run& run : runs(collection)) count += run.count;
  return count;
}

Coefficient Expressions::coefficientIn(Expr collection, Expr member) const {
  const std::uint32_t rank = entries_[member].rank;
  const std::span<const Run> all = runs(collection);
  const auto run = std::ranges::partition_point(
      all, [&](const Run& one) { return one.first + one.count <= rank; });
  return run != all.end() && run->first <= rank ? run->coefficient : 0;
}

std::vector<Expr> Expressions::parts(Expr expr) const {
  const Expression e = (*this)[expr];
  if (e.kind <= Kind::Leaf) return {};
  if (e.kind == Kind::Cell) return {e.a};
  if (e.kind != Kind::Collection) return {e.a, e.b, e.c};
  std::vector<Expr> all{e.c};
  for (const Member& member : members(expr)) all.push_back(member.expr);
  return all;
}

void Expressions::checkLimits() {
  // About 300 MiB beyond what is in proportion to the input.
  constexpr std::size_t kMaxItems = 8 << 20;
  nextCheck_ = steps_ + kStepsPerCheck;
  budget_.check();
  budget_.spendOnSteps(kStepsPerCheck / 4);
  if (size() > kMaxItems + 4 * leafCount_) throw TooLarge{};
}

}  // namespace clprove::term::normal
