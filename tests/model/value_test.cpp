#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>

#include "fixture.hpp"
#include "model/recording.hpp"
#include "term/evaluate.hpp"

namespace clprove {
namespace {

template <class A, class B>
using Sum = typename decltype(std::declval<A>() + std::declval<B>())::Element;

static_assert(std::is_same_v<Sum<Value<char>, Value<char>>, int>);
static_assert(std::is_same_v<Sum<Value<int>, unsigned>, unsigned>);
static_assert(std::is_same_v<Sum<std::int64_t, Value<unsigned>>, std::int64_t>);
static_assert(std::is_same_v<Sum<Value<float>, double>, double>);
static_assert(std::is_same_v<Sum<Value<Half>, int>, Half>);
static_assert(std::is_same_v<Sum<float, Value<Half>>, float>);
static_assert(std::is_same_v<decltype(Value<short>() << 1L), Value<int>>);
static_assert(std::is_same_v<decltype(min(Value<char>(), Value<char>())), Value<char>>);
static_assert(!std::is_convertible_v<Value<int>, int>);
static_assert(!std::is_assignable_v<decltype(std::declval<Buffer<int>>()[0]), int>);

template <class T>
std::vector<T> edges() {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_floating_point_v<T>) return {0, 1, -2.5, T(0.1), 100};
  return {0, 1, 7, static_cast<T>(-3), Limits::min(), Limits::max()};
}

/// Applies one formula to symbols and to C++'s own numbers, which must agree in type and bits.
template <class A, class B>
void agree(auto formula) {
  const model::Recording recording({});
  Model model;
  const auto a = model.scalar<A>("a");
  const auto b = model.scalar<B>("b");
  const auto symbolic = formula(a, b);
  static_assert(std::is_same_v<typename decltype(symbolic)::Element, decltype(formula(A(), B()))>);
  for (const A x : edges<A>()) {
    for (const B y : edges<B>()) {
      term::Evaluator evaluate(recording.terms(), [&](term::SymbolId symbol, std::uint64_t) {
        return symbol == recording.terms().node(a.expression().term).c ? detail::bitsOf(x)
                                                                       : detail::bitsOf(y);
      });
      CHECK(evaluate(symbolic.expression().term) == detail::bitsOf(formula(x, y)));
    }
  }
}

// Mixing signs is the subject here.
#pragma GCC diagnostic ignored "-Wsign-compare"

template <class A, class B>
void agreeOnArithmetic() {
  agree<A, B>([](auto a, auto b) { return a + b; });
  agree<A, B>([](auto a, auto b) { return a - b * 3; });
  agree<A, B>([](auto a, auto b) { return -a * b; });
  agree<A, B>([](auto a, auto b) { return a < b; });
  agree<A, B>([](auto a, auto b) { return a >= b; });
  agree<A, B>([](auto a, auto b) { return a == b; });               // NOLINT(*-char-misuse)
  agree<A, B>([](auto a, auto b) { return a != b && (a || !b); });  // NOLINT(*-char-misuse)
}

template <class A, class B>
void agreeOnIntegers() {
  agreeOnArithmetic<A, B>();
  agree<A, B>([](auto a, auto b) { return a / (b | 2); });
  agree<A, B>([](auto a, auto b) { return a % (b | 2); });
  agree<A, B>([](auto a, auto b) { return (a & b) ^ ~a; });
  agree<A, B>([](auto a, auto b) { return a >> (b & 7); });
  agree<A, B>([](auto a, auto b) { return a << (b & 7); });
  agree<A, B>([](auto a, auto b) { return a += b; });
}

TEST_CASE("values promote and compute as C++ does") {
  agreeOnIntegers<std::int8_t, std::uint8_t>();
  agreeOnIntegers<std::int16_t, std::uint64_t>();
  agreeOnIntegers<std::uint32_t, std::int16_t>();
  agreeOnArithmetic<float, double>();
  agreeOnArithmetic<std::uint32_t, float>();
  agreeOnArithmetic<double, std::int16_t>();
}

TEST_CASE("functions of known values are known") {
  const model::Recording recording({});
  const auto holds = [](const Condition& condition) { return static_cast<bool>(condition); };
  CHECK(holds(Value(std::numeric_limits<int>::max()) + 1 < 0));
  CHECK(holds(Value(1) << 33 == 2));
  CHECK(holds(cast<int>(Value(-2.75F)) == -2));
  CHECK(holds(cast<float>(true) == 1));
  CHECK(holds(Value(Half{0x3C00}) + 1 == 2.0F));
  CHECK(holds(bitCast<unsigned>(Value(1.0F)) == 0x3F800000));
  CHECK(holds(min(Value(-1), 1) == -1));
  CHECK(holds(min(Value(-1), 1U) == 1));
  CHECK(holds(max(Value(NAN), 2.0F) == 2));
  CHECK(holds(select(Value(3) > 2, 10, 0.5) == 10));
  CHECK(holds(abs(Value<char>(-128)) == 128));
  CHECK(holds(floor(Value(-1.5)) + ceil(Value(0.5)) + sqrt(Value(9.0)) == 2));
  CHECK_FALSE(holds(implies(true, false)));
}

TEST_CASE("buffers work with the standard algorithms") {
  const model::Recording recording({});
  Model model;
  const auto in = model.input<int>("in", {1, 2, 3, 4});
  CHECK(static_cast<bool>(std::accumulate(in.begin(), in.end(), Value(0)) == 10));
  CHECK(static_cast<bool>(std::inner_product(in.begin(), in.end(), in.begin(), Value(0)) == 30));
  CHECK(static_cast<bool>(sum(in.slice(1, 2)) == 5));
  CHECK(static_cast<bool>(sum(in.slice(4, 0)) == 0));
  CHECK(static_cast<bool>(countIf(in, [](auto value) { return value > 1; }) == 3));
}

}  // namespace
}  // namespace clprove
