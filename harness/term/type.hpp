#pragma once

#include <cstdint>

namespace clprove::term {

/// An integer of 1 to 64 bits, an IEEE float of 16, 32 or 64, or a bfloat16. Signedness is in the
/// operators.
class Type {
 public:
  constexpr Type() = default;
  static constexpr Type integer(unsigned bits) { return Type(bits); }
  static constexpr Type floating(unsigned bits) { return Type(bits | kFloatFlag); }
  static constexpr Type bfloat() { return Type(16 | kFloatFlag | kBfloatFlag); }
  static constexpr Type withCode(std::uint8_t code) { return Type(code); }

  [[nodiscard]] constexpr unsigned bits() const {
    return isFloat() ? code_ & ~(kFloatFlag | kBfloatFlag) : code_;
  }
  [[nodiscard]] constexpr unsigned bytes() const { return (bits() + 7) / 8; }
  [[nodiscard]] constexpr bool isFloat() const { return (code_ & kFloatFlag) != 0; }
  [[nodiscard]] constexpr std::uint64_t mask() const { return ~std::uint64_t{0} >> (64 - bits()); }
  [[nodiscard]] constexpr std::uint8_t code() const { return code_; }
  friend constexpr bool operator==(Type, Type) = default;

 private:
  static constexpr unsigned kFloatFlag = 0x80;
  static constexpr unsigned kBfloatFlag = 1;  ///< Only of a float.
  explicit constexpr Type(unsigned code) : code_(static_cast<std::uint8_t>(code)) {}
  std::uint8_t code_ = 1;
};

inline constexpr Type kBool = Type::integer(1);
inline constexpr Type kI8 = Type::integer(8);
inline constexpr Type kI16 = Type::integer(16);
inline constexpr Type kI32 = Type::integer(32);
inline constexpr Type kI64 = Type::integer(64);
inline constexpr Type kF16 = Type::floating(16);
inline constexpr Type kBF16 = Type::bfloat();
inline constexpr Type kF32 = Type::floating(32);
inline constexpr Type kF64 = Type::floating(64);

/// Concrete values are kept zero-extended; this reads one as signed.
constexpr std::int64_t signExtend(std::uint64_t value, unsigned bits) {
  return static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

/// A type as the author declared it, for ranges and for printing.
struct Scalar {
  Type type;
  bool isSigned = false;
  friend constexpr bool operator==(Scalar, Scalar) = default;
};

}  // namespace clprove::term
