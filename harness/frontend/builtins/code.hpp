#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "frontend/builtins/call.hpp"
#include "term/function.hpp"

namespace clprove::frontend::builtins {

using ir::Reg;
using term::Op;
using term::Type;

struct Pointer {
  Reg object = ir::kNoReg;
  Reg offset = ir::kNoReg;
};

/// The `aux` of an Ite on a constant, between a result with bounds and the same one without.
inline constexpr std::uint8_t kOpenBounds = 1;

/// Some 30 units in the last place of a float. It covers the error of a function that is allowed a
/// few, together with the rounding of its formula.
inline constexpr double kSlack = 0x1p-18;

/// Writes the code of one call to a built-in, an expression at a time. Integer operations on
/// constants are folded, so flags and masks that are literals cost nothing.
class Code {
 public:
  Code(Emitter& emitter, std::string_view builtin) : emitter_(emitter), builtin_(builtin) {}

  [[nodiscard]] std::string_view name() const { return builtin_; }
  [[nodiscard]] Type type(Reg value) const { return emitter_.describe(value).type; }
  [[nodiscard]] std::optional<std::uint64_t> known(Reg value) const {
    return emitter_.describe(value).constant;
  }

  Reg constant(Type type, std::uint64_t bits) {
    return emitter_.constant(type, bits & type.mask());
  }
  /// A constant of the type of `model`.
  Reg integerLike(Reg model, std::uint64_t bits) { return constant(type(model), bits); }
  Reg floatLike(Reg model, double value);

  Reg compute(Op op, Type result, const Lanes& operands, std::uint8_t aux = 0);
  /// For operators whose operands and result have one type.
  Reg apply(Op op, Reg a) { return compute(op, type(a), {a}); }
  Reg apply(Op op, Reg a, Reg b);
  Reg applyConstant(Op op, Reg a, std::uint64_t b) { return apply(op, a, integerLike(a, b)); }
  Reg test(Op op, Reg a, Reg b);
  Reg testConstant(Op op, Reg a, std::uint64_t b) { return test(op, a, integerLike(a, b)); }
  Reg ite(Reg condition, Reg a, Reg b);
  Reg both(Reg a, Reg b) { return apply(Op::And, a, b); }
  Reg either(Reg a, Reg b) { return apply(Op::Or, a, b); }
  Reg negate(Reg a) { return apply(Op::Not, a); }
  Reg isNonZero(Reg a) { return type(a) == term::kBool ? a : testConstant(Op::Ne, a, 0); }
  Reg isNegative(Reg a) { return testConstant(Op::Slt, a, 0); }
  Reg resize(Reg a, Type to, bool isSigned = false);
  Reg bitcast(Reg a, Type to) { return type(a) == to ? a : compute(Op::Bitcast, to, {a}); }
  Reg bitsOf(Reg a) { return bitcast(a, Type::integer(type(a).bits())); }

  Reg round(Reg a, term::Rounding rounding);
  Reg convertFloat(Reg a, Type to, term::Rounding rounding = term::Rounding::NearestEven);
  Reg isNan(Reg a) { return compute(Op::FIsNan, term::kBool, {a}); }
  Reg isInfinite(Reg a);
  Reg isFinite(Reg a);
  Reg call(term::Function function, const Lanes& operands);

  /// `real` over the reals and when evaluated; `ieee` on a device.
  Reg twoViews(Reg real, Reg ieee) { return apply(Op::Reordered, real, ieee); }
  /// Any function of `inputs` that is this built-in's own; `nominal` when evaluated.
  Reg unspecified(Reg nominal, const Lanes& inputs);
  /// `value` where the language defines it, and otherwise unspecified.
  Reg definedIf(Reg condition, Reg value, const Lanes& inputs);
  /// `formula` over the reals; a device computes it from `inputs` in its own way, about as well.
  Reg byFormula(Reg formula, const Lanes& inputs) {
    return twoViews(formula, unspecified(formula, inputs));
  }
  /// Likewise, with no promise of precision.
  Reg imprecise(Reg formula, const Lanes& inputs);
  /// `value`, which stands for `formula`; where `applies` holds, a device's result is at most
  /// `error` from it. lower/precision.hpp decides whether a proof gets to know that.
  Reg within(Reg value, Reg formula, Reg error, Reg applies);
  /// Whether products of two of the floats, and sums of a few products, are sure to be finite.
  Reg areModerate(const Lanes& floats);
  Reg largestMagnitude(const Lanes& floats);
  /// `relative` times the magnitude of `size`, plus `absolute`.
  Reg margin(Reg size, double relative, double absolute = 0x1p-50);
  Reg arbitrary(Type type) { return define({.opcode = ir::Opcode::Arbitrary, .type = type}); }

  Reg idAlong(ir::Query query, Reg dimension);
  Reg id(ir::Query query, unsigned dimension = 0) {
    return idAlong(query, constant(term::kI32, dimension));
  }

  Pointer advance(Pointer pointer, Reg index, std::int64_t stride);
  Reg load(Pointer pointer, Type type, unsigned alignment);
  void store(Pointer pointer, Reg value, unsigned alignment);
  /// Consecutive scalars; `alignment` is that of the first.
  Lanes loadLanes(Pointer pointer, Type type, unsigned count, unsigned alignment);
  void storeLanes(Pointer pointer, const Lanes& values, unsigned alignment);

  /// A register that `assign` may overwrite.
  Reg variable(Reg initial);
  void assign(Reg variable, Reg value);
  void when(Reg condition, const std::function<void()>& body);
  /// Runs `body` for the value that `selector` has, which must be among `values`; `what` names it.
  void forValue(Reg selector, std::initializer_list<unsigned> values, const std::string& what,
                const std::function<void(unsigned)>& body);

  /// Appends an instruction with a new result register of its type.
  Reg define(ir::Instruction instruction);
  void append(ir::Instruction instruction) { emitter_.append(std::move(instruction)); }
  /// `what` completes "NAME with".
  void unsupported(const std::string& what);
  /// Likewise, for what is undefined unless the condition holds.
  void require(Reg condition, const std::string& what);
  /// Likewise, where `deed` is the whole text.
  void requireThat(Reg condition, const std::string& deed);
  /// A condition that each device decides for itself, once. It is false unless a witness says so.
  Reg deviceTrait(const std::string& name);
  void assumption(const std::string& text) { emitter_.assumption(text); }

 private:
  void requireSameType(Reg a, Reg b) const;
  Reg opaque(term::Function function, Reg first, const Lanes& inputs);

  Emitter& emitter_;
  std::string_view builtin_;
};

}  // namespace clprove::frontend::builtins
