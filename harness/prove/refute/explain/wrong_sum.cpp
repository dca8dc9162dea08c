#include "prove/refute/explain/wrong_sum.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "prove/refute/explain/cells.hpp"
#include "prove/refute/explain/sum_tree.hpp"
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

using Symbols = std::set<term::SymbolId>;

/// The inputs that conditions and indices of the two sides depend on.
Symbols steeringSymbols(const term::Store& store, const Inequality& inequality) {
  std::vector<Term> steering;
  for (const Term term :
       term::reachable(store, std::array{inequality.actual, inequality.expected})) {
    if (store.type(term) == term::kBool) steering.push_back(term);
    if (store.node(term).op == term::Op::InputAt) steering.push_back(store.node(term).a);
  }
  Symbols symbols;
  for (const Term term : term::reachable(store, steering)) {
    const term::Node& node = store.node(term);
    if (node.op == term::Op::Input && store.symbol(node.c).role == term::Symbol::Role::Input)
      symbols.insert(node.c);
  }
  return symbols;
}

/// Gives the `pinned` symbols the witness's values. Returns whether that led to an explanation.
bool explainWith(const Symbols& pinned, plan::Finding& finding, const Task& task,
                 const Inequality& inequality) {
  constexpr std::size_t kMostNames = 4;
  term::Store& store = *task.plan.terms;
  const term::Assignment& inputs = finding.witness->inputs;
  term::Substitution pin(store, term::kHasInput, [&](Term leaf) {
    const term::Node& node = store.node(leaf);
    if (node.op != term::Op::Input || !pinned.contains(node.c)) return leaf;
    return store.constant(node.type, inputs.get(store, node.c, store.immediate(leaf)));
  });
  const Term actual = pin(inequality.actual);
  const Term expected = pin(inequality.expected);
  const auto difference =
      term::NormalForms(store, term::View::Real, task.budget).difference(actual, expected);
  if (!difference || difference->empty()) return false;

  Faults faults;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> namesByWords;
  std::string constant;
  for (const term::Discrepancy& discrepancy : *difference) {
    if (discrepancy.monomial == term::kNone) {
      if (!pinned.empty()) return false;  // It may be a pinned input, not a constant of the kernel.
      constant = fmt::format("has the constant {} in place of {}", discrepancy.actual,
                             discrepancy.expected);
      continue;
    }
    // A difference between intricate terms explains nothing.
    const auto name = productName(task.plan, {discrepancy.monomial});
    if (!name) return false;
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

  if (faults.missing.empty() && faults.surplus.empty()) return true;
  finding.explanation.sum = drawSum(task.plan, actual, inequality.isSigned, faults, inputs);
  if (finding.explanation.sum) finding.explanation.sum->name = inequality.name;
  return true;
}

}  // namespace

void explainWrongSum(plan::Finding& finding, const Task& task, const Inequality& inequality) {
  const term::Store& store = *task.plan.terms;
  if (const term::Node claim = store.node(inequality.actual);
      inequality.expected == term::kTrue &&
      (claim.op == term::Op::Eq || claim.op == term::Op::FEq) && store.type(claim.a) != term::kBool)
    return explainWrongSum(finding, task, {"one side of the claim", claim.a, claim.b, true});
  // A sum under `i < n` is a plain one once `n` is known. Scalars are pinned before arrays, whose
  // cells may also be the terms, as in a maximum.
  const Symbols steering = steeringSymbols(store, inequality);
  Symbols scalars = steering;
  std::erase_if(scalars, [&](term::SymbolId symbol) { return store.symbol(symbol).isArray; });
  if (!explainWith(scalars, finding, task, inequality) && steering != scalars)
    explainWith(steering, finding, task, inequality);
}

}  // namespace clprove::prove
