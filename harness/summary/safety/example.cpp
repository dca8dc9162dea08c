#include "summary/safety/example.hpp"

#include <set>

#include "arith/small_solution.hpp"

namespace clprove::summary {

std::optional<Example> exampleOf(Knowledge& knowledge, const std::vector<Formula>& formulas,
                                 const std::optional<std::array<Polynomial, 6>>& otherIds,
                                 std::span<const std::pair<term::SymbolId, Polynomial>> cells) {
  arith::Algebra& algebra = knowledge.algebra;
  std::set<Atom> variables;
  for (const Formula formula : formulas) {
    for (const Atom atom : algebra.atomsOf(formula)) {
      if (algebra.atom(atom).kind == arith::AtomNode::Kind::Call &&
          algebra.atom(atom).operands.empty())
        variables.insert(atom);
    }
  }
  std::vector<Atom> sizes;
  std::vector<Atom> iterations;
  for (const Atom atom : variables) {
    const Origin* origin = knowledge.read.originOf(atom);
    if (knowledge.isOfScalars(Polynomial::of(atom)) ||
        (origin != nullptr && origin->kind == Origin::Kind::Size))
      sizes.push_back(atom);
    if (origin != nullptr && origin->kind == Origin::Kind::Iteration) iterations.push_back(atom);
  }
  std::optional<arith::Valuation> values =
      arith::smallSolution(algebra, knowledge.prover(), formulas, sizes, iterations);
  if (!values) return std::nullopt;

  Example example{knowledge.setting.pins};
  const term::Store& terms = knowledge.setting.terms;
  for (const Atom atom : values->atoms()) {
    const Translator::Meaning* meaning = knowledge.read.meaningOf(atom);
    if (meaning == nullptr || !meaning->isInput) continue;
    const std::vector<Polynomial>& operands = algebra.atom(atom).operands;
    const auto index = operands.empty() ? terms.immediate(meaning->term)
                                        : static_cast<std::uint64_t>((*values)(operands[0]));
    example.inputs.cells[{terms.node(meaning->term).c, index}] =
        static_cast<std::uint64_t>((*values)(Polynomial::of(atom) * meaning->step)) &
        terms.type(meaning->term).mask();
  }
  for (const auto& [input, index] : cells) example.telling.emplace_back(input, (*values)(index));
  const IndexSpace& space = knowledge.setting.space;
  const auto valueOf = [&](Term term) {
    return static_cast<std::uint64_t>((*values)(knowledge.read.modular(term)));
  };
  plan::Extent local{};
  example.items.resize(otherIds ? 2 : 1);
  for (unsigned d = 0; d < 3; ++d) {
    local[d] = valueOf(space.local[d]);
    example.items[0][d] = valueOf(space.groupId[d]) * local[d] + valueOf(space.localId[d]);
    if (otherIds)
      example.items[1][d] = (*values)((*otherIds)[3 + d]) * local[d] + (*values)((*otherIds)[d]);
  }
  if (knowledge.setting.code.facts.dependsOnGroups) example.localSize = local;
  return example;
}

}  // namespace clprove::summary
