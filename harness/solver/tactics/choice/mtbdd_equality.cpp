#include "solver/tactics/choice/mtbdd_equality.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "solver/core/logic.hpp"
#include "solver/tactics/choice/mtbdd.hpp"
#include "term/term_map.hpp"

namespace clprove::solver {
namespace {

using term::kNone;
using term::Op;
using term::Term;

/// A first match has a small diagram if the tests go up the cells, and a last one if they go down.
struct Attempt {
  bool isAscending;
  std::uint64_t steps;
};
constexpr std::array<Attempt, 4> kAttempts{
    {{true, 1 << 16}, {false, 1 << 16}, {true, 1 << 22}, {false, 1 << 22}}};

class Positions {
 public:
  Positions(const term::Store& store, const Budget& budget) : store_(store), budget_(budget) {}

  /// Whether the term is computed from constants and conditions alone, as far as it is looked into.
  bool isPosition(Term root) {
    term::demand(stack_, root, [&](Term term) {
      if (isPosition_.get(term)) return kNone;
      const term::Node& node = store_.node(term);
      bool isOne = node.op == Op::Const && !node.type.isFloat();
      if (node.op == Op::Ite && !node.type.isFloat()) {
        for (const Term arm : {node.b, node.c}) {
          if (!isPosition_.get(arm)) return arm;
        }
        // What an output held before may be left in an arm that is never taken.
        const auto carries = [&](Term arm, Term other) {
          return isSettled(arm) && (isSettled(other) || !store_.isConstant(arm));
        };
        isOne = carries(node.b, node.c) || carries(node.c, node.b);
      } else if (keepsPositions(node)) {
        isOne = true;
        for (const Term operand : {node.a, node.b}) {
          if (!isOne || operand == kNone || store_.type(operand) == term::kBool) continue;
          if (!isPosition_.get(operand)) return operand;
          isOne = isSettled(operand);
        }
      }
      isPosition_[term] = isOne;
      return kNone;
    });
    return isSettled(root);
  }

  /// What served the last equation is tried first.
  bool isImpossible(Term condition) {
    collect(condition);
    for (std::size_t i = 0; i < kAttempts.size(); ++i, ++attempt_) {
      if (const auto isNever = evaluate(kAttempts[attempt_ % kAttempts.size()])) return *isNever;
    }
    return false;
  }

 private:
  [[nodiscard]] bool isSettled(Term term) const { return isPosition_.get(term).value_or(false); }

  /// A sum of two positions is rather a count, whose diagram is wide.
  [[nodiscard]] bool keepsPositions(const term::Node& node) const {
    switch (node.op) {
      case Op::Add:
      case Op::Sub:
      case Op::Mul: return store_.isConstant(node.a) || store_.isConstant(node.b);
      case Op::And:
      case Op::Or: return node.type == term::kBool;
      case Op::Eq:
      case Op::Ult:
      case Op::Slt:
      case Op::UMin:
      case Op::UMax:
      case Op::SMin:
      case Op::SMax:
      case Op::Not:
      case Op::ZExt:
      case Op::SExt:
      case Op::Extract: return !store_.type(node.a).isFloat();
      default: return false;
    }
  }

  std::uint64_t lastCellOf(Term root) {
    term::demand(stack_, root, [&](Term term) {
      if (lastCell_.get(term)) return kNone;
      std::uint64_t last = store_.node(term).op == Op::Input ? store_.immediate(term) : 0;
      for (const Term operand : term::operands(store_.node(term))) {
        if (operand == kNone) continue;
        if (!lastCell_.get(operand)) return operand;
        last = std::max(last, *lastCell_.get(operand));
      }
      lastCell_[term] = last;
      return kNone;
    });
    return *lastCell_.get(root);
  }

  /// Lists the terms down to the tests, operands first, and the tests by the cells that they read.
  void collect(Term root) {
    terms_ = {root};
    tests_.clear();
    functions_ = {{root, 0}};
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      const Term term = terms_[i];
      if (!isPosition(term)) {
        if (store_.type(term) == term::kBool) tests_.emplace_back(lastCellOf(term), term);
        continue;
      }
      for (const Term operand : term::operands(store_.node(term))) {
        if (operand != kNone && functions_.emplace(operand, 0).second) terms_.push_back(operand);
      }
    }
    std::ranges::sort(terms_);
    std::ranges::sort(tests_);
  }

  /// Whether the collected condition never holds; nothing if the steps do not suffice.
  std::optional<bool> evaluate(Attempt attempt) {
    Mtbdd diagrams(budget_, attempt.steps);
    for (std::uint32_t i = 0; i < tests_.size(); ++i)
      functions_[tests_[i].second] = diagrams.variable(attempt.isAscending ? i : tests_.size() - i);
    for (const Term term : terms_) {
      const term::Node& node = store_.node(term);
      if (!isSettled(term)) {
        if (node.type != term::kBool) functions_[term] = diagrams.unknown(node.type);
      } else if (node.op == Op::Const) {
        functions_[term] = diagrams.constant(node.type, store_.immediate(term));
      } else {
        const auto of = [&](Term operand) { return operand == kNone ? 0 : functions_.at(operand); };
        const auto result = diagrams.apply(node, {of(node.a), of(node.b), of(node.c)});
        if (!result) return std::nullopt;
        functions_[term] = *result;
      }
    }
    return functions_.at(terms_.back()) == diagrams.constant(term::kBool, 0);
  }

  const term::Store& store_;
  const Budget& budget_;
  std::size_t attempt_ = 0;
  std::vector<Term> stack_;
  term::TermMap<std::optional<bool>> isPosition_;
  term::TermMap<std::optional<std::uint64_t>> lastCell_;

  // Of the current condition.
  std::vector<Term> terms_;
  std::vector<std::pair<std::uint64_t, Term>> tests_;
  absl::flat_hash_map<Term, Mtbdd::Function> functions_;
};

}  // namespace

void dropEqualPositions(const term::Store& store, const Budget& budget,
                        std::vector<Term>& conditions) {
  Positions positions(store, budget);
  bool hasFailed = false;
  std::erase_if(conditions, [&](Term condition) {
    const term::Node* equation = deniedEquation(store, condition);
    if (hasFailed || equation == nullptr || !positions.isPosition(equation->a) ||
        !positions.isPosition(equation->b))
      return false;
    budget.check();
    hasFailed = !positions.isImpossible(condition);
    return !hasFailed;
  });
}

}  // namespace clprove::solver
