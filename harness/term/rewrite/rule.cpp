#include "term/rewrite/rule.hpp"

#include <utility>

namespace clprove::term::rewrite {

std::vector<Rule> allRules() {
  std::vector<Rule> all;
  for (const auto family :
       {booleanRules, arithmeticRules, choiceRules, comparisonRules, widthRules, floatRules}) {
    for (Rule& rule : family()) all.push_back(std::move(rule));
  }
  return all;
}

const RulesByOp& rulesByOp() {
  static const RulesByOp table = [] {
    RulesByOp byOp;
    for (const Rule& rule : allRules()) {
      for (const Op op : rule.ops) {
        auto& lists = byOp[static_cast<unsigned>(op)];
        if (rule.when == When::Always) lists[0].push_back(rule.apply);
        lists[1].push_back(rule.apply);
      }
    }
    return byOp;
  }();
  return table;
}

}  // namespace clprove::term::rewrite
