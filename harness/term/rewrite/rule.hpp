#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "term/store.hpp"

namespace clprove::term::rewrite {

/// Gives a term equal to the node in both views, or kNone. The node's operands are in canonical
/// order: for a commutative operator other than the Boolean And, a constant is on the right.
using Apply = Term (*)(Store& store, const Node& node);

enum class When {
  Always,
  Constant,  ///< Only if one of the first two operands is a constant.
};

struct Rule {
  std::string_view name;
  Apply apply;
  When when;
  std::vector<Op> ops;
};

std::vector<Rule> booleanRules();
std::vector<Rule> arithmeticRules();
std::vector<Rule> comparisonRules();
std::vector<Rule> choiceRules();
std::vector<Rule> widthRules();
std::vector<Rule> floatRules();

/// In the order in which they are tried.
std::vector<Rule> allRules();

/// By operator, then by whether one of the first two operands is a constant.
using RulesByOp = std::array<std::array<std::vector<Apply>, 2>, kOpCount>;
const RulesByOp& rulesByOp();

}  // namespace clprove::term::rewrite
