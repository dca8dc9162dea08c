#include "frontend/builtins/code.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "ir/short_cut.hpp"
#include "support/error.hpp"
#include "term/evaluate.hpp"
#include "term/float_bits.hpp"

namespace clprove::frontend::builtins {
namespace {

using ir::Opcode;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Division is left to the executor, which reports a zero divisor.
bool isFoldable(Op op) {
  return op >= Op::Add && op <= Op::Concat && (op < Op::UDiv || op > Op::SRem);
}

/// FNV-1a, which unlike std::hash is the same in every build.
std::uint32_t fingerprint(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  return hash;
}

}  // namespace

Reg Code::floatLike(Reg model, double value) {
  return constant(type(model), term::fromDouble(type(model), value));
}

Reg Code::define(ir::Instruction instruction) {
  const Reg result = instruction.result = emitter_.newRegister(instruction.type);
  append(std::move(instruction));
  return result;
}

Reg Code::compute(Op op, Type result, const Lanes& operands, std::uint8_t aux) {
  const auto isKnown = [&](Reg operand) { return known(operand).has_value(); };
  if (isFoldable(op) && std::all_of(operands.begin(), operands.end(), isKnown)) {
    std::array<std::uint64_t, 3> bits{};
    for (std::size_t i = 0; i < operands.size(); ++i) bits.at(i) = *known(operands[i]);
    return constant(
        result, term::evaluateOp(op, result, type(operands[0]), aux, bits[0], bits[1], bits[2]));
  }
  return define(
      {.opcode = Opcode::Compute, .operands = operands, .type = result, .op = op, .aux = aux});
}

void Code::requireSameType(Reg a, Reg b) const {
  if (type(a) != type(b))
    throw Error("'" + std::string(builtin_) + "' is declared with types that no built-in has");
}

Reg Code::apply(Op op, Reg a, Reg b) {
  requireSameType(a, b);
  return compute(op, type(a), {a, b});
}

Reg Code::test(Op op, Reg a, Reg b) {
  requireSameType(a, b);
  return compute(op, term::kBool, {a, b});
}

Reg Code::ite(Reg condition, Reg a, Reg b) {
  requireSameType(a, b);
  if (const auto holds = known(condition)) return *holds != 0 ? a : b;
  return compute(Op::Ite, type(a), {condition, a, b});
}

Reg Code::resize(Reg a, Type to, bool isSigned) {
  if (type(a) == to) return a;
  return compute(to.bits() < type(a).bits() ? Op::Extract
                 : isSigned                 ? Op::SExt
                                            : Op::ZExt,
                 to, {a});
}

Reg Code::round(Reg a, term::Rounding rounding) {
  return compute(Op::FRound, type(a), {a}, static_cast<std::uint8_t>(rounding));
}

Reg Code::convertFloat(Reg a, Type to, term::Rounding rounding) {
  if (type(a) == to) return a;
  const bool isExact = to.bits() > type(a).bits();
  return compute(Op::FToF, to, {a}, isExact ? 0 : static_cast<std::uint8_t>(rounding));
}

Reg Code::isInfinite(Reg a) { return test(Op::FEq, apply(Op::FAbs, a), floatLike(a, kInfinity)); }

Reg Code::isFinite(Reg a) { return test(Op::FLt, apply(Op::FAbs, a), floatLike(a, kInfinity)); }

Reg Code::call(term::Function function, const Lanes& operands) {
  return compute(Op::Call, type(operands[0]), operands, static_cast<std::uint8_t>(function));
}

// The name is among the operands, or a proof could take two built-ins for the same function.
Reg Code::opaque(term::Function function, Reg first, const Lanes& inputs) {
  const bool isCoarse = builtin_.starts_with("half_");
  Lanes operands{first, constant(term::kI32, (fingerprint(builtin_) & ~term::kCoarseBit) |
                                                 (isCoarse ? term::kCoarseBit : 0))};
  for (const Reg input : inputs) {
    if (operands.size() == 3) operands = {call(function, operands)};
    operands.push_back(input);
  }
  return call(function, operands);
}

Reg Code::unspecified(Reg nominal, const Lanes& inputs) {
  return opaque(term::Function::Unspecified, nominal, inputs);
}

Reg Code::imprecise(Reg formula, const Lanes& inputs) {
  return opaque(term::Function::Imprecise, formula, inputs);
}

Reg Code::within(Reg value, Reg formula, Reg error, Reg applies) {
  if (type(value) == term::kF16) return value;
  const Reg confined = apply(Op::FMin, apply(Op::FMax, value, apply(Op::FSub, formula, error)),
                             apply(Op::FAdd, formula, error));
  const Reg bounded = twoViews(formula, ite(applies, confined, value));
  return compute(Op::Ite, type(value), {constant(term::kBool, 0), bounded, value}, kOpenBounds);
}

Reg Code::areModerate(const Lanes& floats) {
  Reg all = constant(term::kBool, 1);
  for (const Reg a : floats)
    all = both(all, test(Op::FLt, apply(Op::FAbs, a), floatLike(a, 0x1p60)));
  return all;
}

Reg Code::largestMagnitude(const Lanes& floats) {
  Reg largest = apply(Op::FAbs, floats.at(0));
  for (std::size_t i = 1; i < floats.size(); ++i)
    largest = apply(Op::FMax, largest, apply(Op::FAbs, floats[i]));
  return largest;
}

Reg Code::margin(Reg size, double relative, double absolute) {
  return apply(Op::FAdd, apply(Op::FMul, apply(Op::FAbs, size), floatLike(size, relative)),
               floatLike(size, absolute));
}

// A short cut, so that concrete operands within the domain make no term.
Reg Code::definedIf(Reg condition, Reg value, const Lanes& inputs) {
  if (known(condition) == 1) return value;
  const Reg result = variable(value);
  emitter_.beginIf(negate(condition), ir::kTargetIsLongWay);
  assign(result, compute(Op::Ite, type(value), {condition, value, unspecified(value, inputs)},
                         ir::kChoiceOfLongWay));
  emitter_.endIf();
  return result;
}

Reg Code::idAlong(ir::Query query, Reg dimension) {
  return define(
      {.opcode = Opcode::Id, .operands = {dimension}, .type = term::kI64, .query = query});
}

Pointer Code::advance(Pointer pointer, Reg index, std::int64_t stride) {
  if (known(index) == 0) return pointer;
  return {pointer.object, define({.opcode = Opcode::Index,
                                  .operands = {pointer.offset, index},
                                  .type = term::kI64,
                                  .immediate = stride})};
}

Reg Code::load(Pointer pointer, Type type, unsigned alignment) {
  return define({.opcode = Opcode::Load,
                 .operands = {pointer.object, pointer.offset},
                 .type = type,
                 .alignment = alignment});
}

void Code::store(Pointer pointer, Reg value, unsigned alignment) {
  append({.opcode = Opcode::Store,
          .operands = {pointer.object, pointer.offset, value},
          .type = type(value),
          .alignment = alignment});
}

Lanes Code::loadLanes(Pointer pointer, Type type, unsigned count, unsigned alignment) {
  Lanes values(count);
  for (unsigned i = 0; i < count; ++i)
    values[i] = load(advance(pointer, constant(term::kI64, i), type.bytes()), type,
                     i == 0 ? alignment : type.bytes());
  return values;
}

void Code::storeLanes(Pointer pointer, const Lanes& values, unsigned alignment) {
  const unsigned bytes = type(values.at(0)).bytes();
  for (std::size_t i = 0; i < values.size(); ++i)
    store(advance(pointer, constant(term::kI64, i), bytes), values[i], i == 0 ? alignment : bytes);
}

Reg Code::variable(Reg initial) {
  return define({.opcode = Opcode::Move, .operands = {initial}, .type = type(initial)});
}

void Code::assign(Reg variable, Reg value) {
  requireSameType(variable, value);
  append({.opcode = Opcode::Move, .result = variable, .operands = {value}, .type = type(value)});
}

void Code::when(Reg condition, const std::function<void()>& body) {
  if (const auto holds = known(condition)) {
    if (*holds != 0) body();
    return;
  }
  emitter_.beginIf(condition, 0);
  body();
  emitter_.endIf();
}

void Code::forValue(Reg selector, std::initializer_list<unsigned> values, const std::string& what,
                    const std::function<void(unsigned)>& body) {
  Reg isValid = constant(term::kBool, 0);
  for (const unsigned value : values) {
    const Reg matches = testConstant(Op::Eq, selector, value);
    isValid = either(isValid, matches);
    when(matches, [&] { body(value); });
  }
  when(negate(isValid), [&] { unsupported("this " + what); });
}

void Code::require(Reg condition, const std::string& what) {
  requireThat(condition, std::string(builtin_) + " with " + what);
}

void Code::requireThat(Reg condition, const std::string& deed) {
  if (known(condition) == 1) return;
  append({.opcode = ir::Opcode::Require,
          .operands = {condition},
          .immediate = emitter_.message(deed)});
}

Reg Code::deviceTrait(const std::string& name) {
  return define({.opcode = ir::Opcode::DeviceConstant,
                 .type = term::kBool,
                 .immediate = emitter_.message(name)});
}

void Code::unsupported(const std::string& what) {
  emitter_.unsupported(std::string(builtin_) + " with " + what);
}

}  // namespace clprove::frontend::builtins
