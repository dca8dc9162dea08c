#include "frontend/lower/dialect.hpp"

#include <llvm/IR/Module.h>

#include "frontend/lower/builder.hpp"

namespace clprove::frontend {

const Dialect& Dialect::of(const llvm::Module& module) {
  using enum ir::Space;
  static constexpr Dialect kOfOpenCl{
      .spaces = {Private, Global, Constant, Local, Private, std::nullopt},
      .bufferAlignment = 128,
      .masksShifts = true};
  static constexpr Dialect kOfCuda{
      .isCuda = true,
      .spaces = {Private, Global, std::nullopt, Local, Constant, Private},
      .bufferAlignment = 256,
      .subGroupSize = 32};
  return module.getTargetTriple().starts_with("nvptx") ? kOfCuda : kOfOpenCl;
}

ir::Space Dialect::spaceOf(unsigned addressSpace) const {
  if (addressSpace < spaces.size() && spaces.at(addressSpace)) return *spaces.at(addressSpace);
  throw Unhandled{"address space " + std::to_string(addressSpace)};
}

}  // namespace clprove::frontend
