// The built-ins that all of a group, or of a sub-group, must reach.
#include "frontend/builtins/collective_code.hpp"

namespace clprove::frontend::builtins {
namespace {

using ir::Collective;
using ir::Query;
using ir::Scope;

constexpr Combiner kCombiners[] = {{"add", Op::Add, Op::Add, Op::FAdd},
                                   {"min", Op::SMin, Op::UMin, Op::FMin},
                                   {"max", Op::SMax, Op::UMax, Op::FMax}};
constexpr Combiner kVotes[] = {{"all", Op::And, Op::And, Op::Const, true},
                               {"any", Op::Or, Op::Or, Op::Const, true}};

Lanes groupBroadcast(Code& code, const Use& use) {
  Reg source = code.constant(term::kI64, 0);
  Reg exists = code.constant(term::kBool, 1);
  for (auto argument = static_cast<unsigned>(use.arguments.size()) - 1; argument > 0; --argument) {
    const Reg size = code.id(Query::LocalSize, argument - 1);
    source = code.apply(Op::Add, code.apply(Op::Mul, source, size), use.scalar(argument));
    exists = code.both(exists, code.test(Op::Ult, use.scalar(argument), size));
  }
  return fetch(code, use.arguments[0], {Scope::Group}, Collective::Broadcast, source, exists);
}

Lanes subGroupBroadcast(Code& code, const Use& use) {
  const Reg source = code.resize(use.scalar(1), term::kI64);
  return fetch(code, use.arguments[0], {Scope::SubGroup}, Collective::Broadcast, source,
               code.test(Op::Ult, source, code.id(Query::SubGroupSize)));
}

}  // namespace

void addCollectives(Table& table) {
  for (const Scope scope : {Scope::Group, Scope::SubGroup}) {
    const std::string prefix = scope == Scope::Group ? "work_group_" : "sub_group_";
    addCombining(table, prefix + "reduce_", {scope}, Collective::Reduce, kCombiners);
    addCombining(table, prefix + "scan_inclusive_", {scope}, Collective::InclusiveScan, kCombiners);
    addCombining(table, prefix + "scan_exclusive_", {scope}, Collective::ExclusiveScan, kCombiners);
    addCombining(table, prefix, {scope}, Collective::Reduce, kVotes);
  }
  for (const char* shape : {"ni", "nii", "niii"})
    table.add("work_group_broadcast", shape, groupBroadcast);
  table.add("sub_group_broadcast", "ni", subGroupBroadcast);
}

}  // namespace clprove::frontend::builtins
