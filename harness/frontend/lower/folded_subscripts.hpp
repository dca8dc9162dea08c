#pragma once

#include <cstdint>
#include <optional>

namespace llvm {
class Instruction;
class Module;
}  // namespace llvm

/// Clang folds `a[0][5]` of a `__local` or `__constant` array to an address, in which the
/// subscripts are lost. Its own bounds checks still have them, so it is asked for those when it has
/// cause.
namespace clprove::frontend {

struct Subscript {
  std::int64_t index = 0;
  std::uint64_t extent = 0;
};

/// Takes Clang's checks out of the code. One that is sure to fail becomes a note on the
/// instruction that uses the folded address.
void absorbBoundsChecks(llvm::Module& module);

/// The subscript that is out of bounds in a constant address of the instruction, if any is.
std::optional<Subscript> foldedSubscript(const llvm::Instruction& instruction);

}  // namespace clprove::frontend
