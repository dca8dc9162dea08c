#pragma once

#include <cstdint>
#include <vector>

#include "term/function.hpp"
#include "term/normal_form.hpp"
#include "terms.hpp"

namespace clprove::term::test {

using List = std::vector<Term>;

struct Equations : Terms {
  Budget budget;
  NormalForms forms{store, View::Real, budget};
  Term x = scalar("x", kF32);
  Term y = scalar("y", kF32);
  Term z = scalar("z", kF32);

  List inputs(Type type, std::size_t count) {
    const SymbolId symbol = array("in", type);
    List cells;
    for (std::size_t i = 0; i < count; ++i) cells.push_back(store.input(symbol, i));
    return cells;
  }
  Term loop(Op op, Term start, const List& values) {
    for (const Term value : values) start = make(op, start, value);
    return start;
  }
  /// The count is a power of two.
  template <typename Combine>
  Term tree(List values, Combine combine) {
    for (std::size_t stride = values.size() / 2; stride > 0; stride /= 2) {
      for (std::size_t i = 0; i < stride; ++i) values[i] = combine(values[i], values[i + stride]);
    }
    return values[0];
  }
  Term tree(Op op, const List& values) {
    return tree(values, [&](Term a, Term b) { return make(op, a, b); });
  }
  template <typename Function>
  List map(List values, Function function) {
    for (Term& value : values) value = function(value);
    return values;
  }
  Term call(Function function, Term a) {
    return store.make(Op::Call, store.type(a), a, kNone, kNone,
                      static_cast<std::uint8_t>(function));
  }
  Term isBelow(std::size_t i, Term n) {
    return make(Op::Slt, integer(static_cast<std::int64_t>(i)), n);
  }
};

}  // namespace clprove::term::test
