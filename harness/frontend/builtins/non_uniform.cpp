// The built-ins that concern only the active work-items of a sub-group.
#include <optional>

#include "frontend/builtins/collective_code.hpp"

namespace clprove::frontend::builtins {
namespace {

using ir::Collective;
using ir::Query;

constexpr Combiner kNonUniformCombiners[] = {{"add", Op::Add, Op::Add, Op::FAdd},
                                             {"mul", Op::Mul, Op::Mul, Op::FMul},
                                             {"min", Op::SMin, Op::UMin, Op::FMin},
                                             {"max", Op::SMax, Op::UMax, Op::FMax},
                                             {"and", Op::And, Op::And, Op::Const},
                                             {"or", Op::Or, Op::Or, Op::Const},
                                             {"xor", Op::Xor, Op::Xor, Op::Const},
                                             {"logical_and", Op::And, Op::And, Op::Const, true},
                                             {"logical_or", Op::Or, Op::Or, Op::Const, true},
                                             {"logical_xor", Op::Xor, Op::Xor, Op::Const, true}};
constexpr Combiner kNonUniformVotes[] = {{"all", Op::And, Op::And, Op::Const, true},
                                         {"any", Op::Or, Op::Or, Op::Const, true}};

Lanes fromLane(Code& code, const Lanes& values, Reg source) {
  return fetch(code, values, kActiveLanes, Collective::Shuffle, source,
               code.test(Op::Ult, source, code.id(Query::SubGroupSize)));
}

Reg firstActiveLane(Code& code) {
  return combine(code, kActiveLanes, Collective::Reduce, Op::UMin, code.id(Query::SubGroupLocalId));
}

Reg fromFirstLane(Code& code, Reg value) {
  return collective(code, kActiveLanes, Collective::Shuffle, {value, firstActiveLane(code)});
}

Lanes elect(Code& code, const Use& use) {
  const Reg isPreceded =
      combine(code, kActiveLanes, Collective::ExclusiveScan, Op::Or, code.constant(term::kBool, 1));
  return {truthValue(code, code.negate(isPreceded), use.resultType)};
}

Reg allEqual(Code& code, const Lane& x) {
  const Reg isSame =
      code.test(code.type(x.a).isFloat() ? Op::FEq : Op::Eq, x.a, fromFirstLane(code, x.a));
  return truthValue(code, combine(code, kActiveLanes, Collective::Reduce, Op::And, isSame),
                    x.result);
}

/// With `relative`, the source is that operator on the caller's own id and the second argument.
void addShuffle(Table& table, const char* name, std::optional<Op> relative = std::nullopt) {
  table.add(name, "ni", [=](Code& code, const Use& use) {
    Reg source = code.resize(use.scalar(1), term::kI64);
    if (relative) source = code.apply(*relative, code.id(Query::SubGroupLocalId), source);
    return fromLane(code, use.arguments[0], source);
  });
}

/// Within runs of `size` lanes. The remainder of a negative sum is taken as SPIR-V takes it, which
/// is only for a power of two.
Lanes rotateLanes(Code& code, const Use& use, Reg size) {
  requireUniform(code, use.scalar(1));
  const Reg own = code.id(Query::SubGroupLocalId);
  const Reg place = code.apply(Op::URem, own, size);
  const Reg sum = code.apply(Op::Add, place, code.resize(use.scalar(1), term::kI64, true));
  const Reg source =
      code.apply(Op::Add, code.apply(Op::Sub, own, place), code.apply(Op::URem, sum, size));
  const Reg isDefined = code.either(code.negate(code.isNegative(sum)),
                                    code.testConstant(Op::Eq, code.apply(Op::PopCount, size), 1));
  return fromLane(code, use.arguments[0],
                  code.ite(isDefined, source, code.id(Query::SubGroupSize)));
}

/// Intel's relative shuffles see their two operands as one row of twice the largest sub-group.
/// Going up starts in its second half, and going down in its first.
void addSlide(Table& table, const char* name, Op direction) {
  table.add(name, "nni", [direction](Code& code, const Use& use) {
    const Reg size = code.id(Query::MaxSubGroupSize);
    Reg at = code.id(Query::SubGroupLocalId);
    if (direction == Op::Sub) at = code.apply(Op::Add, at, size);
    at = code.apply(direction, at, code.resize(use.scalar(2), term::kI64));
    const Reg isInFirst = code.test(Op::Ult, at, size);
    const Reg source = code.ite(isInFirst, at, code.apply(Op::Sub, at, size));
    Lanes result = fromLane(code, use.arguments[0], source);
    const Lanes second = fromLane(code, use.arguments[1], source);
    for (std::size_t i = 0; i < result.size(); ++i)
      result[i] = code.ite(isInFirst, result[i], second.at(i));
    return result;
  });
}

}  // namespace

void addNonUniformFunctions(Table& table) {
  for (const auto& [name, kind] :
       {std::pair("non_uniform_reduce_", Collective::Reduce),
        std::pair("non_uniform_scan_inclusive_", Collective::InclusiveScan),
        std::pair("non_uniform_scan_exclusive_", Collective::ExclusiveScan),
        std::pair("clustered_reduce_", Collective::ClusteredReduce)})
    addCombining(table, std::string("sub_group_") + name, kActiveLanes, kind, kNonUniformCombiners);
  addCombining(table, "sub_group_non_uniform_", kActiveLanes, Collective::Reduce, kNonUniformVotes);
  table.add("sub_group_elect", "", elect);
  table.addLanewise("sub_group_non_uniform_all_equal", "n", allEqual);

  table.addLanewise("sub_group_broadcast_first", "n",
                    [](Code& code, const Lane& x) { return fromFirstLane(code, x.a); });
  table.add("sub_group_non_uniform_broadcast", "ni", [](Code& code, const Use& use) {
    requireUniform(code, use.scalar(1));
    return fromLane(code, use.arguments[0], code.resize(use.scalar(1), term::kI64));
  });
  table.add("sub_group_rotate", "ni", [](Code& code, const Use& use) {
    return rotateLanes(code, use, code.id(Query::MaxSubGroupSize));
  });
  table.add("sub_group_clustered_rotate", "nii", [](Code& code, const Use& use) {
    return rotateLanes(code, use, clusterSize(code, use.scalar(2)));
  });
  addShuffle(table, "sub_group_shuffle");
  addShuffle(table, "sub_group_shuffle_xor", Op::Xor);
  addShuffle(table, "sub_group_shuffle_up", Op::Sub);
  addShuffle(table, "sub_group_shuffle_down", Op::Add);
  table.alias("intel_sub_group_shuffle", "sub_group_shuffle");
  table.alias("intel_sub_group_shuffle_xor", "sub_group_shuffle_xor");
  addSlide(table, "intel_sub_group_shuffle_up", Op::Sub);
  addSlide(table, "intel_sub_group_shuffle_down", Op::Add);
}

}  // namespace clprove::frontend::builtins
