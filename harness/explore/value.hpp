#pragma once

#include <cstdint>

#include "term/store.hpp"

namespace clprove::explore {

/// Concrete bits, or a term that is not a Const. `bits` is 0 for a term, so equal values compare
/// equal.
struct Value {
  std::uint64_t bits = 0;
  term::Term term = term::kNone;

  [[nodiscard]] bool isConcrete() const { return term == term::kNone; }
  friend bool operator==(const Value&, const Value&) = default;
};

inline Value valueOf(const term::Store& store, term::Term term) {
  return store.isConstant(term) ? Value{store.immediate(term)} : Value{0, term};
}

/// Memory is untyped, so the value's term may be of another type of the same width.
inline term::Term termOf(term::Store& store, Value value, term::Type type) {
  return value.isConcrete() ? store.constant(type, value.bits) : store.bitcast(value.term, type);
}

}  // namespace clprove::explore
