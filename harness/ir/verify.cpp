#include "ir/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>
#include <stdexcept>

#include "ir/graph.hpp"
#include "ir/liveness.hpp"

namespace clprove::ir {

using term::kBool;
using term::kI32;
using term::kI64;
using term::Op;
using term::Type;

namespace {

class Verifier {
 public:
  explicit Verifier(const Function& function) : function_(function) {
    for (const Parameter& parameter : function.parameters) {
      parameters_.insert(parameter.registers.begin(), parameter.registers.end());
    }
  }

  void run() {
    const std::vector<Instruction>& code = function_.code;
    require(!code.empty(), "there is no code");
    for (at_ = 0; at_ < code.size(); ++at_) {
      checkIndices(code[at_]);
      checkTypes(code[at_]);
      checkControl(code[at_]);
    }
    at_ = 0;
    Liveness liveness(function_);
    for (const Reg reg : liveness.before(0)) {
      require(parameters_.contains(reg), "a register may be read before it is written");
    }
  }

 private:
  void require(bool condition, const char* complaint) const {
    if (!condition) {
      throw std::logic_error(
          fmt::format("instruction {} of '{}': {}", at_, function_.name, complaint));
    }
  }

  void checkIndices(const Instruction& in) const {
    const auto within = [](std::uint64_t index, const auto& table) { return index < table.size(); };
    require(within(in.site, function_.sites), "no such site");
    for (const Reg reg : in.operands) require(within(reg, function_.registers), "no such operand");
    for (const std::uint32_t loop : in.iterations) {
      require(within(loop, function_.loops) &&
                  within(function_.loops[loop].header, function_.code) &&
                  within(function_.loops[loop].counter, function_.registers),
              "no such loop");
    }
    require(in.opcode != Opcode::Undefine || within(in.immediate, function_.variables),
            "no such variable");
    require(in.opcode != Opcode::Reset || within(in.immediate, function_.objects),
            "no such object");
    require(in.opcode != Opcode::Unsupported || within(in.immediate, function_.messages),
            "no such message");
    require(std::has_single_bit(in.alignment), "the alignment is no power of two");
    if (in.result == kNoReg) return;
    require(within(in.result, function_.registers), "no such result");
    require(!function_.registers[in.result].constant && !parameters_.contains(in.result),
            "a constant or parameter is written");
    require(typeOf(in.result) == in.type, "the result has another type");
  }

  [[nodiscard]] Type typeOf(Reg reg) const { return function_.registers[reg].type; }

  /// The type of an operand that may have any.
  [[nodiscard]] Type given(const Instruction& in, std::size_t position) const {
    require(position < in.operands.size(), "an operand is missing");
    return typeOf(in.operands[position]);
  }

  [[nodiscard]] std::vector<Type> computeOperands(const Instruction& in) const {
    const Type first = given(in, 0);
    switch (in.op) {
      case Op::Ite: return {kBool, in.type, in.type};
      case Op::ZExt:
      case Op::SExt: require(first.bits() < in.type.bits(), "it does not widen"); return {first};
      case Op::Extract:
        require(in.aux + in.type.bits() <= first.bits(), "no such bits");
        return {first};
      case Op::Bitcast:
        require(first.bits() == in.type.bits(), "the widths differ");
        return {first};
      case Op::Concat: return {first, Type::integer(in.type.bits() - first.bits())};
      case Op::FToF:
      case Op::SToF:
      case Op::UToF:
      case Op::FToS:
      case Op::FToU:
      case Op::FToSSat:
      case Op::FToUSat: return {first};
      default: return std::vector(term::info(in.op).arity, in.type == kBool ? first : in.type);
    }
  }

  /// Nothing, where the instruction leaves the types open.
  [[nodiscard]] std::optional<std::vector<Type>> expectedOperands(const Instruction& in) const {
    using Types = std::vector<Type>;
    switch (in.opcode) {
      case Opcode::Move: return Types{in.type};
      case Opcode::Compute:
        return in.op == Op::Call ? std::nullopt : std::optional(computeOperands(in));
      case Opcode::Index: return Types{kI64, given(in, 1)};
      case Opcode::Within: return Types{given(in, 0)};
      case Opcode::Subscripted: return Types{in.type, kBool};
      case Opcode::Id:
      case Opcode::SpaceOf: return Types{kI32};
      case Opcode::Barrier: return Types(in.isMasked ? 2 : 1, kI32);
      case Opcode::Load:
      case Opcode::AddressOf: return Types{kI32, kI64};
      case Opcode::Store: return Types{kI32, kI64, in.type};
      case Opcode::Copy: return Types{kI32, kI64, kI32, kI64};
      case Opcode::Fill: return Types{kI32, kI64, term::kI8};
      case Opcode::ObjectOf:
      case Opcode::OffsetOf:
      case Opcode::Wait: return Types{kI64};
      case Opcode::SameObject: return Types{kI32, kI32};
      case Opcode::Atomic:
        if (in.atomic == AtomicOp::Load) return Types{kI32, kI64};
        if (in.atomic == AtomicOp::CompareExchange && in.operands.size() == 5)
          return Types{kI32, kI64, in.type, in.type, kBool};
        if (in.atomic == AtomicOp::CompareExchange) return Types{kI32, kI64, in.type, in.type};
        return Types{kI32, kI64, in.type};
      case Opcode::Collective: return std::nullopt;
      case Opcode::AsyncCopy: return Types{kI32, kI64, kI32, kI64, kI64, kI64, kI64, kI64};
      case Opcode::Assume:
      case Opcode::Assert:
      case Opcode::Require:
      case Opcode::Ensure:
      case Opcode::Hint:
      case Opcode::Branch: return Types{kBool};
      default: return Types{};
    }
  }

  void checkTypes(const Instruction& in) const {
    const auto expected = expectedOperands(in);
    require(!expected || std::equal(expected->begin(), expected->end(), in.operands.begin(),
                                    in.operands.end(),
                                    [&](Type type, Reg reg) { return typeOf(reg) == type; }),
            "the operands have the wrong number or types");
    const bool isAccess = in.opcode == Opcode::Load || in.opcode == Opcode::Store;
    require(!isAccess || in.type.bits() % 8 == 0, "an access is not to whole bytes");
  }

  void checkControl(const Instruction& in) {
    require((in.opcode == Opcode::Return) == (at_ + 1 == function_.code.size()),
            "the one Return must come last");
    for (const std::uint32_t target : successors(in)) {
      require(target < function_.code.size(), "no such target");
      if (target > at_) continue;
      require(in.opcode == Opcode::Jump, "a Branch goes backward");
      // Loops close from the inside out, so each must swallow or follow those before it.
      while (!closedLoops_.empty() && closedLoops_.back().first >= target) closedLoops_.pop_back();
      require(closedLoops_.empty() || closedLoops_.back().second < target, "two loops cross");
      closedLoops_.emplace_back(target, at_);
    }
  }

  const Function& function_;
  std::set<Reg> parameters_;
  std::uint32_t at_ = 0;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> closedLoops_;
};

}  // namespace

void verify(const Function& function) { Verifier(function).run(); }

}  // namespace clprove::ir
