#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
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
  std::vector<Argument> pointers;  ///< Those among the members of a struct, in order.
};

struct KernelSource {
  std::string file;
  std::string name;
  std::vector<std::string> options;
};

/// What a CUDA kernel is given beside its parameters.
struct CudaSetup {
  std::optional<std::int64_t> sharedBytes;
  std::vector<std::pair<std::string, Argument>> variables;
};

struct Launch {
  KernelSource kernel;
  Range global;
  std::vector<std::int64_t> local;  ///< Empty for any.
  std::vector<std::int64_t> offset;
  std::vector<Argument> arguments;
  CudaSetup cuda;
  bool countsGroups = false;  ///< `global` is a grid.
};

void launch(Launch launch);
Argument packOf(const std::vector<Argument>& members);

}  // namespace detail

/// The argument for a `__local T*` parameter.
template <ScalarType T>
detail::Argument local(Size count) {
  return {detail::kTypeOf<T>, count};
}

/// The argument for a vector or struct parameter: its scalars, in order. In CUDA, a pointer among
/// them takes a buffer or nullptr.
template <class... A>
detail::Argument pack(const A&... members) {
  return detail::packOf({detail::Argument(members)...});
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
  /// The dynamic shared memory of each CUDA block.
  [[nodiscard]] Kernel withSharedBytes(Size bytes) const;
  /// The buffer stands for a `__device__` or `__constant__` variable, in each launch.
  template <class T>
  [[nodiscard]] Kernel withVariable(std::string name, const Buffer<T>& buffer) const {
    Kernel changed = *this;
    changed.cuda_.variables.emplace_back(std::move(name), buffer);
    return changed;
  }

  /// Runs the kernel after the launches made so far, as an in-order queue does.
  template <class... A>
  void launch(const Range& global, const Range& local, const A&... arguments) const {
    detail::launch(
        {source_, global, local.plain(), offset_, {detail::Argument(arguments)...}, cuda_});
  }
  template <class... A>
  void launch(const Range& global, AnyLocalSize, const A&... arguments) const {
    detail::launch({source_, global, {}, offset_, {detail::Argument(arguments)...}, cuda_});
  }
  /// As `<<<grid, block>>>` does: `grid` counts blocks, and a side that is left out is 1.
  template <class... A>
  void launchGrid(const Range& grid, const Range& block, const A&... arguments) const {
    detail::launch(
        {source_, grid, block.plain(), offset_, {detail::Argument(arguments)...}, cuda_, true});
  }

 private:
  detail::KernelSource source_;
  detail::CudaSetup cuda_;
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
