#include "solver/tactics/algebra/sweeping.hpp"

#include <map>

#include "solver/core/logic.hpp"
#include "term/term_map.hpp"

namespace clprove::solver {

using term::kNone;
using term::Term;

std::vector<Term> mergeEqualTerms(term::Store& store, std::span<const Term> conditions,
                                  const Sampling& sampling,
                                  const std::function<bool(Term, Term)>& areEqual) {
  // A success earns a part of another failure.
  constexpr int kFailureCost = 4;
  int credit = 8 * kFailureCost;
  term::TermMap<Term> images;
  std::map<std::pair<std::uint64_t, std::uint8_t>, Term> representatives;
  for (const auto& [term, signature] : signaturesOf(store, conditions, sampling)) {
    std::array<Term, 3> operands = term::operands(store.node(term));
    for (Term& operand : operands) operand = images.get(operand);
    const Term image = images[term] = withOperands(store, term, operands);
    if (signature == 0 || credit <= 0) continue;
    Term& representative = representatives[{signature, store.type(term).code()}];
    if (representative == image) continue;
    if (representative != kNone && areEqual(representative, image)) {
      images[term] = representative;
      ++credit;
    } else {
      credit -= representative == kNone ? 0 : kFailureCost;
      representative = image;
    }
  }
  std::vector<Term> merged;
  merged.reserve(conditions.size());
  for (const Term condition : conditions) merged.push_back(images.get(condition));
  return merged;
}

}  // namespace clprove::solver
