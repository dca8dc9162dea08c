#pragma once

#include <set>
#include <vector>

#include "solver/core/question.hpp"
#include "solver/smt/theory.hpp"
#include "term/assignment.hpp"
#include "term/term_map.hpp"

namespace clprove::solver::smt {

/// Adds a question to a formula, and reads the formula's models back.
class Encoder {
 public:
  Encoder(const term::Store& store, Formula& formula, const Question& question, term::View view,
          Encoding encoding);

  [[nodiscard]] term::Assignment read(const Model& model);
  /// Requires of the inputs that the model puts between two floats that they are not there.
  bool excludeGaps(const Model& model);

 private:
  using Values = term::TermMap<Value>;
  struct Leaf {
    term::Term term;
    Value index;  ///< For InputAt.
    Value value;
  };

  /// `rounding` has float operations round even in the real view.
  Expr encode(term::Term root, bool rounding);
  Values& valuesFor(term::Term term, bool rounding);
  [[nodiscard]] term::Node simplified(term::Term term) const;
  Value cell(term::Term term, const Value& index);
  Value apply(Operation operation);
  Theory& theoryOf(term::Type type);
  Value asInteger(const Value& value);
  Value asTruth(const Value& value);

  const term::Store& store_;
  Formula& formula_;
  term::View view_;
  Encoding encoding_;
  std::unique_ptr<IntegerTheory> integers_;
  std::unique_ptr<FloatTheory> floats_;
  std::set<term::SymbolId> indexed_;  ///< Symbols that some InputAt reads.
  term::TermMap<bool> floatInputs_;   ///< See Operation::isFloatInput.
  Values exact_;
  Values rounded_;
  std::vector<Leaf> leaves_;
};

}  // namespace clprove::solver::smt
