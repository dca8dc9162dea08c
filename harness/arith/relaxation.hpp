#pragma once

#include <functional>

#include "arith/elimination.hpp"
#include "arith/valuation.hpp"

namespace clprove::arith {

/// A formula, with the case splits that it rests on.
struct Held {
  Formula formula = kAlways;
  Reason reason = 0;
};

/// Some inequalities, read as linear ones: each product is a column of its own.
class Relaxation {
 public:
  struct Bounds {
    Elimination::Bound low;
    Elimination::Bound high;
  };

  /// `parts * a <= bound`
  struct Ceiling {
    Polynomial bound;
    Int parts;
    Reason reason;
  };

  /// `work` counts its steps.
  Relaxation(Algebra& algebra, std::uint64_t& work) : algebra_(&algebra), work_(&work) {}

  /// Gives the atoms that are new to it.
  std::vector<Atom> add(const Polynomial& atLeastZero, Reason reason);
  void remove(const Polynomial& atLeastZero);
  [[nodiscard]] std::span<const Monomial> columns() const { return columns_; }
  [[nodiscard]] bool has(const Monomial& monomial) const {
    return std::ranges::count(columns_, monomial) != 0;
  }

  [[nodiscard]] Elimination solve() const;
  /// The point of a `solve` with no conflict. With `isExact`, a product is that of its factors.
  [[nodiscard]] Valuation valuationAt(const std::vector<Int>& point, bool isExact) const;
  /// They are the wrong way round if there is a conflict.
  [[nodiscard]] Bounds boundsOf(const Polynomial& a) const;
  /// Over the chosen columns. It uses only the rows that other columns tie to `a`, and of those
  /// with a product that is not chosen, only those whose products `a` has.
  [[nodiscard]] std::vector<Ceiling> ceilingsOf(
      const Polynomial& a, const std::function<bool(const Monomial&)>& isChosen) const;

 private:
  /// Its last column is `a`.
  [[nodiscard]] Elimination project(const Polynomial& a, std::vector<Column> kept,
                                    std::span<const Row> rows) const;
  Column columnOf(const Monomial& monomial, std::vector<Atom>& fresh);

  Algebra* algebra_;
  std::uint64_t* work_;
  std::vector<Monomial> columns_;
  std::vector<Range> ranges_;
  std::vector<Row> rows_;
};

}  // namespace clprove::arith
