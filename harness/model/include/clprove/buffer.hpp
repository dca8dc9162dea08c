#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <vector>

#include "clprove/value.hpp"

namespace clprove {
inline namespace v1 {

/// A count or an index of any integer type, with the line that gave it.
struct Size {
  template <std::integral I>
  Size(I number, Where at = Where::here()) : value(static_cast<std::int64_t>(number)), where(at) {}
  std::int64_t value;
  Where where;
};

/// A plain number, or a value that follows the model's sizes.
struct Count {
  Count(Size number) : value(number.value), where(number.where) {}
  Count(std::integral auto number, Where at = Where::here()) : Count(Size(number, at)) {}
  template <std::integral I>
  Count(const Value<I>& number, Where at = Where::here())
      : Count(Value<std::int64_t>(number).expression(), at) {}
  Count(detail::Expression number, Where at);

  [[nodiscard]] detail::Expression expression() const;

  std::int64_t value = 0;
  std::optional<detail::Expression> open;  ///< In place of `value`.
  Where where;
};

/// An index that depends on data.
struct SymbolicIndex {
  template <std::integral I>
  SymbolicIndex(const Value<I>& index, Where at = Where::here()) : value(cast(index)), where(at) {}
  detail::Expression value;
  Where where;

 private:
  static detail::Expression cast(const Value<std::int64_t>& index) { return index.expression(); }
};

namespace detail {

/// Some elements of a buffer, at some moment.
struct View {
  std::uint32_t run = 0;
  std::uint32_t buffer = 0;
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  std::optional<std::uint32_t> launches;  ///< How many have run; without it, all so far.
  std::optional<Expression> openFirst;    ///< Is added to `first`.
  std::optional<Expression> openCount;    ///< In place of `count`.
};

Expression read(const View& view, Size index);
Expression read(const View& view, SymbolicIndex index);
View slice(View view, const Count& first, const Count& count);
/// Throws if the count is open.
std::uint64_t plainCount(const View& view);
View freeze(View view);

}  // namespace detail

/// A handle on global memory. A read gives the contents after the launches made so far.
template <ScalarType T>
class Buffer {
 public:
  using value_type = Value<T>;

  class Iterator {
   public:
    using value_type = Value<T>;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(const detail::View& view, std::uint64_t index) : view_(view), index_(index) {}
    Value<T> operator*() const { return Value<T>(detail::read(view_, Size(index_, Where()))); }
    Iterator& operator++() { return ++index_, *this; }
    Iterator operator++(int) { return {view_, index_++}; }
    Iterator operator+(difference_type distance) const { return {view_, index_ + distance}; }
    bool operator==(const Iterator& other) const { return index_ == other.index_; }

   private:
    detail::View view_;
    std::uint64_t index_ = 0;
  };

  explicit Buffer(const detail::View& view) : view_(view) {}

  /// The results are const so that `out[i] = x`, which could have no effect, does not compile.
  const Value<T> operator[](Size index) const { return Value<T>(detail::read(view_, index)); }
  /// Also claims that the index is in range.
  const Value<T> operator[](SymbolicIndex index) const {
    return Value<T>(detail::read(view_, index));
  }

  /// Unlike `size` and the iterators, it works where the count follows the model's sizes.
  [[nodiscard]] Value<std::int64_t> count() const {
    return view_.openCount ? Value<std::int64_t>(*view_.openCount)
                           : Value<std::int64_t>(view_.count);
  }
  [[nodiscard]] std::size_t size() const { return detail::plainCount(view_); }
  [[nodiscard]] Iterator begin() const { return {view_, 0}; }
  [[nodiscard]] Iterator end() const { return {view_, size()}; }

  /// Part of the buffer. A kernel that is given it may touch only that part.
  [[nodiscard]] Buffer slice(const Count& first, const Count& count) const {
    return Buffer(detail::slice(view_, first, count));
  }
  /// The contents as they are now, whatever is launched later.
  [[nodiscard]] Buffer snapshot() const { return Buffer(detail::freeze(view_)); }

  [[nodiscard]] const detail::View& view() const { return view_; }

 private:
  detail::View view_;
};

/// Inclusive bounds on a scalar, or on each element of a buffer.
template <ScalarType T>
struct Between {
  T low;
  T high;
};

template <ScalarType T>
Between(T, T) -> Between<T>;

namespace detail {

struct Contents {
  std::int64_t count = 0;
  std::vector<std::uint64_t> fixed;  ///< The bits of each element, or empty for any values.
  std::optional<Expression> openCount;
};

}  // namespace detail

/// What a buffer starts with: a number of elements that may hold anything, or the elements.
template <ScalarType T>
struct Contents : detail::Contents {
  template <std::integral I>
  Contents(I elements) : detail::Contents{static_cast<std::int64_t>(elements), {}, {}} {}
  template <std::integral I>
  Contents(const Value<I>& elements)
      : detail::Contents{Count(elements).value, {}, Count(elements).open} {}
  Contents(std::initializer_list<T> elements) { append(elements); }
  template <class R>
  requires std::same_as<typename R::value_type, T> Contents(const R& elements) { append(elements); }

 private:
  void append(const auto& elements) {
    for (const T element : elements) fixed.push_back(detail::bitsOf(element));
    count = static_cast<std::int64_t>(fixed.size());
  }
};

}  // namespace v1
}  // namespace clprove
