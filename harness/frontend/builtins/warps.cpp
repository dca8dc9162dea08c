// What CUDA's threads do together. A primitive for a warp begins with a mask and a tile.
#include "frontend/builtins/collective_code.hpp"

namespace clprove::frontend::builtins {
namespace {

using ir::Collective;
using ir::Query;

/// Tells apart the operations that one Collective stands for, since lanes must call the same. The
/// shuffles come first, as the headers number them.
enum class WarpForm : std::uint8_t { From, Up, Down, Across, Vote, Ballot, Other };

/// In the order of the headers.
constexpr Combiner kWarpCombiners[] = {
    {"add", Op::Add, Op::Add, Op::FAdd},   {"min", Op::SMin, Op::UMin, Op::FMin},
    {"max", Op::SMax, Op::UMax, Op::FMax}, {"and", Op::And, Op::And, Op::Const},
    {"or", Op::Or, Op::Or, Op::Const},     {"xor", Op::Xor, Op::Xor, Op::Const}};

/// An argument that the headers give as a literal.
std::uint64_t literalAt(const Code& code, const Use& use, std::size_t argument) {
  return code.known(use.scalar(argument)).value();
}

Op combinerAt(const Code& code, const Use& use, std::size_t value) {
  const Combiner& combiner = kWarpCombiners[literalAt(code, use, value + 1)];
  const term::Scalar scalar = use.parameters[value].scalar;
  if (scalar.type.isFloat()) return combiner.onFloats;
  return scalar.isSigned ? combiner.onSigned : combiner.onUnsigned;
}

Reg laneOfCaller(Code& code) { return code.id(Query::SubGroupLocalId); }

Reg bitOfCaller(Code& code) {
  return code.apply(Op::Shl, code.constant(term::kI32, 1),
                    code.resize(laneOfCaller(code), term::kI32));
}

ir::Instruction inWarp(const Code& code, const Use& use, ir::Instruction instruction) {
  instruction.operands.push_back(use.scalar(0));
  instruction.immediate = static_cast<std::int64_t>(code.known(use.scalar(1)).value_or(0));
  instruction.scope = ir::Scope::SubGroup;
  instruction.excusesEnded = instruction.isMasked = true;
  return instruction;
}

ir::Instruction combining(Code& code, Op op, Reg value, Collective kind = Collective::Reduce,
                          WarpForm form = WarpForm::Other) {
  return {.opcode = ir::Opcode::Collective,
          .operands = {value, identityOf(code, op, value)},
          .type = code.type(value),
          .op = op,
          .aux = static_cast<std::uint8_t>(form),
          .collective = kind,
          .excusesEnded = true};
}

ir::Instruction barrierForAllMemory(Code& code) {
  return {.opcode = ir::Opcode::Barrier,
          .operands = {code.constant(term::kI32, ir::kLocalMemory | ir::kGlobalMemory)},
          .excusesEnded = true};
}

/// A warp is cut into segments of `width` lanes. Where the source would lie outside the caller's,
/// the caller keeps its own value; but a shuffle across may read from an earlier segment.
Reg sourceLane(Code& code, WarpForm form, Reg argument, Reg width) {
  const Reg own = laneOfCaller(code);
  const Reg place = code.apply(Op::URem, own, width);
  const Reg first = code.apply(Op::Sub, own, place);
  const Reg step = code.applyConstant(Op::And, argument, ir::kMaskLanes - 1);
  switch (form) {
    case WarpForm::From: return code.apply(Op::Add, first, code.apply(Op::URem, step, width));
    case WarpForm::Up:
      return code.ite(code.test(Op::Ult, place, step), own, code.apply(Op::Sub, own, step));
    case WarpForm::Down:
      return code.ite(code.test(Op::Ult, code.apply(Op::Add, place, step), width),
                      code.apply(Op::Add, own, step), own);
    default: {
      const Reg other = code.apply(Op::Xor, own, step);
      if (code.known(width) == ir::kMaskLanes) return other;
      return code.ite(code.test(Op::Ult, other, code.apply(Op::Add, first, width)), other, own);
    }
  }
}

Lanes shuffleInWarp(Code& code, const Use& use) {
  const auto form = static_cast<WarpForm>(literalAt(code, use, 5));
  const Reg width = code.resize(use.scalar(4), term::kI64);
  const Reg isValid = code.both(code.testConstant(Op::Eq, code.apply(Op::PopCount, width), 1),
                                code.testConstant(Op::Ule, width, ir::kMaskLanes));
  code.requireThat(isValid, "a shuffle whose width is not a power of two up to 32");
  const Reg source = sourceLane(code, form, code.resize(use.scalar(3), term::kI64),
                                code.ite(isValid, width, code.integerLike(width, ir::kMaskLanes)));
  return {code.define(inWarp(code, use,
                             {.opcode = ir::Opcode::Collective,
                              .operands = {use.scalar(2), source},
                              .type = use.resultType,
                              .aux = static_cast<std::uint8_t>(form),
                              .collective = Collective::Shuffle}))};
}

Lanes activeLanes(Code& code, const Use& /*use*/) {
  return {combine(code, kActiveLanes, Collective::Reduce, Op::Or, bitOfCaller(code))};
}

}  // namespace

void addWarpFunctions(Table& table) {
  table.add("block_barrier", "", [](Code& code, const Use& /*use*/) {
    code.append(barrierForAllMemory(code));
    return Lanes{};
  });
  table.add("block_reduce", "ii", [](Code& code, const Use& use) {
    return Lanes{code.define(combining(code, combinerAt(code, use, 0), use.scalar(0)))};
  });
  table.add("warp_barrier", "ii", [](Code& code, const Use& use) {
    code.append(inWarp(code, use, barrierForAllMemory(code)));
    return Lanes{};
  });
  table.add("warp_shuffle", "iiniii", shuffleInWarp);
  table.add("warp_vote", "iiii", [](Code& code, const Use& use) {
    const ir::Instruction vote = combining(code, combinerAt(code, use, 2), use.scalar(2),
                                           Collective::Reduce, WarpForm::Vote);
    return Lanes{code.resize(code.define(inWarp(code, use, vote)), use.resultType)};
  });
  table.add("warp_ballot", "iii", [](Code& code, const Use& use) {
    const Reg own = code.ite(use.scalar(2), bitOfCaller(code), code.constant(term::kI32, 0));
    return Lanes{code.define(
        inWarp(code, use, combining(code, Op::Or, own, Collective::Reduce, WarpForm::Ballot)))};
  });
  table.add("warp_combine", "iinii", [](Code& code, const Use& use) {
    const auto kind = static_cast<Collective>(literalAt(code, use, 4));
    ir::Instruction instruction =
        inWarp(code, use, combining(code, combinerAt(code, use, 2), use.scalar(2), kind));
    // A tile's reduction reads each of its lanes, whether or not that has exited.
    instruction.excusesEnded = instruction.immediate == 0;
    return Lanes{code.define(instruction)};
  });
  // The value is widened, so that one type serves it and the set of lanes.
  table.add("warp_match", "iin", [](Code& code, const Use& use) {
    const Reg value = code.resize(code.bitsOf(use.scalar(2)), term::kI64);
    const Reg lanes = code.define(inWarp(code, use,
                                         {.opcode = ir::Opcode::Collective,
                                          .operands = {value},
                                          .type = term::kI64,
                                          .collective = Collective::Match}));
    return Lanes{code.resize(lanes, use.resultType)};
  });
  table.add("active_lanes", "", activeLanes);
}

}  // namespace clprove::frontend::builtins
