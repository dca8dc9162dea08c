#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "term/store.hpp"

namespace clprove::term {

/// Every term that the roots rest on, themselves included, operands first.
std::vector<Term> reachable(const Store& store, std::span<const Term> roots);

/// Rebuilds terms with some leaves replaced, remembering what it has done.
class Substitution {
 public:
  /// `replace` is given each Input, and each InputAt with its index already rebuilt, and returns
  /// it or another term of its type. Terms with none of the `flags` are left unvisited.
  Substitution(Store& store, std::uint8_t flags, std::function<Term(Term leaf)> replace);
  ~Substitution();
  Term operator()(Term term);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Rebuilds a term from the top down to wherever `replace` gives a term in place of the one that it
/// is shown. It gives kNone to go on.
Term rebuild(Store& store, Term root, const std::function<Term(Term)>& replace);

/// The term in C-like notation, cut short after about `maxLength` characters.
std::string toString(const Store& store, Term term, std::size_t maxLength = 200);

}  // namespace clprove::term
