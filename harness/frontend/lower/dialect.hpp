#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ir/instruction.hpp"

namespace llvm {
class Module;
}

namespace clprove::frontend {

/// Where the languages differ, once Clang has made LLVM's IR of them.
struct Dialect {
  bool isCuda = false;  ///< Whose built-ins, names and kinds of variable it has.
  /// By the number of an address space; a generic pointer may point to private memory.
  std::array<std::optional<ir::Space>, 6> spaces;
  std::uint32_t bufferAlignment = 1;  ///< What every device gives a buffer at least.
  std::optional<std::uint32_t> subGroupSize;
  bool masksShifts = false;  ///< Otherwise a count that is not below the width is undefined.

  /// By its target.
  static const Dialect& of(const llvm::Module& module);
  /// Throws Unhandled for a number that the language does not have.
  [[nodiscard]] ir::Space spaceOf(unsigned addressSpace) const;
};

/// What a module does not tell of the source that it came from.
struct Surroundings {
  bool dividesByZero = false;  ///< Clang warned of it, which explains the poison that it leaves.
  std::set<std::string> libraryFiles;  ///< Their code counts as a part of the line that calls it.
  std::set<std::string> namedByHost;   ///< The words of host code that was left out,
  std::set<std::string> namedByOtherKernels;  ///< and of such device code.
  std::vector<std::string> assumptions;
};

}  // namespace clprove::frontend
