#include "arith/elimination.hpp"

#include <array>
#include <tuple>

namespace clprove::arith {

namespace {

constexpr std::size_t kMostRows = 256;
/// The steps of Euclid's algorithm on two equations can undo each other.
constexpr std::size_t kMostColumns = 1024;

/// Of the direction with a positive first coefficient.
std::uint64_t keyOf(const Row& row) {
  std::uint64_t key = 0;
  for (const auto& [coefficient, column] : row.entries)
    key = (key * 31 + column) * 1000003 +
          static_cast<std::uint64_t>(row.entries[0].coefficient < 0 ? -coefficient : coefficient);
  return key;
}

bool areParallel(const Row& a, const Row& b, int sign) {
  return std::ranges::equal(a.entries, b.entries, [&](const Row::Entry& x, const Row::Entry& y) {
    return x.column == y.column && x.coefficient == sign * y.coefficient;
  });
}

Row opposite(Row row) {
  for (Row::Entry& entry : row.entries) entry.coefficient = -entry.coefficient;
  row.constant = -row.constant;
  return row;
}

Int valueAt(const Row& row, const std::vector<Int>& point, Column skipped) {
  Int sum = row.constant;
  for (const auto& [coefficient, column] : row.entries) {
    if (column != skipped) sum = checked(sum + times(coefficient, point[column]));
  }
  return sum;
}

}  // namespace

Int Row::at(Column column) const {
  for (const Entry& entry : entries) {
    if (entry.column == column) return entry.coefficient;
  }
  return 0;
}

Elimination::Elimination(std::span<const Range> columns, std::uint64_t& work)
    : work_(work), isKept_(columns.size()) {
  for (const Range& range : columns) {
    low_.push_back({range.low});
    high_.push_back({range.high});
  }
  work_ += columns.size();
}

void Elimination::tighten(Column column, bool isLow, Int value, Reason reason) {
  Bound& bound = (isLow ? low_ : high_)[column];
  if (isLow ? value <= bound.value : value >= bound.value) return;
  bound = {value, reason};
  if (low_[column].value > high_[column].value)
    conflict_ = low_[column].reason | high_[column].reason;
}

bool Elimination::isDecidedByBounds(const Row& row) {
  Range range = Range::only(row.constant);
  for (const auto& [coefficient, column] : row.entries)
    range = range + Range{low_[column].value, high_[column].value} * Range::only(coefficient);
  if (range.high >= 0) return range.low >= 0;
  conflict_ = row.reason;
  for (const auto& [coefficient, column] : row.entries)
    *conflict_ |= (coefficient > 0 ? high_ : low_)[column].reason;
  return true;
}

void Elimination::add(Line line) {
  if (conflict_) return;
  Row& row = line.row;
  work_ += row.entries.size() + lines_.size() / 16;
  Int divisor = 0;
  for (const Row::Entry& entry : row.entries) {
    if (divisor != 1) divisor = gcd(divisor, entry.coefficient);
  }
  if (divisor == 0) {
    if (line.isEquation ? row.constant != 0 : row.constant < 0) conflict_ = row.reason;
    return;
  }
  if (divisor != 1) {
    if (line.isEquation && floorMod(row.constant, divisor) != 0) conflict_ = row.reason;
    for (Row::Entry& entry : row.entries) entry.coefficient = floorDiv(entry.coefficient, divisor);
    row.constant = floorDiv(row.constant, divisor);
  }
  if (conflict_) return;
  if (row.entries.size() == 1) {
    const auto [coefficient, column] = row.entries[0];
    tighten(column, coefficient > 0, -coefficient * row.constant, row.reason);
    if (line.isEquation) tighten(column, coefficient < 0, -coefficient * row.constant, row.reason);
  } else if (line.isEquation || !isDecidedByBounds(row)) {
    merge(std::move(line));
  }
}

/// Of parallel rows only the tightest stay, and two that meet are an equation.
void Elimination::merge(Line line) {
  line.key = keyOf(line.row);
  Line* same = nullptr;
  for (Line& other : lines_) {
    if (other.key != line.key || other.isEquation || line.isEquation) continue;
    if (areParallel(other.row, line.row, 1)) same = &other;
    const Int slack = other.row.constant + line.row.constant;
    if (slack > 0 || !areParallel(other.row, line.row, -1)) continue;
    other.row.reason |= line.row.reason;
    other.isEquation = true;
    if (slack < 0) conflict_ = other.row.reason;
    return;
  }
  if (same == nullptr) {
    lines_.push_back(std::move(line));
  } else if (line.row.constant < same->row.constant) {
    *same = std::move(line);
  }
}

/// A row that is too large to hold is left out.
void Elimination::combine(const Row& a, Int scaleA, const Row& b, Int scaleB, bool isEquation) {
  Line sum{.row = {.reason = a.reason | b.reason}, .isEquation = isEquation};
  try {
    sum.row.constant = checked(times(a.constant, scaleA) + times(b.constant, scaleB));
    const auto* x = a.entries.begin();
    const auto* y = b.entries.begin();
    while (x != a.entries.end() || y != b.entries.end()) {
      const Column column = x == a.entries.end()   ? y->column
                            : y == b.entries.end() ? x->column
                                                   : std::min(x->column, y->column);
      Int coefficient = 0;
      if (x != a.entries.end() && x->column == column)
        coefficient = times(x++->coefficient, scaleA);
      if (y != b.entries.end() && y->column == column)
        coefficient = checked(coefficient + times(y++->coefficient, scaleB));
      if (coefficient != 0) sum.row.entries.push_back({coefficient, column});
    }
  } catch (const TooLarge&) {
    return;
  }
  add(std::move(sum));
}

/// Removes all rows on the column, its bounds among them.
std::vector<Elimination::Line> Elimination::take(Column column) {
  std::vector<Line> taken;
  work_ += lines_.size() / 4;
  for (std::size_t at = 0; at < lines_.size();) {
    if (lines_[at].row.at(column) == 0) {
      ++at;
      continue;
    }
    std::swap(lines_[at], lines_.back());
    if (lines_.back().isEquation || !isDecidedByBounds(lines_.back().row))
      taken.push_back(std::move(lines_.back()));
    lines_.pop_back();
  }
  if (low_[column].value != -kInfinity)
    taken.push_back({{{{1, column}}, -low_[column].value, low_[column].reason}});
  if (high_[column].value != kInfinity)
    taken.push_back({{{{-1, column}}, high_[column].value, high_[column].reason}});
  low_[column] = {-kInfinity};
  high_[column] = {kInfinity};
  return taken;
}

/// The equation has the column with a coefficient of -1.
void Elimination::substitute(Column column, const Row& equation) {
  steps_.push_back({.column = column, .value = equation});
  for (const Line& line : take(column))
    combine(line.row, 1, equation, line.row.at(column), line.isEquation);
}

bool Elimination::solveEquation() {
  const auto found = std::ranges::find_if(lines_, [&](const Line& line) {
    return line.isEquation && std::ranges::any_of(line.row.entries, [&](const Row::Entry& entry) {
             return !isKept_[entry.column];
           });
  });
  if (found == lines_.end()) return false;
  Row equation = found->row;
  // The widest column goes, so that the narrow ones keep their bounds as such.
  const auto [coefficient, column] =
      *std::ranges::min_element(equation.entries, {}, [&](const Row::Entry& entry) {
        return std::tuple(bool{isKept_[entry.column]}, magnitude(entry.coefficient),
                          low_[entry.column].value / 2 - high_[entry.column].value / 2);
      });
  if (coefficient > 0) equation = opposite(std::move(equation));
  const Int size = magnitude(coefficient);
  if (size == 1) {
    substitute(column, equation);
    return true;
  }
  // A step of Euclid's algorithm, as a change of variables.
  Row change;
  for (const Row::Entry& entry : equation.entries) {
    const Int part = entry.column == column  ? -1
                     : isKept_[entry.column] ? 0
                                             : floorDiv(entry.coefficient, size);
    if (part != 0) change.entries.push_back({part, entry.column});
  }
  if (change.entries.size() == 1 || low_.size() >= kMostColumns) {
    lines_.erase(found);
    for (const Line& line : take(column))
      combine(line.row, size, equation, line.row.at(column), line.isEquation);
    return true;
  }
  change.entries.push_back({1, static_cast<Column>(low_.size())});
  low_.push_back({-kInfinity});
  high_.push_back({kInfinity});
  isKept_.push_back(false);
  substitute(column, change);
  return true;
}

/// Those whose real shadow is exact come first, and then the low digits of an index.
std::optional<Column> Elimination::cheapestColumn() const {
  struct Side {
    std::int64_t rows = 0;
    Int largest = 1;
  };
  std::vector<std::array<Side, 2>> uses(low_.size());
  for (const Line& line : lines_) {
    for (const auto& [coefficient, column] : line.row.entries) {
      Side& side = uses[column][coefficient > 0 ? 0 : 1];
      ++side.rows;
      side.largest = std::max(side.largest, magnitude(coefficient));
    }
  }
  work_ += lines_.size();
  std::optional<Column> best;
  std::pair<Int, std::int64_t> least;
  for (Column column = 0; column < uses.size(); ++column) {
    const auto& [below, above] = uses[column];
    if (isKept_[column] || below.rows + above.rows == 0) continue;
    const Int rank =
        low_[column].value == high_[column].value ? 0 : std::min(below.largest, above.largest);
    const std::pair cost(rank, below.rows * above.rows -
                                   (high_[column].value == kInfinity ? below.rows : 0) -
                                   (low_[column].value == -kInfinity ? above.rows : 0));
    if (!best || cost < least) std::tie(best, least) = std::pair(column, cost);
  }
  return best;
}

void Elimination::eliminate(Column column) {
  if (low_[column].value == high_[column].value)
    return substitute(
        column, {{{-1, column}}, low_[column].value, low_[column].reason | high_[column].reason});
  std::vector<Row> rows;
  for (Line& line : take(column)) rows.push_back(std::move(line.row));
  for (const Row& below : rows) {
    const Int scale = below.at(column);
    for (std::size_t at = 0; scale > 0 && at < rows.size() && !conflict_; ++at) {
      const Int other = -rows[at].at(column);
      if (other <= 0) continue;
      const Int common = gcd(scale, other);
      combine(below, floorDiv(other, common), rows[at], floorDiv(scale, common), false);
    }
  }
  steps_.push_back({.column = column, .rows = std::move(rows)});
  if (lines_.size() <= kMostRows) return;
  std::ranges::stable_sort(lines_, {}, [](const Line& line) { return line.row.entries.size(); });
  lines_.resize(kMostRows / 2);
}

void Elimination::run(std::span<const Column> kept) {
  for (const Column column : kept) isKept_[column] = true;
  while (!conflict_) {
    if (solveEquation()) continue;
    const std::optional<Column> column = cheapestColumn();
    if (!column) return;
    eliminate(*column);
  }
}

std::vector<Row> Elimination::rows() const {
  std::vector<Row> all;
  for (const Line& line : lines_) {
    all.push_back(line.row);
    if (line.isEquation) all.push_back(opposite(line.row));
  }
  return all;
}

std::vector<Int> Elimination::point() const {
  std::vector<Int> values;
  for (Column column = 0; column < low_.size(); ++column)
    values.push_back(Range{low_[column].value, high_[column].value}.nearest(0));
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    Range range = step->value ? Range::only(valueAt(*step->value, values, step->column)) : Range{};
    for (const Row& row : step->rows) {
      const Int coefficient = row.at(step->column);
      const Int end = floorDiv(valueAt(row, values, step->column), magnitude(coefficient));
      range = meet(range, coefficient > 0 ? Range{-end, kInfinity} : Range{-kInfinity, end});
    }
    values[step->column] = range.nearest(0);
  }
  return values;
}

}  // namespace clprove::arith
