#include "frontend/builtins/collective_code.hpp"

#include <limits>

namespace clprove::frontend::builtins {

using ir::Collective;

Reg identityOf(Code& code, Op op, Reg model) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const std::uint64_t ones = code.type(model).mask();
  switch (op) {
    case Op::SMin: return code.integerLike(model, ones >> 1);
    case Op::SMax: return code.integerLike(model, ~(ones >> 1));
    case Op::And:
    case Op::UMin: return code.integerLike(model, ones);
    case Op::FMin: return code.floatLike(model, kInfinity);
    case Op::FMax: return code.floatLike(model, -kInfinity);
    case Op::Mul: return code.integerLike(model, 1);
    case Op::FMul: return code.floatLike(model, 1);
    default: return code.integerLike(model, 0);
  }
}

Reg collective(Code& code, Party party, Collective kind, const Lanes& operands, Op op) {
  return code.define({.opcode = ir::Opcode::Collective,
                      .operands = operands,
                      .type = code.type(operands[0]),
                      .op = op,
                      .scope = party.scope,
                      .collective = kind,
                      .isNonUniform = party.isNonUniform});
}

Reg combine(Code& code, Party party, Collective kind, Op op, Reg value, Reg clusterSize) {
  Lanes operands{value, identityOf(code, op, value)};
  if (kind == Collective::ClusteredReduce) operands.push_back(clusterSize);
  return collective(code, party, kind, operands, op);
}

void addCombining(Table& table, const std::string& prefix, Party party, Collective kind,
                  std::span<const Combiner> combiners) {
  const bool isClustered = kind == Collective::ClusteredReduce;
  for (const Combiner& combiner : combiners) {
    const std::string shape = combiner.onFloats == Op::Const ? "i" : "n";
    table.addLanewise(
        prefix + combiner.name, isClustered ? shape + "i" : shape, [=](Code& code, const Lane& x) {
          const Op op = x.result.isFloat() ? combiner.onFloats
                                           : x.bySign(combiner.onSigned, combiner.onUnsigned);
          const Reg result =
              combine(code, party, kind, op, combiner.isLogical ? code.isNonZero(x.a) : x.a,
                      isClustered ? clusterSize(code, x.b) : ir::kNoReg);
          return combiner.isLogical ? truthValue(code, result, x.result) : result;
        });
  }
}

Lanes fetch(Code& code, const Lanes& values, Party party, Collective kind, Reg source, Reg exists) {
  const Reg safeSource = code.ite(exists, source, code.integerLike(source, 0));
  Lanes result;
  for (const Reg value : values) {
    const Reg fetched = code.variable(collective(code, party, kind, {value, safeSource}));
    code.when(code.negate(exists), [&] { code.assign(fetched, code.arbitrary(code.type(value))); });
    result.push_back(fetched);
  }
  return result;
}

Reg truthValue(Code& code, Reg condition, Type result) {
  code.assumption(std::string(code.name()) + " returns 1 for true");
  return code.resize(condition, result);
}

Reg clusterSize(Code& code, Reg argument) {
  const Reg size = code.resize(argument, term::kI64);
  code.require(code.testConstant(Op::Eq, code.apply(Op::PopCount, size), 1),
               "a cluster size that is no power of two");
  code.require(code.test(Op::Ule, size, code.id(ir::Query::MaxSubGroupSize)),
               "clusters that are larger than a sub-group");
  return size;
}

void requireUniform(Code& code, Reg value) {
  if (!code.known(value)) collective(code, kActiveLanes, Collective::Agree, {value});
}

}  // namespace clprove::frontend::builtins
