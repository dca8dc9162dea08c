#pragma once

#include <cstddef>

namespace clprove::frontend {

inline constexpr std::size_t kMaxSourceBytes = std::size_t{16} << 20;  ///< Of each file.
inline constexpr unsigned kMaxBracketDepth = 256;
inline constexpr unsigned kMaxCompileSeconds = 120;
inline constexpr std::size_t kMaxCallDepth = 256;
inline constexpr std::size_t kMaxInlinedInstructions = 1'000'000;  ///< Of LLVM.
inline constexpr std::size_t kMaxInstructions = 4'000'000;         ///< Ours, before optimisation.
inline constexpr std::size_t kMaxFields = std::size_t{1} << 20;    ///< Scalars in one struct.
inline constexpr std::size_t kMaxValueLanes = 4096;  ///< Of a struct that is returned.
inline constexpr std::size_t kMaxAllocatedBytes = std::size_t{1} << 26;  ///< At once, by host code.
inline constexpr std::size_t kMaxVariableBytes = std::size_t{1} << 28;  ///< Of a declared variable.

}  // namespace clprove::frontend
