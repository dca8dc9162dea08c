#include "term/normal/collector.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace clprove::term::normal {

void Collector::addParts(Expr expr, Coefficient coefficient) {
  Expr constant = expr;
  if (table_.is(expr, Kind::Collection)) {
    table_.spend(table_.runs(expr).size());
    for (const Run& run : table_.runs(expr)) {
      push({run.first, run.count, ring_.multiply(coefficient, run.coefficient)});
    }
    constant = table_[expr].c;
  }
  if (op_ == Op::Add && constant != kNoExpr) {
    addConstant(ring_.multiply(coefficient, table_.value(constant)));
  }
}

void Collector::emit(std::uint32_t first, std::uint32_t end, Coefficient coefficient) {
  if (op_ == Op::Xor) {
    coefficient &= 1;
  } else if (op_ != Op::Add) {
    coefficient = static_cast<std::int64_t>(coefficient) > 0 ? 1 : 0;
  }
  if (coefficient != 0 && first != end) push({first, end - first, coefficient});
}

const Runs& Collector::merged() {
  if (isOrdered_) return runs_;
  const Runs added = runs_;
  runs_.erase(runs_.begin(), runs_.end());
  isOrdered_ = true;
  table_.spend(added.size());
  std::uint32_t low = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t high = 0;
  for (const Run& run : added) {
    low = std::min(low, run.first);
    high = std::max(high, run.first + run.count);
  }

  // The coefficient of a rank is the sum of the steps up to it. Close ranks need no sorting.
  Coefficient level = 0;
  if (high - low <= 8 * added.size()) {
    absl::InlinedVector<Coefficient, 32> steps(high - low + 1);
    for (const Run& run : added) {
      Coefficient& up = steps[run.first - low];
      Coefficient& down = steps[run.first + run.count - low];
      up = ring_.add(up, run.coefficient);
      down = ring_.add(down, ring_.negate(run.coefficient));
    }
    for (std::uint32_t rank = low; rank < high; ++rank) {
      level = ring_.add(level, steps[rank - low]);
      emit(rank, rank + 1, level);
    }
    return runs_;
  }
  absl::InlinedVector<std::pair<std::uint32_t, Coefficient>, 16> steps;
  steps.reserve(2 * added.size());
  for (const Run& run : added) {
    steps.emplace_back(run.first, run.coefficient);
    steps.emplace_back(run.first + run.count, ring_.negate(run.coefficient));
  }
  std::sort(steps.begin(), steps.end(),
            [](const auto& x, const auto& y) { return x.first < y.first; });
  for (const auto& [rank, step] : steps) {
    emit(low, rank, level);
    level = ring_.add(level, step);
    low = rank;
  }
  return runs_;
}

Expr Collector::finish() {
  const Expr sum = finish(constant_ == 0 ? kNoExpr : table_.number(type_, constant_));
  return sum != kNoExpr ? sum : table_.number(type_, 0);
}

Expr Collector::finish(Expr constant) {
  const Runs& runs = merged();
  if (runs.empty()) return constant;
  if (constant == kNoExpr && runs.size() == 1 && runs[0].count == 1 && runs[0].coefficient == 1) {
    return table_.ranked(runs[0].first);
  }
  return table_.collection(op_, type_, runs, constant);
}

}  // namespace clprove::term::normal
