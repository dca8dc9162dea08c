#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "term/assignment.hpp"
#include "term/store.hpp"

namespace clprove::term {

/// One operation on concrete bits, with the nominal value where devices may differ. `operand` is
/// the type of `a`; unused operands are 0.
std::uint64_t evaluateOp(Op op, Type result, Type operand, std::uint8_t aux, std::uint64_t a,
                         std::uint64_t b, std::uint64_t c);

using CellReader = std::function<std::uint64_t(SymbolId, std::uint64_t index)>;

/// Evaluates terms to bits in the IEEE view, remembering what it has computed. The store may grow
/// between calls. An Assignment must outlive the evaluator.
class Evaluator {
 public:
  Evaluator(const Store& store, CellReader reader);
  Evaluator(const Store& store, const Assignment& assignment);
  ~Evaluator();
  std::uint64_t operator()(Term term);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Whether the node tells infinities or NaN from numbers.
bool testsForSpecials(const Store& store, const Node& node);

/// Evaluates terms with no rounding: with rationals, or with enclosures where a value is
/// irrational. Infinities, NaN and the sign of zero follow IEEE. An answer is given only when it is
/// certain.
class ExactEvaluator {
 public:
  /// What conversions to integers, bit casts and tests for specials look at.
  enum class Tests : std::uint8_t { Exact, Rounded };

  ExactEvaluator(const Store& store, CellReader reader, Tests tests = Tests::Exact);
  ExactEvaluator(const Store& store, const Assignment& assignment, Tests tests = Tests::Exact);
  ~ExactEvaluator();
  /// The value of an integer or Boolean term.
  std::optional<std::uint64_t> integer(Term term);
  /// The nearest to the value of a float term.
  std::optional<long double> real(Term term);
  /// A float term that is a number, to so many digits; else empty.
  std::string decimal(Term term, unsigned digits);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clprove::term
