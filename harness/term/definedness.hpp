#pragma once

#include <memory>

#include "term/store.hpp"

namespace clprove::term {

/// Tracks uninitialised bits: exactly through copies, bitwise operators, shifts and choices, and
/// as "all of the result" through everything else.
class Definedness {
 public:
  explicit Definedness(Store& store);
  ~Definedness();
  /// The condition under which some bit of `term` is uninitialised. The condition may mention
  /// uninitialised cells as plain values.
  Term undefinedWhen(Term term);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clprove::term
