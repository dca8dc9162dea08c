#pragma once

#include <absl/container/inlined_vector.h>

#include <optional>
#include <span>
#include <vector>

#include "arith/number.hpp"

namespace clprove::arith {

/// The case splits that something rests on, one bit for each.
using Reason = std::uint64_t;
using Column = std::uint32_t;

/// A linear form that is at least zero.
struct Row {
  struct Entry {
    Int coefficient = 0;
    Column column = 0;
  };
  absl::InlinedVector<Entry, 4> entries;  ///< By ascending column.
  Int constant = 0;
  Reason reason = 0;

  [[nodiscard]] Int at(Column column) const;
};

/// Fourier-Motzkin elimination with the integer steps of the Omega test: each row is divided by its
/// common divisor and rounded, and equations are solved exactly. All that it derives holds of each
/// integer solution. It may miss a conflict, as it keeps only the real shadow and only so many
/// rows.
class Elimination {
 public:
  struct Bound {
    Int value;
    Reason reason = 0;
  };

  /// `work` counts its steps.
  Elimination(std::span<const Range> columns, std::uint64_t& work);

  void add(Row row) { add(Line{std::move(row)}); }
  /// The form is zero.
  void addEquation(Row row) { add(Line{.row = std::move(row), .isEquation = true}); }
  /// Eliminates all columns but these.
  void run(std::span<const Column> kept = {});

  [[nodiscard]] const std::optional<Reason>& conflict() const { return conflict_; }
  // After a run with no conflict:
  [[nodiscard]] const Bound& low(Column column) const { return low_[column]; }
  [[nodiscard]] const Bound& high(Column column) const { return high_[column]; }
  /// What is left, on several of the kept columns.
  [[nodiscard]] std::vector<Row> rows() const;
  /// A value near zero for each column. It is a solution unless a conflict was missed. May throw
  /// TooLarge.
  [[nodiscard]] std::vector<Int> point() const;

 private:
  struct Line {
    Row row;
    std::uint64_t key = 0;  ///< The same for parallel rows.
    bool isEquation = false;
  };
  /// How to find a column's value once those after it are known.
  struct Step {
    Column column;
    std::vector<Row> rows;
    std::optional<Row> value;
  };

  void add(Line line);
  void tighten(Column column, bool isLow, Int value, Reason reason);
  bool isDecidedByBounds(const Row& row);
  void merge(Line line);
  void combine(const Row& a, Int scaleA, const Row& b, Int scaleB, bool isEquation);
  std::vector<Line> take(Column column);
  void substitute(Column column, const Row& equation);
  bool solveEquation();
  void eliminate(Column column);
  [[nodiscard]] std::optional<Column> cheapestColumn() const;

  std::uint64_t& work_;
  std::vector<Bound> low_;
  std::vector<Bound> high_;
  std::vector<bool> isKept_;
  std::vector<Line> lines_;
  std::vector<Step> steps_;
  std::optional<Reason> conflict_;
};

}  // namespace clprove::arith
