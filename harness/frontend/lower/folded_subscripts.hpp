#pragma once

#include <cstdint>
#include <optional>

namespace llvm {
class Instruction;
class Module;
class Value;
}  // namespace llvm

/// Clang folds `a[0][5]` of a `__local` or `__constant` array to an address, in which the
/// subscripts are lost. The bounds checks that it is asked to emit still have them.
namespace clprove::frontend {

struct Subscript {
  std::int64_t index = 0;
  std::uint64_t extent = 0;
  bool failsCheck = false;  ///< Where Clang sees no plain access, it lets `index == extent` pass.
};

/// Takes Clang's checks out of the code. A constant subscript outside its array becomes a note on
/// the instruction that uses the folded address.
void absorbBoundsChecks(llvm::Module& module);

/// The subscript out of bounds that gave this constant operand of the instruction, if one did and
/// the address is still inside its variable.
std::optional<Subscript> foldedSubscript(const llvm::Instruction& user, const llvm::Value& address);

}  // namespace clprove::frontend
