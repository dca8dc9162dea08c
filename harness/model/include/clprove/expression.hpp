#pragma once

// The untyped core under Value and Buffer. Models use only Where and the 16-bit floats from this
// file.

#include <bit>
#include <cstdint>
#include <type_traits>

namespace clprove {
inline namespace v1 {

/// A line of a model. As a default argument it is the caller's.
struct Where {
  const char* file = "";
  unsigned line = 0;
  static constexpr Where here(const char* file = __builtin_FILE(),
                              unsigned line = __builtin_LINE()) {
    return {file, line};
  }
};

/// OpenCL's 16-bit float, by its IEEE bits.
struct Half {
  std::uint16_t bits = 0;
};

/// CUDA's `__nv_bfloat16`, by its bits.
struct BFloat16 {
  std::uint16_t bits = 0;
};

template <class T>
concept NarrowFloat = std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>;

template <class T>
concept ScalarType = (std::is_arithmetic_v<T> && sizeof(T) <= 8) || NarrowFloat<T>;

namespace detail {

struct Type {
  enum class Kind : std::uint8_t { Bool, Signed, Unsigned, Float };
  Kind kind = Kind::Bool;
  std::uint8_t bytes = 1;
  bool isBfloat = false;
  friend constexpr bool operator==(Type, Type) = default;
};

/// Plain char is signed, as in OpenCL C, whatever the host says.
template <ScalarType T>
inline constexpr Type kTypeOf{std::is_same_v<T, bool>  ? Type::Kind::Bool
                              : !std::is_integral_v<T> ? Type::Kind::Float
                              : (std::is_signed_v<T> || std::is_same_v<T, char>)
                                  ? Type::Kind::Signed
                                  : Type::Kind::Unsigned,
                              sizeof(T), std::is_same_v<T, BFloat16>};

template <ScalarType T>
constexpr std::uint64_t bitsOf(T value) {
  if constexpr (sizeof(T) == 1) return std::bit_cast<std::uint8_t>(value);
  if constexpr (sizeof(T) == 2) return std::bit_cast<std::uint16_t>(value);
  if constexpr (sizeof(T) == 4) return std::bit_cast<std::uint32_t>(value);
  if constexpr (sizeof(T) == 8) return std::bit_cast<std::uint64_t>(value);
}

/// A term of one run of a model's body. Every use checks that this run is the current one.
struct Expression {
  std::uint32_t run = 0;
  std::uint32_t term = 0;
  Type type;
};

enum class Unary : std::uint8_t {
  Negate,
  Complement,
  Abs,
  Sqrt,
  Floor,
  Ceil,
  Trunc,
  Round,
  Rint,
  IsNan,
  IsInfinite,
  IsFinite,
  SignBit,
};
enum class Binary : std::uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  Min,
  Max,
  Equal,
  Less,
  LessOrEqual,
};

Expression constant(Type type, std::uint64_t bits);
Expression convert(Expression value, Type to);
Expression reinterpret(Expression value, Type to);
Expression apply(Unary op, Expression value);
/// The operands have one type.
Expression apply(Binary op, Expression left, Expression right);
/// The OpenCL function of that name, on floats of one type. `second` may be null.
Expression call(const char* name, Expression first, const Expression* second = nullptr);
Expression multiplyAdd(Expression a, Expression b, Expression c);
Expression choose(Expression condition, Expression ifTrue, Expression ifFalse);
/// Throws unless the condition is a constant.
bool decide(Expression condition);

/// The type of `A() + B()`. A 16-bit float ranks above the integers and below float, where the two
/// kinds of them meet.
template <ScalarType A, ScalarType B>
constexpr auto promote() {
  if constexpr (NarrowFloat<A> && NarrowFloat<B>) {
    return std::conditional_t<std::is_same_v<A, B>, A, float>();
  } else if constexpr (NarrowFloat<A>) {
    return std::conditional_t<std::is_floating_point_v<B>, B, A>();
  } else if constexpr (NarrowFloat<B>) {
    return promote<B, A>();
  } else {
    return decltype(A() + B())();
  }
}

}  // namespace detail
}  // namespace v1
}  // namespace clprove
