#include "solver/core/shapes.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "term/term_map.hpp"

namespace clprove::solver {

using term::kNone;
using term::Op;
using term::Term;

struct Shapes::State {
  struct Visit {
    std::uint32_t pass = 0;
    std::uint32_t shape = 0;
  };

  const term::Store& store;
  /// Hash-consing of nodes whose leaves are numbered in the order in which they are met.
  absl::flat_hash_map<std::array<std::uint32_t, 5>, std::uint32_t> shapes;
  std::map<std::tuple<int, bool, term::Symbol::Role, bool, std::uint64_t, std::uint64_t>,
           std::uint32_t>
      kinds;
  std::vector<std::uint32_t> kindOfSymbol;
  term::TermMap<Visit> visits;
  absl::flat_hash_set<std::uint64_t> unsat;
  std::uint32_t pass = 0;
  std::vector<Term> stack;
  std::vector<Term> order;
  /// Symbols that an InputAt reads. They may be renamed only whole.
  std::vector<term::SymbolId> indexed;

  /// Equal for symbols whose cells may stand for each other.
  std::uint32_t kindOf(term::SymbolId id) {
    while (kindOfSymbol.size() <= id) {
      const term::Symbol& symbol = store.symbol(kindOfSymbol.size());
      const term::Symbol::Range range = symbol.range.value_or(term::Symbol::Range{});
      const std::tuple key{int{symbol.scalar.type.code()},
                           symbol.scalar.isSigned,
                           symbol.role,
                           symbol.range.has_value(),
                           range.low,
                           range.high};
      kindOfSymbol.push_back(kinds.try_emplace(key, kinds.size()).first->second);
    }
    return kindOfSymbol[id];
  }

  /// From 1, or 0 for a symbol that is not indexed.
  [[nodiscard]] std::uint32_t numberOf(term::SymbolId symbol) const {
    const auto place = std::find(indexed.begin(), indexed.end(), symbol);
    return place == indexed.end() ? 0 : place - indexed.begin() + 1;
  }

  void list(Term root) {
    term::demand(stack, root, [&](Term term) {
      if (visits.get(term).pass == pass) return kNone;
      const term::Node& node = store.node(term);
      for (const Term operand : term::operands(node))
        if (operand != kNone && visits.get(operand).pass != pass) return operand;
      visits[term].pass = pass;
      order.push_back(term);
      if (node.op == Op::InputAt && numberOf(node.c) == 0) indexed.push_back(node.c);
      return kNone;
    });
  }

  void number() {
    std::uint32_t cells = 0;
    for (const Term term : order) {
      const term::Node& node = store.node(term);
      std::array<std::uint32_t, 5> key{
          static_cast<std::uint32_t>(node.op) | node.type.code() << 8U | node.aux << 16U, node.a,
          node.b};
      if (node.op == Op::Input || node.op == Op::InputAt) {
        key[3] = kindOf(node.c);
        key[4] = numberOf(node.c);
        if (node.op == Op::InputAt) {
          key[1] = visits.get(node.a).shape;
        } else if (key[4] == 0) {
          key[1] = cells++;
          key[2] = 0;
        } else {
          const std::uint64_t index = store.immediate(term);
          key[1] = static_cast<std::uint32_t>(index);
          key[2] = static_cast<std::uint32_t>(index >> 32U);
        }
      } else if (node.op != Op::Const) {
        key = {key[0], visits.get(node.a).shape, visits.get(node.b).shape,
               visits.get(node.c).shape};
      }
      visits[term].shape = shapes.try_emplace(key, shapes.size() + 1).first->second;
    }
  }
};

Shapes::Shapes(const term::Store& store) : state_(new State{store}) {}
Shapes::~Shapes() = default;

std::uint64_t Shapes::of(const Question& question, std::int64_t& credit) {
  State& state = *state_;
  ++state.pass;
  state.order.clear();
  state.indexed.clear();
  for (const Term root : question.roots()) state.list(root);
  state.number();
  credit -= static_cast<std::int64_t>(state.order.size());
  return std::uint64_t{state.visits.get(question.given).shape} << 32 |
         state.visits.get(question.condition).shape;
}

std::vector<std::uint64_t> Shapes::keepDistinct(std::vector<Question>& questions,
                                                const Budget& budget) {
  absl::flat_hash_set<std::uint64_t> seen;
  // Questions that share most of their terms would take quadratic time.
  std::int64_t credit = 4'000'000 + 4 * static_cast<std::int64_t>(state_->store.size());
  std::erase_if(questions, [&](const Question& question) {
    if (credit < 0 || budget.fuelLeft() == 0) return false;
    const std::int64_t before = credit += 64;
    const std::uint64_t shape = of(question, credit);
    budget.spendOnSteps((before - credit) / 4);
    return state_->unsat.contains(shape) || !seen.insert(shape).second;
  });
  return {seen.begin(), seen.end()};
}

void Shapes::noteUnsat(const std::vector<std::uint64_t>& shapes) {
  state_->unsat.insert(shapes.begin(), shapes.end());
}

}  // namespace clprove::solver
