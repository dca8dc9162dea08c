#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "plan/json/archive.hpp"
#include "term/assignment.hpp"
#include "term/layout.hpp"
#include "term/store.hpp"

namespace clprove::plan {

/// The terms that a document refers to, each saved once. Symbols keep their ids, so an Assignment
/// still applies after reading; terms do not keep their indices.
class TermTable {
 public:
  /// Describes the table at `archive`, and whatever `users` describes with its help. When reading,
  /// `store` must have no symbols yet, and every term is checked to be well typed.
  static void describe(const Archive& archive, term::Store& store,
                       const std::function<void(TermTable&)>& users);

  /// A term, or null for kNone.
  void optionalTerm(const Archive& archive, term::Term& term);
  /// Reading refuses kNone.
  void term(const Archive& archive, term::Term& term);
  void terms(const Archive& archive, std::vector<term::Term>& terms);
  void symbol(const Archive& archive, term::SymbolId& symbol);

 private:
  explicit TermTable(term::Store& store) : store_(store) {}
  std::uint32_t enter(term::Term root);
  void describeSymbols(const Archive& archive);
  void describeNode(const Archive& archive, term::Term& term);

  term::Store& store_;
  std::vector<term::Term> rows_;  ///< Operands first.
  std::unordered_map<term::Term, std::uint32_t> rowOf_;
  std::size_t symbolsUsed_ = 0;
};

void describe(const Archive& archive, term::Type& type);
void describe(const Archive& archive, term::Scalar& scalar);
void describe(const Archive& archive, term::Layout& layout);
void describe(const Archive& archive, term::Assignment& assignment);

/// Fails, when reading, unless each symbol is in the store and each value is one that it may take.
void requireFits(const Archive& archive, const term::Assignment& assignment,
                 const term::Store& store);

}  // namespace clprove::plan
