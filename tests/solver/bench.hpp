#pragma once

#include <doctest/doctest.h>

#include <optional>
#include <utility>
#include <vector>

#include "solver/core/question.hpp"
#include "solver/solver.hpp"
#include "term/float_bits.hpp"

namespace clprove::solver {

using term::kBool;
using term::kF16;
using term::kF32;
using term::kF64;
using term::kI16;
using term::kI32;
using term::kI64;
using term::kI8;
using term::Op;
using term::Term;
using term::Type;
using term::View;
using Status = Answer::Status;
using Terms = std::vector<Term>;

/// A store, a solver and short ways to write terms.
struct Bench {
  explicit Bench(Options options = {}) : solver(store, budget, std::move(options)) {}

  term::SymbolId array(Type type, std::optional<term::Symbol::Range> range = {},
                       term::Symbol::Role role = term::Symbol::Role::Input) {
    return store.addSymbol({"x", {type, true}, role, true, range});
  }
  Terms cells(term::SymbolId symbol, std::size_t count) {
    Terms list;
    for (std::size_t i = 0; i < count; ++i) list.push_back(store.input(symbol, i));
    return list;
  }
  Term any(Type type) { return store.input(array(type)); }
  Term between(std::uint64_t low, std::uint64_t high) {
    return store.input(array(kI32, {{low, high}}));
  }
  Term at(term::SymbolId symbol, Term index) {
    return store.inputAt(symbol, store.resize(index, kI64, true));
  }

  Term number(Type type, double value) {
    return store.constant(type, type.isFloat() ? term::fromDouble(type, value)
                                               : static_cast<std::int64_t>(value) & type.mask());
  }
  Term i32(double value) { return number(kI32, value); }
  Term f32(double value) { return number(kF32, value); }

  Term op(Op kind, Term a, Term b = term::kNone) { return store.binary(kind, a, b); }
  Term add(Term a, Term b) { return op(store.type(a).isFloat() ? Op::FAdd : Op::Add, a, b); }
  Term times(Term a, Term b) { return op(store.type(a).isFloat() ? Op::FMul : Op::Mul, a, b); }
  Term less(Term a, Term b) {
    return store.compare(store.type(a).isFloat() ? Op::FLt : Op::Slt, a, b);
  }
  Term atMost(Term a, Term b) {
    return store.compare(store.type(a).isFloat() ? Op::FLe : Op::Sle, a, b);
  }
  Term unequal(Term a, Term b) { return store.negate(store.eq(a, b)); }
  Term outside(Term index, unsigned size) { return store.compare(Op::Ule, i32(size), index); }

  Term loopSum(const Terms& parts) {
    Term sum = number(store.type(parts[0]), 0);
    for (const Term part : parts) sum = add(sum, part);
    return sum;
  }
  /// Of a power of two of parts.
  Term treeSum(Terms parts) {
    for (std::size_t gap = parts.size() / 2; gap > 0; gap /= 2)
      for (std::size_t i = 0; i < gap; ++i) parts[i] = add(parts[i], parts[i + gap]);
    return parts[0];
  }

  /// Also checks the witness, if there is one.
  Status status(Term condition, View view = View::Ieee) {
    const Answer answer = solver.check(condition, view);
    if (answer.status == Status::Sat) CHECK(holds(store, {condition}, view, answer.witness));
    return answer.status;
  }
  Status differ(const Terms& actual, const Terms& expected, View view = View::Real) {
    std::vector<Equation> equations;
    for (std::size_t i = 0; i < actual.size(); ++i) equations.push_back({actual[i], expected[i]});
    return solver.anyDiffer(equations, view).status;
  }
  [[nodiscard]] std::uint64_t queries() const { return solver.statistics().z3Queries; }

  term::Store store;
  Budget budget;
  Solver solver;
};

}  // namespace clprove::solver
