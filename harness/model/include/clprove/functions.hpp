#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include "clprove/buffer.hpp"
#include "clprove/math.hpp"
#include "clprove/value.hpp"

namespace clprove {
inline namespace v1 {

/// Converts as static_cast does.
template <ScalarType T, Operand A>
Value<T> cast(const A& a) {
  return a;
}

/// The same bits as another type, like OpenCL's as_type.
template <ScalarType T, class U>
requires(sizeof(T) == sizeof(U) && !std::same_as<T, bool> &&
         !std::same_as<U, bool>) Value<T> bitCast(const Value<U>& a) {
  return Value<T>(detail::reinterpret(a.expression(), detail::kTypeOf<T>));
}

/// `condition ? ifTrue : ifFalse`. The condition comes first, unlike in OpenCL's select.
template <Operand A, Operand B>
Value<detail::Common<A, B>> select(const Condition& condition, const A& ifTrue, const B& ifFalse) {
  using Result = Value<detail::Common<A, B>>;
  return Result(detail::choose(condition.expression(), Result(ifTrue).expression(),
                               Result(ifFalse).expression()));
}

inline Condition implies(const Condition& premise, const Condition& conclusion) {
  return !premise || conclusion;
}

/// On floats, min and max are fmin and fmax.
template <class A, class B>
requires Operands<A, B> Value<detail::Common<A, B>> min(const A& a, const B& b) {
  return detail::applyAs<detail::Common<A, B>>(detail::Binary::Min, a, b);
}

template <class A, class B>
requires Operands<A, B> Value<detail::Common<A, B>> max(const A& a, const B& b) {
  return detail::applyAs<detail::Common<A, B>>(detail::Binary::Max, a, b);
}

template <class T>
Value<detail::Promoted<T>> abs(const Value<T>& a) {
  return detail::applyAs(detail::Unary::Abs, +a);
}

namespace detail {

/// A loop whose body runs once, for an index that stands for each from 0 up to the count.
class Loop {
 public:
  explicit Loop(const Count& count);
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop();

  [[nodiscard]] Expression index() const;
  /// Gives the value that an iteration starts with.
  [[nodiscard]] Expression carry(Expression first) const;
  /// Gives the value that the loop ends with.
  [[nodiscard]] Expression pass(Expression next) const;

 private:
  std::uint32_t id_;
};

}  // namespace detail

/// `value = step(value, i)` for each i below the count, starting with `first`. `step` runs once.
template <std::integral I, Operand A, class F>
Value<detail::Element<A>> fold(const Value<I>& count, const A& first, F step,
                               Where where = Where::here()) {
  using Result = Value<detail::Element<A>>;
  const detail::Loop loop({count, where});
  const Result next = step(Result(loop.carry(Result(first).expression())), Value<I>(loop.index()));
  return Result(loop.pass(next.expression()));
}

/// A Buffer, or any container of Values.
template <class R>
concept Values = Symbolic<typename R::value_type>;

/// The sum from left to right, in the elements' own type.
template <Values R>
auto sum(const R& values) {
  auto next = values.begin();
  Value total = next == values.end() ? typename R::value_type() : *next++;
  while (next != values.end()) total += *next++;
  return total;
}

/// term(0) + ... + term(count - 1).
template <std::integral I, std::invocable<I> F>
auto sum(I count, F term) {
  Value total = count > 0 ? term(I{0}) : std::invoke_result_t<F, I>();
  for (I i = 1; i < count; ++i) total += term(i);
  return total;
}

/// Likewise for a count that follows the model's sizes. `term` runs once.
template <std::integral I, std::invocable<Value<I>> F>
auto sum(const Value<I>& count, F term, Where where = Where::here()) {
  return fold(
      count, detail::Element<std::invoke_result_t<F, Value<I>>>(),
      [&](const auto& total, const Value<I>& i) { return total + term(i); }, where);
}

template <class T>
Value<T> sum(const Buffer<T>& buffer, Where where = Where::here()) {
  if (!buffer.view().openCount)
    return sum(buffer.size(), [&](std::size_t i) -> Value<T> { return buffer[Size(i, Where())]; });
  return sum(
      buffer.count(), [&](const Value<std::int64_t>& i) { return buffer[SymbolicIndex(i, where)]; },
      where);
}

/// How many of the values meet the predicate.
template <Values R, std::invocable<typename R::value_type> F>
Value<unsigned> countIf(const R& values, F predicate) {
  if constexpr (requires { values.view().openCount; }) {
    if (values.view().openCount)
      return sum(values.count(), [&](const Value<std::int64_t>& i) {
        return Value<unsigned>(Condition(predicate(values[i])));
      });
  }
  Value<unsigned> count;
  for (const auto& value : values) count += Condition(predicate(value));
  return count;
}

}  // namespace v1
}  // namespace clprove
