#include "solver/core/question.hpp"

#include <algorithm>

#include "solver/core/logic.hpp"
#include "solver/witness/tape.hpp"
#include "term/float_bits.hpp"

namespace clprove::solver {

using term::Term;
using term::View;

bool holds(const term::Store& store, const Question& question, View view,
           const term::Assignment& assignment) {
  bool isAdmissible = true;
  const auto read = [&](term::SymbolId symbol, std::uint64_t index) {
    const std::uint64_t bits = assignment.get(store, symbol, index);
    const term::Type type = store.symbol(symbol).scalar.type;
    isAdmissible &= isInRange(store.symbol(symbol), bits) &&
                    (view == View::Ieee || !type.isFloat() || term::isFinite(type, bits));
    return bits;
  };
  term::Evaluator rounded(store, read);
  term::ExactEvaluator exact(store, read);
  const auto isTrue = [&](Term condition, View in) {
    if (in == View::Ieee || !store.has(condition, term::kHasFloat)) return rounded(condition) != 0;
    return exact.integer(condition) == std::uint64_t{1};
  };
  const std::vector<Term> assumptions = conjuncts(store, question.given);
  return std::all_of(assumptions.begin(), assumptions.end(),
                     [&](Term one) { return isTrue(one, viewOfAssumption(store, one, view)); }) &&
         isTrue(question.condition, view) && isAdmissible;
}

term::Assignment cellsRead(const term::Store& store, const Question& question,
                           const term::CellReader& read) {
  term::Assignment listed;
  Tape(store, question.roots()).run([&](term::SymbolId symbol, std::uint64_t index) {
    return listed.cells[{symbol, index}] = read(symbol, index);
  });
  return listed;
}

term::Assignment cellsRead(const term::Store& store, const Question& question,
                           const term::Assignment& assignment) {
  return cellsRead(store, question, [&](term::SymbolId symbol, std::uint64_t index) {
    return assignment.get(store, symbol, index);
  });
}

}  // namespace clprove::solver
