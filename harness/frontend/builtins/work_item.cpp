#include "frontend/builtins/table.hpp"

namespace clprove::frontend::builtins {
namespace {

using ir::Query;

/// The position of a work-item among all of `size`, with the first dimension varying fastest.
Reg linearId(Code& code, Query size, const std::function<Reg(unsigned)>& position) {
  Reg linear = position(2);
  for (const unsigned dimension : {1U, 0U})
    linear = code.apply(Op::Add, code.apply(Op::Mul, linear, code.id(size, dimension)),
                        position(dimension));
  return linear;
}

Lanes globalLinearId(Code& code, const Use& /*use*/) {
  return {linearId(code, Query::GlobalSize, [&](unsigned dimension) {
    return code.apply(Op::Sub, code.id(Query::GlobalId, dimension),
                      code.id(Query::GlobalOffset, dimension));
  })};
}

Lanes localLinearId(Code& code, const Use& /*use*/) {
  return {linearId(code, Query::LocalSize,
                   [&](unsigned dimension) { return code.id(Query::LocalId, dimension); })};
}

Lanes enqueuedSubGroupCount(Code& code, const Use& use) {
  const Reg lastItem = linearId(code, Query::EnqueuedLocalSize, [&](unsigned dimension) {
    return code.applyConstant(Op::Sub, code.id(Query::EnqueuedLocalSize, dimension), 1);
  });
  const Reg lastSubGroup = code.apply(Op::UDiv, lastItem, code.id(Query::MaxSubGroupSize));
  return {code.resize(code.applyConstant(Op::Add, lastSubGroup, 1), use.resultType)};
}

}  // namespace

void addWorkItemFunctions(Table& table) {
  const auto byDimension = [&](const char* name, Query query) {
    table.add(name, "i", [query](Code& code, const Use& use) {
      return Lanes{code.idAlong(query, use.scalar(0))};
    });
  };
  byDimension("get_global_id", Query::GlobalId);
  byDimension("get_local_id", Query::LocalId);
  byDimension("get_group_id", Query::GroupId);
  byDimension("get_global_size", Query::GlobalSize);
  byDimension("get_local_size", Query::LocalSize);
  byDimension("get_enqueued_local_size", Query::EnqueuedLocalSize);
  byDimension("get_num_groups", Query::GroupCount);
  byDimension("get_global_offset", Query::GlobalOffset);

  const auto plain = [&](const char* name, Query query) {
    table.add(name, "", [query](Code& code, const Use& use) {
      return Lanes{code.resize(code.id(query), use.resultType)};
    });
  };
  plain("get_work_dim", Query::Dimensions);
  plain("get_sub_group_id", Query::SubGroupId);
  plain("get_sub_group_local_id", Query::SubGroupLocalId);
  plain("get_sub_group_size", Query::SubGroupSize);
  plain("get_max_sub_group_size", Query::MaxSubGroupSize);
  plain("get_num_sub_groups", Query::SubGroupCount);

  table.add("get_global_linear_id", "", globalLinearId);
  table.add("get_local_linear_id", "", localLinearId);
  table.add("get_enqueued_num_sub_groups", "", enqueuedSubGroupCount);
}

}  // namespace clprove::frontend::builtins
