#pragma once

#include <vector>

#include "frontend/lower/builder.hpp"

namespace llvm {
class Instruction;
}

/// Clang gives `long long`, and so every literal such as `1ULL`, 128 bits. Such a value is two
/// 64-bit registers, the low word first.
namespace clprove::frontend {

/// Whether the result or an operand has 128 bits.
bool involvesWide(const llvm::Instruction& instruction);

/// An arithmetic instruction, a conversion or a comparison for which that holds.
Lanes lowerWide(Builder& builder, const llvm::Instruction& instruction,
                const std::vector<Lanes>& operands);

Lanes floatToWide(Builder& builder, ir::Reg value, bool isSigned);

}  // namespace clprove::frontend
