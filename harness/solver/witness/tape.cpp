#include "solver/witness/tape.hpp"

#include "term/term_map.hpp"
#include "term/traverse.hpp"

namespace clprove::solver {

using term::Op;
using term::Term;

Tape::Tape(const term::Store& store, std::span<const Term> roots)
    : terms_(term::reachable(store, roots)), values_(terms_.size() + 1) {
  term::TermMap<std::uint32_t> places;
  std::uint32_t next = 1;
  for (const Term term : terms_) {
    Step step{store.node(term), {}, places[term] = next++};
    term::Node& node = step.node;
    if (node.op == Op::Const) {
      values_[step.place] = store.immediate(term);
      continue;
    }
    if (node.op == Op::Input) {
      node.a = static_cast<std::uint32_t>(store.immediate(term));
    } else {
      step.operandType = store.type(node.a);
      node.a = places.get(node.a);
      node.b = places.get(node.b);
      if (node.op != Op::InputAt) node.c = places.get(node.c);
    }
    steps_.push_back(step);
  }
  for (const Term root : roots) roots_.push_back(places.get(root));
}

void Tape::run(const term::CellReader& read) {
  for (const auto& [node, operandType, place] : steps_) {
    switch (node.op) {
      case Op::Input: values_[place] = read(node.c, node.a | std::uint64_t{node.b} << 32); break;
      case Op::InputAt: values_[place] = read(node.c, values_[node.a]); break;
      case Op::Ite: values_[place] = values_[values_[node.a] != 0 ? node.b : node.c]; break;
      default:
        values_[place] = term::evaluateOp(node.op, node.type, operandType, node.aux,
                                          values_[node.a], values_[node.b], values_[node.c]);
    }
  }
}

}  // namespace clprove::solver
