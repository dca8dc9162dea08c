#include "prove/explain/wrong_sum.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "prove/explain/cells.hpp"
#include "prove/explain/sum_tree.hpp"
#include "term/normal_form.hpp"
#include "term/traverse.hpp"

namespace clprove::prove {
namespace {

using term::Term;
using Mark = plan::SumTree::Mark;

/// "a", "a and b", "a, b, c and 9 more".
std::string listed(std::vector<std::string> items, std::size_t most, const char* lastSeparator) {
  if (items.size() > most) {
    items[most - 1] = fmt::format("{} more", items.size() - most + 1);
    items.resize(most);
  }
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i)
    text += (i == 0 ? "" : i + 1 == items.size() ? lastSeparator : ", ") + items[i];
  return text;
}

std::string times(const std::string& count) {
  return count == "1" ? "once" : count == "2" ? "twice" : count + " times";
}

bool isWhole(const std::string& count) {
  return count.find_first_not_of("0123456789") == std::string::npos;
}

/// What a sum does with a product, as the words before and after the product's name.
std::pair<std::string, std::string> wordsFor(const term::Discrepancy& discrepancy) {
  const auto& [monomial, actual, expected] = discrepancy;
  if (actual == "0") return {"lacks ", ""};
  if (expected == "0") return {"wrongly includes ", ""};
  if (!isWhole(actual) || !isWhole(expected))
    return {"weights ", fmt::format(" by {} instead of {}", actual, expected)};
  return {"counts ",
          " " + times(actual) + (expected == "1" ? "" : " instead of " + times(expected))};
}

/// A sum guarded by `i < n` is a plain one once `n` has the witness's value.
Term withScalarsPinned(term::Store& store, Term term, const term::Assignment& inputs) {
  return term::Substitution(store, term::kHasInput, [&](Term leaf) {
    const term::Node& node = store.node(leaf);
    const term::Symbol& symbol = store.symbol(node.c);
    if (symbol.isArray || symbol.role != term::Symbol::Role::Input || node.type.isFloat())
      return leaf;
    return store.constant(node.type, inputs.get(store, node.c, 0));
  })(term);
}

}  // namespace

void explainWrongSum(plan::Finding& finding, const Task& task, const Inequality& inequality) {
  constexpr std::size_t kMostNames = 4;
  term::Store& store = *task.plan.terms;
  const term::Assignment& inputs = finding.witness->inputs;
  const Term actual = withScalarsPinned(store, inequality.actual, inputs);
  const Term expected = withScalarsPinned(store, inequality.expected, inputs);
  const auto difference =
      term::NormalForms(store, term::View::Real, task.budget).difference(actual, expected);
  if (!difference || difference->empty()) return;

  Faults faults;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> namesByWords;
  std::string constant;
  for (const term::Discrepancy& discrepancy : *difference) {
    if (discrepancy.monomial == term::kNone) {
      constant = fmt::format("has the constant {} in place of {}", discrepancy.actual,
                             discrepancy.expected);
      continue;
    }
    // A difference between intricate terms explains nothing.
    const auto name = productName(task.plan, {discrepancy.monomial});
    if (!name) return;
    const auto words = wordsFor(discrepancy);
    namesByWords[words].push_back(*name);
    if (discrepancy.actual == "0")
      faults.missing.emplace_back(*name, discrepancy.monomial);
    else if (discrepancy.expected == "0")
      faults.surplus[*name] = Mark::Extra;
    else if (words.first == "counts " && discrepancy.expected == "1")
      faults.surplus[*name] = Mark::Repeated;
  }

  std::vector<std::string> clauses;
  bool hasLists = false;
  for (const auto& [words, names] : namesByWords) {
    const std::string clause = words.first + listed(names, kMostNames, " and ") + words.second;
    clauses.insert(words.first == "lacks " ? clauses.begin() : clauses.end(), clause);
    hasLists = hasLists || names.size() > 1;
  }
  if (!constant.empty()) clauses.push_back(constant);
  finding.notes.insert(
      finding.notes.begin(),
      inequality.name + " " + listed(clauses, kMostNames, hasLists ? ", and " : " and "));

  if (faults.missing.empty() && faults.surplus.empty()) return;
  finding.explanation.sum = drawSum(task.plan, actual, inequality.isSigned, faults, inputs);
  if (finding.explanation.sum) finding.explanation.sum->name = inequality.name;
}

}  // namespace clprove::prove
