#include "arith/relaxation.hpp"

namespace clprove::arith {

namespace {

constexpr unsigned kLongestTie = 4;

}  // namespace

/// Each factor of a product gets a column too.
Column Relaxation::columnOf(const Monomial& monomial, std::vector<Atom>& fresh) {
  if (const auto known = std::ranges::find(columns_, monomial); known != columns_.end())
    return known - columns_.begin();
  if (monomial.degree() == 1) {
    fresh.push_back(monomial.atoms[0]);
  } else {
    for (const Atom factor : monomial.factors()) columnOf(Monomial{{factor}}, fresh);
  }
  columns_.push_back(monomial);
  ranges_.push_back(algebra_->rangeOf(monomial));
  return columns_.size() - 1;
}

std::vector<Atom> Relaxation::add(const Polynomial& atLeastZero, Reason reason) {
  std::vector<Atom> fresh;
  Row row{.constant = atLeastZero.constant(), .reason = reason};
  for (const auto& [monomial, coefficient] : atLeastZero.summands())
    row.entries.push_back({coefficient, columnOf(monomial, fresh)});
  std::ranges::sort(row.entries, {}, &Row::Entry::column);
  rows_.push_back(std::move(row));
  return fresh;
}

void Relaxation::remove(const Polynomial& atLeastZero) {
  std::erase_if(rows_, [&](const Row& row) {
    return row.constant == atLeastZero.constant() &&
           row.entries.size() == atLeastZero.summands().size() &&
           std::ranges::all_of(row.entries, [&](const Row::Entry& entry) {
             return atLeastZero.coefficientOf(columns_[entry.column]) == entry.coefficient;
           });
  });
}

Elimination Relaxation::solve() const {
  Elimination system(ranges_, *work_);
  for (const Row& row : rows_) system.add(row);
  system.run();
  return system;
}

Valuation Relaxation::valuationAt(const std::vector<Int>& point, bool isExact) const {
  Valuation values(*algebra_);
  for (Column column = 0; column < columns_.size(); ++column) {
    if (!isExact || columns_[column].degree() == 1)
      values.set(columns_[column], ranges_[column].nearest(point[column]));
  }
  return values;
}

Elimination Relaxation::project(const Polynomial& a, std::vector<Column> kept,
                                std::span<const Row> rows) const {
  const auto target = static_cast<Column>(columns_.size());
  std::vector<Range> ranges = ranges_;
  ranges.push_back(algebra_->rangeOf(a));
  Row equation{{{-1, target}}, a.constant()};
  for (const auto& [monomial, coefficient] : a.summands()) {
    const Column column = std::ranges::find(columns_, monomial) - columns_.begin();
    if (column == target) ranges.push_back(algebra_->rangeOf(monomial));
    equation.entries.push_back(
        {coefficient, column == target ? static_cast<Column>(ranges.size() - 1) : column});
  }
  std::ranges::sort(equation.entries, {}, &Row::Entry::column);
  Elimination system(ranges, *work_);
  for (const Row& row : rows) system.add(row);
  system.addEquation(std::move(equation));
  kept.push_back(target);
  system.run(kept);
  return system;
}

Relaxation::Bounds Relaxation::boundsOf(const Polynomial& a) const {
  const Elimination system = project(a, {}, rows_);
  if (const auto& reason = system.conflict()) return {{1, *reason}, {0, *reason}};
  return {system.low(columns_.size()), system.high(columns_.size())};
}

std::vector<Relaxation::Ceiling> Relaxation::ceilingsOf(
    const Polynomial& a, const std::function<bool(const Monomial&)>& isChosen) const {
  const auto target = static_cast<Column>(columns_.size());
  enum Use : std::uint8_t { kApart, kTied, kKept, kBarred };
  std::vector<Use> uses;
  std::vector<Column> kept;
  for (const Monomial& column : columns_) {
    uses.push_back(isChosen(column)               ? kKept
                   : a.coefficientOf(column) != 0 ? kTied
                   : column.degree() > 1          ? kBarred
                                                  : kApart);
    if (uses.back() == kKept) kept.push_back(uses.size() - 1);
  }
  std::vector<Row> rows;
  std::vector<bool> isTaken(rows_.size());
  for (unsigned step = 0; step < kLongestTie; ++step) {
    const std::size_t before = rows.size();
    for (std::size_t at = 0; at < rows_.size(); ++at) {
      const auto has = [&](Use use) {
        return std::ranges::any_of(
            rows_[at].entries, [&](const Row::Entry& entry) { return uses[entry.column] == use; });
      };
      if (isTaken[at] || !has(kTied) || has(kBarred)) continue;
      isTaken[at] = true;
      rows.push_back(rows_[at]);
    }
    for (const Row& row : std::span(rows).subspan(before)) {
      for (const Row::Entry& entry : row.entries)
        uses[entry.column] = std::max(uses[entry.column], kTied);
    }
  }
  *work_ += rows_.size();
  const Elimination system = project(a, kept, rows);
  std::vector<Relaxation::Ceiling> ceilings;
  if (system.conflict()) return ceilings;
  for (const Row& row : system.rows()) {
    if (row.at(target) >= 0) continue;
    Polynomial ceiling = row.constant;
    for (const auto& [coefficient, column] : row.entries) {
      if (column != target) ceiling.add(Polynomial::of(columns_[column], coefficient));
    }
    ceilings.push_back({ceiling, -row.at(target), row.reason});
  }
  if (system.high(target).value != kInfinity)
    ceilings.push_back({system.high(target).value, 1, system.high(target).reason});
  return ceilings;
}

}  // namespace clprove::arith
