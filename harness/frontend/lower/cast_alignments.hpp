#pragma once

namespace llvm {
class MemCpyInst;
class Module;
class Type;
}  // namespace llvm

namespace clprove::frontend {

/// In `*(float4*)array`, Clang gives the access the alignment of the array, which it knows.
/// NVIDIA's compiler relies on that of the type, so this gives it to such accesses. False if the
/// module's pointers have no types to tell them by.
bool restoreCastAlignments(llvm::Module& module);

/// The struct or array that is copied whole; null for other copies, or if pointers have no types.
const llvm::Type* copiedType(const llvm::MemCpyInst& copy);

}  // namespace clprove::frontend
