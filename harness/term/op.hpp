#pragma once

#include <cstdint>
#include <string_view>

namespace clprove::term {

/// Integer operators are total and mean what they mean in SMT-LIB; a front end makes its
/// language's rules explicit around them. Float operators have two views (see View).
enum class Op : std::uint8_t {
  // Leaves, made by Store's own functions.
  Const,    ///< a, b: the low and high half of the bits.
  Input,    ///< A cell of symbol c. Only Store::immediate tells which.
  InputAt,  ///< The cell of symbol c at the 64-bit index term a.

  // Integers; And, Or, Xor and Not on one bit are the connectives.
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  And,
  Or,
  Xor,
  Not,
  Shl,
  LShr,
  AShr,
  UMin,
  UMax,
  SMin,
  SMax,
  UMulHigh,
  SMulHigh,
  PopCount,
  LeadingZeros,   ///< The width, for 0.
  TrailingZeros,  ///< The width, for 0.

  // Predicates. Store turns Ne, Ule and Sle into Not of the others, so no node has them.
  Eq,  ///< The same bits, also for floats; in the real view, the same number.
  Ne,
  Ult,
  Ule,
  Slt,
  Sle,
  SAddOverflows,
  SSubOverflows,
  SMulOverflows,

  // Any type.
  Ite,
  ZExt,
  SExt,
  Extract,  ///< The result's width of bits, from bit `aux` up.
  Concat,   ///< a is the high part.
  Bitcast,

  // Floats, rounded to nearest even. Single-precision denormals may be flushed.
  FAdd,
  FSub,
  FMul,
  FDiv,   ///< Below double precision, only within the error that devices are allowed.
  FSqrt,  ///< Likewise.
  FNeg,
  FAbs,
  Fma,      ///< a * b + c, rounded once.
  FMulAdd,  ///< a * b + c, rounded once or twice.
  FMin,     ///< The other operand, if one is NaN.
  FMax,
  FRound,  ///< To an integral value; aux is a Rounding.
  FEq,
  FLt,
  FLe,  ///< False on NaN.
  FIsNan,
  FToF,
  SToF,
  UToF,  ///< aux is a Rounding.
  FToS,
  FToU,  ///< Toward zero. Out of range: some function of the operand.
  FToSSat,
  FToUSat,  ///< Toward zero, clamped; NaN gives 0.
  /// `a`, computed in an order that is not known: `a` in the real view and when evaluated, and
  /// the arbitrary term `b` in the IEEE view. aux is a Reordering.
  Reordered,

  Call,  ///< aux is a Function (term/function.hpp) of one to three operands.
};

inline constexpr unsigned kOpCount = static_cast<unsigned>(Op::Call) + 1;

constexpr bool isExtremum(Op op) {
  return op == Op::UMin || op == Op::UMax || op == Op::SMin || op == Op::SMax || op == Op::FMin ||
         op == Op::FMax;
}

/// For a Reordered sum or product: among which others its last step may take any place. Those are
/// the steps of the same kind that it continues.
enum class Reordering : std::uint8_t { None, Atomics, Collective };

enum class Rounding : std::uint8_t { NearestEven, TowardZero, Up, Down, NearestAway };

/// How floats are read. Safety is proved for IEEE values; results over the reals, where inputs
/// are finite, nothing rounds and the infinities are ordered constants. There an operation outside
/// its domain has no meaning, so a question must not depend on one; `floats` sees to that.
enum class View : std::uint8_t { Ieee, Real };

struct OpInfo {
  Op op;
  std::string_view name;
  std::uint8_t arity;  ///< Term operands; for Call, the most.
  bool commutative;
};

const OpInfo& info(Op op);

}  // namespace clprove::term
