#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "term/float_bits.hpp"
#include "term/store.hpp"

namespace clprove::term::test {

/// A store with shorthands for writing terms.
struct Terms {
  Store store;

  SymbolId array(const std::string& name, Type type, std::optional<Symbol::Range> range = {},
                 Symbol::Role role = Symbol::Role::Input) {
    return store.addSymbol({name, {type, true}, role, true, range});
  }
  Term scalar(const std::string& name, Type type, std::optional<Symbol::Range> range = {},
              Symbol::Role role = Symbol::Role::Input) {
    return store.input(store.addSymbol({name, {type, true}, role, false, range}));
  }
  Term integer(std::int64_t value, Type type = kI32) { return store.constant(type, value); }
  Term real(double value, Type type = kF32) {
    return store.constant(type, fromDouble(type, value));
  }

  [[nodiscard]] Type resultType(Op op, Term a, Term b) const {
    if (op == Op::Ite) return store.type(b);
    if (op == Op::Concat) return Type::integer(store.type(a).bits() + store.type(b).bits());
    const bool isPredicate =
        (op >= Op::Eq && op <= Op::SMulOverflows) || (op >= Op::FEq && op <= Op::FIsNan);
    return isPredicate ? kBool : store.type(a);
  }
  Term make(Op op, Term a, Term b = kNone, Term c = kNone) {
    return store.make(op, resultType(op, a, b), a, b, c);
  }
  Term raw(Op op, Term a, Term b = kNone, Term c = kNone) {
    return store.verbatim(op, resultType(op, a, b), a, b, c);
  }
  Term cast(Op op, Type to, Term a, std::uint8_t aux = 0) {
    return store.verbatim(op, to, a, kNone, kNone, aux);
  }
};

}  // namespace clprove::term::test
