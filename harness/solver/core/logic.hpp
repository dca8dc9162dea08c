#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "term/store.hpp"

namespace clprove::solver {

inline constexpr std::uint8_t kHasCell =
    term::kHasInput | term::kHasChoice | term::kHasSnapshot | term::kHasUninitialized;

inline bool isCell(const term::Node& node) {
  return node.op == term::Op::Input || node.op == term::Op::InputAt;
}

/// The distinct operands of a tree of And, from the left; none for `true`.
std::vector<term::Term> conjuncts(const term::Store& store, term::Term condition);
/// Distinct conditions of which one holds exactly when one of `conditions` does, split as far as
/// Or and negated And go.
std::vector<term::Term> disjuncts(term::Store& store, std::span<const term::Term> conditions);

term::Term allOf(term::Store& store, std::span<const term::Term> conditions);
term::Term anyOf(term::Store& store, std::span<const term::Term> conditions);

/// The Eq that the condition negates, or null.
const term::Node* deniedEquation(const term::Store& store, term::Term condition);
/// The same operator, or cell, on other operands.
term::Term withOperands(term::Store& store, term::Term term,
                        const std::array<term::Term, 3>& operands);

bool isComparison(term::Op op);
bool isSignedOrder(term::Op op);
bool isUnsignedOrder(term::Op op);
/// The condition and the arms of an Ite, and also of an extended condition.
std::optional<std::array<term::Term, 3>> asChoice(term::Store& store, term::Term term);
/// Whether the node gives one of two operands, which are not conditions.
bool isSelection(const term::Node& node);
/// The two values of a selection or a comparison.
std::array<term::Term, 2> selected(const term::Node& node);

/// Holds every 64-bit integer and every double.
using Number = long double;
Number numberOf(term::Scalar scalar, std::uint64_t bits);

/// Whether the two views may give the operator different values on the same finite operands.
bool rounds(term::Op op);
bool isInRange(const term::Symbol& symbol, std::uint64_t bits);

}  // namespace clprove::solver
