#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "clprove/buffer.hpp"
#include "clprove/value.hpp"

namespace clprove {
inline namespace v1 {

/// A size or an offset in one to three dimensions: `n`, `{n}`, `{width, height}`.
struct Range {
  Range(std::integral auto x, Where at = Where::here()) : sizes{Size(x).value}, where(at) {}
  template <std::integral I>
  Range(const Value<I>& x, Where at = Where::here()) : where(at) {
    set({x});
  }
  Range(const Count& x, const Count& y) : where(x.where) { set({x, y}); }
  Range(const Count& x, const Count& y, const Count& z) : where(x.where) { set({x, y, z}); }

  /// Throws if it is open.
  [[nodiscard]] const std::vector<std::int64_t>& plain() const;

  std::vector<std::int64_t> sizes;
  std::vector<detail::Expression> open;  ///< In place of those, if one follows the model's sizes.
  Where where;

 private:
  void set(std::initializer_list<Count> sides);
};

/// In place of a local size: the proof covers every size that a runtime may choose.
inline constexpr struct AnyLocalSize {
} anyLocalSize;

namespace detail {

struct Argument {
  enum class Kind : std::uint8_t { Values, Buffer, Local, Null };
  struct Field {
    Expression value;
    bool isLiteral = false;  ///< A plain number, which may take the parameter's type if it fits.
  };

  template <Operand A>
  Argument(const A& value)
      : kind(Kind::Values), fields{{Value(value).expression(), !Symbolic<A>}} {}
  template <class T>
  Argument(const Buffer<T>& buffer)
      : kind(Kind::Buffer), element(kTypeOf<T>), view(buffer.view()) {}
  Argument(std::nullptr_t) : kind(Kind::Null) {}
  explicit Argument(std::vector<Field> values) : kind(Kind::Values), fields(std::move(values)) {}
  Argument(Type type, Size count) : kind(Kind::Local), element(type), localCount(count.value) {}

  Kind kind;
  std::vector<Field> fields;
  Type element;
  View view;
  std::int64_t localCount = 0;
};

struct KernelSource {
  std::string file;
  std::string name;
  std::vector<std::string> options;
};

struct Launch {
  KernelSource kernel;
  Range global;
  std::vector<std::int64_t> local;  ///< Empty for any.
  std::vector<std::int64_t> offset;
  std::vector<Argument> arguments;
};

void launch(Launch launch);

}  // namespace detail

/// The argument for a `__local T*` parameter.
template <ScalarType T>
detail::Argument local(Size count) {
  return {detail::kTypeOf<T>, count};
}

/// The argument for a vector or struct parameter: its scalars, in order.
template <Operand... A>
detail::Argument pack(const A&... fields) {
  return detail::Argument({detail::Argument(fields).fields.front()...});
}

/// A kernel in a file, with its build options. The `with…` members return a changed copy.
class Kernel {
 public:
  explicit Kernel(detail::KernelSource source) : source_(std::move(source)) {}

  /// One word of the build options, such as "-cl-std=CL2.0".
  [[nodiscard]] Kernel withOption(std::string option) const;
  /// -DNAME=VALUE
  [[nodiscard]] Kernel withMacro(const std::string& name, const std::string& value) const;
  [[nodiscard]] Kernel withMacro(const std::string& name, Size value) const;
  [[nodiscard]] Kernel withOffset(const Range& offset) const;

  /// Runs the kernel after the launches made so far, as an in-order queue does.
  template <class... A>
  void launch(const Range& global, const Range& local, const A&... arguments) const {
    detail::launch({source_, global, local.plain(), offset_, {detail::Argument(arguments)...}});
  }
  template <class... A>
  void launch(const Range& global, AnyLocalSize, const A&... arguments) const {
    detail::launch({source_, global, {}, offset_, {detail::Argument(arguments)...}});
  }

 private:
  detail::KernelSource source_;
  std::vector<std::int64_t> offset_;
};

/// The number of groups of `width` that cover `count` items.
constexpr auto groupsFor(std::integral auto count, std::integral auto width) {
  return (count + width - 1) / width;
}

constexpr auto roundUp(std::integral auto count, std::integral auto width) {
  return groupsFor(count, width) * width;
}

/// These two do not wrap near the end of the count's type.
template <std::integral I>
Value<I> groupsFor(const Value<I>& count, std::integral auto width) {
  return (Value<std::int64_t>(count) + (std::int64_t{1} * width - 1)) / width;
}

template <std::integral I>
Value<std::int64_t> roundUp(const Value<I>& count, std::integral auto width) {
  return groupsFor(Value<std::int64_t>(count), width) * width;
}

}  // namespace v1
}  // namespace clprove
