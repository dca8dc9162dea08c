#include "plan/unrolling.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>
#include <fmt/core.h>

#include "support/error.hpp"
#include "term/term_map.hpp"
#include "term/traverse.hpp"

namespace clprove::plan {

namespace {

using term::kNone;
using term::Op;
using term::Term;

class Unroller {
 public:
  Unroller(const Plan& plan, const std::function<Term(Term)>& resolve, const Budget& budget)
      : plan_(plan), resolve_(resolve), budget_(budget) {
    for (std::uint32_t id = 0; id < plan.loops.size(); ++id) {
      if (const auto& fold = plan.loops[id].fold) makers_[fold->result] = id;
    }
  }

  std::vector<Claim> run() {
    for (const Claim& claim : plan_.claims) repeat(claim.loop, [&] { add(claim); });
    return std::move(claims_);
  }

 private:
  void add(Claim claim) {
    claim.actual = valueOf(claim.actual);
    claim.expected = valueOf(claim.expected);
    if (claim.label.empty()) {
      claim.label = labelOf(terms_, claim.actual);
    } else if (claim.loop) {
      std::string indices;
      for (auto id = claim.loop; id; id = plan_.loops[*id].outer)
        indices.insert(0,
                       fmt::format("[{}]", terms_.immediate(values_.at(plan_.loops[*id].index))));
      claim.label += " in iteration " + indices;
    }
    claim.loop.reset();
    claims_.push_back(std::move(claim));
  }

  /// In each iteration of the loop and of those around it.
  void repeat(std::optional<std::uint32_t> id, const std::function<void()>& body) {
    id ? repeat(plan_.loops[*id].outer, [&] { iterate(*id, body); }) : body();
  }

  void iterate(std::uint32_t id, const std::function<void()>& body) {
    const Loop& loop = plan_.loops[id];
    const Term count = valueOf(loop.count);
    if (!terms_.isConstant(count))
      throw GaveUp(GaveUp::Reason::Limit, "a loop of the model has too many possible counts",
                   "bound the sizes that it rests on");
    if (loop.fold) values_[loop.fold->carried] = valueOf(loop.fold->first);
    for (std::int64_t index = 0; index < static_cast<std::int64_t>(terms_.immediate(count));
         ++index) {
      for (const Loop& inner : plan_.loops) {
        if (inner.outer == id && inner.fold) values_.erase(inner.fold->result);
      }
      values_[loop.index] = terms_.constant(term::kI64, index);
      body();
      if (loop.fold) values_[loop.fold->carried] = valueOf(loop.fold->next);
    }
  }

  Term ofLeaf(Term leaf) {
    const term::SymbolId id = terms_.node(leaf).c;
    const term::Symbol& symbol = terms_.symbol(id);
    if (symbol.role == term::Symbol::Role::Input && !symbol.isArray) {
      const Term value = resolve_(leaf);
      return terms_.isConstant(value) ? value : leaf;
    }
    if (symbol.role != term::Symbol::Role::Choice) return leaf;
    if (const auto maker = makers_.extract(id)) {
      if (!values_.contains(id)) {
        iterate(maker.mapped(), [] {});
        const Term result = values_.at(plan_.loops[maker.mapped()].fold->carried);
        values_[id] = result;
      }
      makers_[id] = maker.mapped();
    }
    if (!values_.contains(id)) throw Error("a claim uses a value outside the loop that makes it");
    return values_.at(id);
  }

  Term valueOf(Term root) {
    const auto [entry, isNew] = orders_.try_emplace(root);
    std::vector<Term>& order = entry->second;
    if (isNew) order = term::reachable(terms_, {&root, 1});
    budget_.burn(2 * order.size());
    absl::flat_hash_map<Term, Term> images(order.size());
    for (const Term part : order) {
      const term::Node node = terms_.node(part);
      auto operands = term::operands(node);
      for (Term& operand : operands) operand = operand == kNone ? kNone : images.at(operand);
      const Term image = node.op == Op::Input               ? ofLeaf(part)
                         : operands == term::operands(node) ? part
                         : node.op == Op::InputAt           ? terms_.inputAt(node.c, operands[0])
                                                  : terms_.make(node.op, node.type, operands[0],
                                                                operands[1], operands[2], node.aux);
      images[part] = image;
    }
    return images.at(root);
  }

  const Plan& plan_;
  term::Store& terms_ = *plan_.terms;
  const std::function<Term(Term)>& resolve_;
  const Budget& budget_;
  /// The loop of each result, unless it is running.
  absl::flat_hash_map<term::SymbolId, std::uint32_t> makers_;
  absl::flat_hash_map<term::SymbolId, Term> values_;
  absl::node_hash_map<Term, std::vector<Term>> orders_;
  std::vector<Claim> claims_;
};

}  // namespace

std::vector<Claim> unrolledClaims(const Plan& plan, const std::function<Term(Term)>& resolve,
                                  const Budget& budget) {
  return Unroller(plan, resolve, budget).run();
}

std::string labelOf(const term::Store& terms, Term term) {
  Term cell = term;
  while (terms.node(cell).op == Op::SExt || terms.node(cell).op == Op::ZExt ||
         terms.node(cell).op == Op::FToF) {
    cell = terms.node(cell).a;
  }
  return term::toString(terms, terms.node(cell).op == Op::Input ? cell : term, 80);
}

}  // namespace clprove::plan
