#include <limits>

#include "frontend/builtins/table.hpp"

namespace clprove::frontend::builtins {
namespace {

using ir::Collective;
using ir::Query;
using ir::Scope;

/// One way to combine values, by their type.
struct Combiner {
  const char* name;
  Op onSigned;
  Op onUnsigned;
  Op onFloats;
};

constexpr Combiner kCombiners[] = {{"add", Op::Add, Op::Add, Op::FAdd},
                                   {"min", Op::SMin, Op::UMin, Op::FMin},
                                   {"max", Op::SMax, Op::UMax, Op::FMax}};

Reg identity(Code& code, Op op, Reg model) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const std::uint64_t ones = code.type(model).mask();
  switch (op) {
    case Op::SMin: return code.integerLike(model, ones >> 1);
    case Op::SMax: return code.integerLike(model, ~(ones >> 1));
    case Op::UMin: return code.integerLike(model, ones);
    case Op::FMin: return code.floatLike(model, kInfinity);
    case Op::FMax: return code.floatLike(model, -kInfinity);
    default: return code.integerLike(model, 0);
  }
}

Reg collective(Code& code, Scope scope, Collective kind, const Lanes& operands, Op op = Op::Const) {
  return code.define({.opcode = ir::Opcode::Collective,
                      .operands = operands,
                      .type = code.type(operands[0]),
                      .op = op,
                      .scope = scope,
                      .collective = kind});
}

void addCombining(Table& table, const std::string& prefix, Scope scope, Collective kind) {
  for (const Combiner& combiner : kCombiners)
    table.addLanewise(prefix + combiner.name, "n", [=](Code& code, const Lane& x) {
      const Op op =
          x.result.isFloat() ? combiner.onFloats : x.bySign(combiner.onSigned, combiner.onUnsigned);
      Lanes operands{x.a};
      if (kind == Collective::ExclusiveScan) operands.push_back(identity(code, op, x.a));
      return collective(code, scope, kind, operands, op);
    });
}

void addVote(Table& table, const std::string& name, Scope scope, Op op) {
  table.addLanewise(name, "i", [=](Code& code, const Lane& x) {
    code.assumption(name + " returns 1 for true");
    return code.resize(collective(code, scope, Collective::Reduce, {code.isNonZero(x.a)}, op),
                       x.result);
  });
}

/// Each of the values, from the work-item `source`; unspecified unless that `exists`.
Lanes fetch(Code& code, const Lanes& values, Scope scope, Collective kind, Reg source, Reg exists) {
  const Reg safeSource = code.ite(exists, source, code.integerLike(source, 0));
  Lanes result;
  for (const Reg value : values) {
    const Reg fetched = code.variable(collective(code, scope, kind, {value, safeSource}));
    code.when(code.negate(exists), [&] { code.assign(fetched, code.arbitrary(code.type(value))); });
    result.push_back(fetched);
  }
  return result;
}

Lanes groupBroadcast(Code& code, const Use& use) {
  Reg source = code.constant(term::kI64, 0);
  Reg exists = code.constant(term::kBool, 1);
  for (auto argument = static_cast<unsigned>(use.arguments.size()) - 1; argument > 0; --argument) {
    const Reg size = code.id(Query::LocalSize, argument - 1);
    source = code.apply(Op::Add, code.apply(Op::Mul, source, size), use.scalar(argument));
    exists = code.both(exists, code.test(Op::Ult, use.scalar(argument), size));
  }
  return fetch(code, use.arguments[0], Scope::Group, Collective::Broadcast, source, exists);
}

/// With `relative`, the source is that operator on the caller's own id and the second argument.
void addExchange(Table& table, const char* name, Collective kind,
                 std::optional<Op> relative = std::nullopt) {
  table.add(name, "ni", [=](Code& code, const Use& use) {
    Reg source = code.resize(use.scalar(1), term::kI64);
    if (relative) source = code.apply(*relative, code.id(Query::SubGroupLocalId), source);
    return fetch(code, use.arguments[0], Scope::SubGroup, kind, source,
                 code.test(Op::Ult, source, code.id(Query::SubGroupSize)));
  });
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
    const Reg exists = code.test(Op::Ult, source, code.id(Query::SubGroupSize));
    const auto from = [&](std::size_t argument) {
      return fetch(code, use.arguments[argument], Scope::SubGroup, Collective::Shuffle, source,
                   exists);
    };
    Lanes result = from(0);
    const Lanes second = from(1);
    for (std::size_t i = 0; i < result.size(); ++i)
      result[i] = code.ite(isInFirst, result[i], second.at(i));
    return result;
  });
}

}  // namespace

void addCollectives(Table& table) {
  for (const Scope scope : {Scope::Group, Scope::SubGroup}) {
    const std::string prefix = scope == Scope::Group ? "work_group_" : "sub_group_";
    addCombining(table, prefix + "reduce_", scope, Collective::Reduce);
    addCombining(table, prefix + "scan_inclusive_", scope, Collective::InclusiveScan);
    addCombining(table, prefix + "scan_exclusive_", scope, Collective::ExclusiveScan);
    addVote(table, prefix + "all", scope, Op::And);
    addVote(table, prefix + "any", scope, Op::Or);
  }
  for (const char* shape : {"ni", "nii", "niii"})
    table.add("work_group_broadcast", shape, groupBroadcast);
  addExchange(table, "sub_group_broadcast", Collective::Broadcast);
  addExchange(table, "sub_group_shuffle", Collective::Shuffle);
  addExchange(table, "sub_group_shuffle_xor", Collective::Shuffle, Op::Xor);
  addExchange(table, "sub_group_shuffle_up", Collective::Shuffle, Op::Sub);
  addExchange(table, "sub_group_shuffle_down", Collective::Shuffle, Op::Add);
  table.alias("intel_sub_group_shuffle", "sub_group_shuffle");
  table.alias("intel_sub_group_shuffle_xor", "sub_group_shuffle_xor");
  addSlide(table, "intel_sub_group_shuffle_up", Op::Sub);
  addSlide(table, "intel_sub_group_shuffle_down", Op::Add);
}

}  // namespace clprove::frontend::builtins
