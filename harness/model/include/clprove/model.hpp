#pragma once

// A model is a sequential program over symbolic values: it makes buffers, launches kernels,
// computes the answer in plain loops and states what must hold.
//
//   CLPROVE_MODEL(twice) {
//     const int n = model.sweep("n", {1, 7, 64});
//     const auto in = model.input<int>("in", n);
//     const auto out = model.output<int>("out", n);
//     model.kernel("twice.cl").launch({n}, anyLocalSize, in, out);
//     for (int i = 0; i < n; ++i) model.ensure(out[i] == 2 * in[i]);
//   }

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "clprove/buffer.hpp"
#include "clprove/functions.hpp"
#include "clprove/kernel.hpp"
#include "clprove/value.hpp"

namespace clprove {
inline namespace v1 {

class Model;

namespace detail {

enum class Access : std::uint8_t { Input, Output, InOut };
using Bounds = std::optional<std::array<std::uint64_t, 2>>;

template <class T>
Bounds boundsOf(const std::optional<Between<T>>& between) {
  if (!between) return std::nullopt;
  return std::array{bitsOf(between->low), bitsOf(between->high)};
}

Expression declareScalar(const std::string& name, Type type, const Bounds& bounds, Where where);
View declareBuffer(const std::string& name, Type type, Access access, const Contents& contents,
                   const Bounds& bounds, Where where);

/// Which of the options this run takes. Each reads "name=value", or several joined by commas.
std::size_t pick(const std::vector<std::string>& options, Where where);

template <class T>
std::string setting(const std::string& name, const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return name + "=" + std::to_string(value);
  } else {
    return name + "=" + value;
  }
}

struct Registration {
  Registration(const char* name, const char* finding, void (*body)(Model&), Where where) noexcept;
};

}  // namespace detail

/// What a model's body works through. The body runs afresh for each point of its sweeps, and must
/// do the same each time that it is given the same point.
class Model {
 public:
  /// Gives each of the numbers or strings in turn. Several sweeps give every combination.
  template <class T>
  T sweep(const std::string& name, const std::vector<T>& values, Where where = Where::here()) {
    std::vector<std::string> options;
    options.reserve(values.size());
    for (const T& value : values) options.push_back(detail::setting(name, value));
    return values[detail::pick(options, where)];
  }
  template <class T>
  T sweep(const std::string& name, std::initializer_list<T> values, Where where = Where::here()) {
    return sweep(name, std::vector<T>(values), where);
  }

  /// False, and then true. Only the points at which it is true have `name=value` in their names.
  bool sweepAlso(const std::string& name, const std::string& value, Where where = Where::here()) {
    return detail::pick({"", detail::setting(name, value)}, where) == 1;
  }

  /// Gives only the listed combinations: `sweepTogether({"n", "width"}, {{1, 1}, {100, 12}})`.
  template <std::size_t N>
  std::array<int, N> sweepTogether(const char* const (&names)[N],
                                   std::type_identity_t<std::vector<std::array<int, N>>> rows,
                                   Where where = Where::here()) {
    std::vector<std::string> options(rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t i = 0; i < N; ++i) {
        options[row] += (i > 0 ? "," : "") + detail::setting(names[i], rows[row][i]);
      }
    }
    return rows[detail::pick(options, where)];
  }

  /// Any value of its type, or any within the bounds.
  template <ScalarType T>
  Value<T> scalar(const std::string& name, std::optional<Between<T>> bounds = {},
                  Where where = Where::here()) {
    return Value<T>(
        detail::declareScalar(name, detail::kTypeOf<T>, detail::boundsOf(bounds), where));
  }

  /// Stands for each size within the bounds, in counts, in launches and in `sum` and `forEach`.
  template <std::integral T>
  Value<T> size(const std::string& name, Between<T> bounds, Where where = Where::here()) {
    return scalar<T>(name, bounds, where);
  }

  /// A buffer that the kernels must leave as it is.
  template <ScalarType T>
  Buffer<T> input(const std::string& name, const Contents<T>& contents,
                  std::optional<Between<T>> bounds = {}, Where where = Where::here()) {
    return Buffer<T>(detail::declareBuffer(name, detail::kTypeOf<T>, detail::Access::Input,
                                           contents, detail::boundsOf(bounds), where));
  }

  /// A buffer that the kernels may read and change.
  template <ScalarType T>
  Buffer<T> inout(const std::string& name, const Contents<T>& contents,
                  std::optional<Between<T>> bounds = {}, Where where = Where::here()) {
    return Buffer<T>(detail::declareBuffer(name, detail::kTypeOf<T>, detail::Access::InOut,
                                           contents, detail::boundsOf(bounds), where));
  }

  /// An uninitialised buffer, all of which must be written by the end of the last launch.
  template <ScalarType T>
  Buffer<T> output(const std::string& name, const Count& count) {
    return Buffer<T>(detail::declareBuffer(name, detail::kTypeOf<T>, detail::Access::Output,
                                           {count.value, {}, count.open}, {}, count.where));
  }

  /// `file` is looked for in the kernel folders. The name is needed if it has several kernels,
  /// and may be that of an instance of a CUDA template, such as "ns::scale<64, float>".
  Kernel kernel(std::string file, std::string name = {});

  /// Restricts the inputs. The verdict lists `text`, or else the condition.
  void assume(const Condition& condition, const std::string& text = {},
              Where where = Where::here());

  /// Claims that the condition holds for every input and every schedule.
  void ensure(const Condition& condition, const std::string& label = {},
              Where where = Where::here());
  void ensure(const Equality& equality, const std::string& label = {}, Where where = Where::here());

  /// Makes the claims of `body(i)` for each i below the count. `body` runs once.
  template <Operand N, class F>
  requires std::integral<detail::Element<N>>
  void forEach(const N& count, F body, Where where = Where::here()) {
    const detail::Loop loop({count, where});
    body(Value<detail::Element<N>>(loop.index()));
  }

  struct Tolerance {
    double rtol = 0;
    double atol = 0;
  };
  /// Claims that on every conforming device `|actual - exact| <= atol + rtol * |exact|`, where
  /// `exact` is computed over the reals. The floats that `actual` is made from need bounds.
  template <class T, Operand E>
  requires(!std::integral<T>) void ensureClose(const Value<T>& actual, const E& exact,
                                               Tolerance tolerance, const std::string& label = {},
                                               Where where = Where::here()) {
    claimClose(actual.expression(), Value<T>(Value<detail::Element<E>>(exact)).expression(),
               tolerance, label, where);
  }

  /// Checks this point as --audit does: Z3 proves each claim without the normal form.
  void audit();
  /// Checks this point as `--schedules all` does: every interleaving, with no reduction.
  void exploreAllSchedules();

 private:
  static void claimClose(detail::Expression actual, detail::Expression exact, Tolerance tolerance,
                         const std::string& label, Where where);
};

/// first, first + 1, ..., last, and then the others.
std::vector<int> allFrom(int first, int last, std::initializer_list<int> others = {});
/// 1, 2, 4, ... as far as `last`.
std::vector<int> powersOfTwoUpTo(int last);

}  // namespace v1
}  // namespace clprove

/// Defines a model. The body that follows has the parameter `Model& model`, and sees this header's
/// names unqualified.
#define CLPROVE_MODEL(name) CLPROVE_FAULTY_MODEL(name, nullptr)

/// Defines a model that must get a finding of the given kind, such as "data-race". It runs only
/// when it is named, or under --faulty.
#define CLPROVE_FAULTY_MODEL(name, finding)                                   \
  namespace {                                                                 \
  namespace clprove_model_##name {                                            \
    using namespace ::clprove::v1;                                            \
    void body(Model& model);                                                  \
    const ::clprove::detail::Registration registration(#name, finding, body,  \
                                                       {__FILE__, __LINE__}); \
  }                                                                           \
  }                                                                           \
  void clprove_model_##name::body([[maybe_unused]] Model& model)
