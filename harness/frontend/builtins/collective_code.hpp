#pragma once

#include <span>

#include "frontend/builtins/table.hpp"

// What the built-ins that work-items call together are made of.
namespace clprove::frontend::builtins {

/// Those who take part in a collective.
struct Party {
  ir::Scope scope = ir::Scope::SubGroup;
  bool isNonUniform = false;
};
inline constexpr Party kActiveLanes{ir::Scope::SubGroup, true};

/// One way to combine values, by their type.
struct Combiner {
  const char* name;
  Op onSigned;
  Op onUnsigned;
  Op onFloats;
  bool isLogical = false;  ///< It takes and gives truth values.
};

/// The value that `op` leaves every other as it is with, in the type of `model`.
Reg identityOf(Code& code, Op op, Reg model);

Reg collective(Code& code, Party party, ir::Collective kind, const Lanes& operands,
               Op op = Op::Const);
/// A reduction or a scan.
Reg combine(Code& code, Party party, ir::Collective kind, Op op, Reg value,
            Reg clusterSize = ir::kNoReg);
/// Adds a reduction or a scan for each combiner, whose name follows the prefix.
void addCombining(Table& table, const std::string& prefix, Party party, ir::Collective kind,
                  std::span<const Combiner> combiners);
/// Each of the values, from the work-item `source`; any value unless that `exists`.
Lanes fetch(Code& code, const Lanes& values, Party party, ir::Collective kind, Reg source,
            Reg exists);
/// The result of a built-in that returns any value but 0 for true.
Reg truthValue(Code& code, Reg condition, Type result);
/// The argument in 64 bits, with the rules for the size of a cluster required.
Reg clusterSize(Code& code, Reg argument);
/// Requires the value to be the same for all active work-items.
void requireUniform(Code& code, Reg value);

}  // namespace clprove::frontend::builtins
