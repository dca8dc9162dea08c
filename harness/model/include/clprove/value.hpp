#pragma once

#include <concepts>
#include <type_traits>

#include "clprove/expression.hpp"

namespace clprove {
inline namespace v1 {

/// A scalar that stands for every value it may take. It converts and computes as T does in C++,
/// except that signed integers wrap and shift counts are masked, as in OpenCL C.
template <ScalarType T>
class Value {
 public:
  using Element = T;

  Value() : Value(T()) {}
  template <ScalarType U>
  Value(U number) : Value(detail::constant(detail::kTypeOf<U>, detail::bitsOf(number))) {}
  template <class U>
  Value(const Value<U>& other) : Value(other.expression()) {}
  explicit Value(detail::Expression expression)
      : expression_(detail::convert(expression, detail::kTypeOf<T>)) {}

  /// A model cannot branch on what is not known: that is an error, and `select` is the way.
  explicit operator bool() const { return detail::decide(Value<bool>(*this).expression()); }

  [[nodiscard]] detail::Expression expression() const { return expression_; }

 private:
  detail::Expression expression_;
};

template <ScalarType T>
Value(T) -> Value<T>;

using Condition = Value<bool>;

/// The result of `==`: a Condition that remembers its sides, so that a failed claim can show the
/// expected and the actual value, and a device's floats can be compared within rounding.
class Equality : public Condition {
 public:
  Equality(detail::Expression a, detail::Expression b)
      : Condition(detail::apply(detail::Binary::Equal, a, b)), left(a), right(b) {}
  detail::Expression left;
  detail::Expression right;
};

template <class T>
concept Symbolic = std::derived_from<T, Value<typename T::Element>>;

template <class T>
concept Operand = Symbolic<T> || ScalarType<T>;

/// Two operands, of which at least one is a Value.
template <class A, class B>
concept Operands = Operand<A> && Operand<B> &&(Symbolic<A> || Symbolic<B>);

namespace detail {

template <class T>
struct ElementOf {
  using Is = T;
};
template <Symbolic T>
struct ElementOf<T> {
  using Is = typename T::Element;
};
template <class T>
using Element = typename ElementOf<T>::Is;

template <class A, class B = A>
using Promoted = decltype(promote<Element<A>, Element<B>>());

/// The type of `c ? A() : B()`, which does not promote operands of one type.
template <class A, class B>
using Common =
    std::conditional_t<std::is_same_v<Element<A>, Element<B>>, Element<A>, Promoted<A, B>>;

template <class A, class B = A>
concept Integers = std::integral<Promoted<A, B>>;

template <class T, class Result = T>
Value<Result> applyAs(Binary op, const Value<T>& a, const Value<T>& b) {
  return Value<Result>(apply(op, a.expression(), b.expression()));
}

template <class A, class B>
Condition order(Binary op, const A& a, const B& b) {
  static_assert(!std::same_as<Element<A>, bool> && !std::same_as<Element<B>, bool>,
                "conditions have no order: write 'a < b && b < c' for 'a < b < c'");
  return applyAs<Promoted<A, B>, bool>(op, a, b);
}

template <class T>
Value<T> applyAs(Unary op, const Value<T>& a) {
  return Value<T>(apply(op, a.expression()));
}

}  // namespace detail

#define CLPROVE_OPERATOR(symbol, op, Result, allowed)                                        \
  template <class A, class B>                                                                \
  requires Operands<A, B> &&(allowed)Value<Result> operator symbol(const A& a, const B& b) { \
    return detail::applyAs<Result>(detail::Binary::op, a, b);                                \
  }                                                                                          \
  template <class A, Operand B>                                                              \
  Value<A>& operator symbol##=(Value<A>& a, const B& b) {                                    \
    return a = a symbol b;                                                                   \
  }
#define CLPROVE_BOTH detail::Promoted<A, B>
CLPROVE_OPERATOR(+, Add, CLPROVE_BOTH, true)
CLPROVE_OPERATOR(-, Subtract, CLPROVE_BOTH, true)
CLPROVE_OPERATOR(*, Multiply, CLPROVE_BOTH, true)
CLPROVE_OPERATOR(/, Divide, CLPROVE_BOTH, true)
CLPROVE_OPERATOR(%, Remainder, CLPROVE_BOTH, (detail::Integers<A, B>))
CLPROVE_OPERATOR(&, And, CLPROVE_BOTH, (detail::Integers<A, B>))
CLPROVE_OPERATOR(|, Or, CLPROVE_BOTH, (detail::Integers<A, B>))
CLPROVE_OPERATOR(^, Xor, CLPROVE_BOTH, (detail::Integers<A, B>))
CLPROVE_OPERATOR(<<, ShiftLeft, detail::Promoted<A>, (detail::Integers<A, B>))
CLPROVE_OPERATOR(>>, ShiftRight, detail::Promoted<A>, (detail::Integers<A, B>))
#undef CLPROVE_BOTH
#undef CLPROVE_OPERATOR

template <class T>
Value<detail::Promoted<T>> operator+(const Value<T>& a) {
  return a;
}

template <class T>
Value<detail::Promoted<T>> operator-(const Value<T>& a) {
  return detail::applyAs(detail::Unary::Negate, +a);
}

template <std::integral T>
Value<detail::Promoted<T>> operator~(const Value<T>& a) {
  return detail::applyAs(detail::Unary::Complement, +a);
}

template <class T>
Condition operator!(const Value<T>& a) {
  return detail::applyAs<bool>(detail::Unary::Complement, a);
}

/// Both sides of `&&` and `||` are evaluated.
template <class A, class B>
requires Operands<A, B> Condition operator&&(const A& a, const B& b) {
  return detail::applyAs<bool>(detail::Binary::And, a, b);
}

template <class A, class B>
requires Operands<A, B> Condition operator||(const A& a, const B& b) {
  return detail::applyAs<bool>(detail::Binary::Or, a, b);
}

template <class A, class B>
requires Operands<A, B> Equality operator==(const A& a, const B& b) {
  using Side = Value<detail::Common<A, B>>;
  return {Side(a).expression(), Side(b).expression()};
}

template <class A, class B>
requires Operands<A, B> Condition operator!=(const A& a, const B& b) { return !(a == b); }

template <class A, class B>
requires Operands<A, B> Condition operator<(const A& a, const B& b) {
  return detail::order(detail::Binary::Less, a, b);
}

template <class A, class B>
requires Operands<A, B> Condition operator<=(const A& a, const B& b) {
  return detail::order(detail::Binary::LessOrEqual, a, b);
}

template <class A, class B>
requires Operands<A, B> Condition operator>(const A& a, const B& b) { return b < a; }

template <class A, class B>
requires Operands<A, B> Condition operator>=(const A& a, const B& b) { return b <= a; }

}  // namespace v1
}  // namespace clprove
