#include "frontend/lower/call_graph.hpp"

#include <fmt/core.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <algorithm>
#include <map>
#include <vector>

#include "frontend/limits.hpp"
#include "frontend/lower/debug_info.hpp"
#include "frontend/lower/dialect.hpp"
#include "frontend/lower/symbols.hpp"
#include "support/error.hpp"

namespace clprove::frontend {

namespace {

struct Extent {
  std::size_t instructions = 0;
  std::size_t depth = 0;
};

class Measurer {
 public:
  explicit Measurer(const Symbols& symbols) : symbols_(symbols) {}

  Extent measure(const llvm::Function& function, const SourceLocation& call) {
    if (const auto known = extents_.find(&function); known != extents_.end()) return known->second;
    refuseRecursion(function, call);
    limit({.depth = active_.size()}, call);
    active_.push_back(&function);
    Extent extent;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      ++extent.instructions;
      const auto* inner = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (inner == nullptr || inner->getCalledFunction() == nullptr) continue;
      const llvm::Function& callee = symbols_.resolve(*inner->getCalledFunction());
      if (callee.isDeclaration()) continue;
      const SourceLocation where =
          inner->getDebugLoc() ? locationOf(*inner->getDebugLoc().get()) : call;
      const Extent inlined = measure(callee, where);
      extent = {extent.instructions + inlined.instructions,
                std::max(extent.depth, inlined.depth + 1)};
      limit(extent, where);
    }
    active_.pop_back();
    return extents_[&function] = extent;
  }

 private:
  static void limit(const Extent& extent, const SourceLocation& where) {
    if (extent.depth > kMaxCallDepth) {
      throw GaveUp(GaveUp::Reason::Limit,
                   fmt::format("calls nest more than {} deep", kMaxCallDepth),
                   "merge some of the functions", where);
    }
    if (extent.instructions > kMaxInlinedInstructions) {
      throw GaveUp(GaveUp::Reason::Limit,
                   fmt::format("the code has more than {} instructions with its calls inlined",
                               kMaxInlinedInstructions),
                   "turn repeated calls into a loop", where);
    }
  }

  void refuseRecursion(const llvm::Function& callee, const SourceLocation& where) const {
    std::string cycle;
    for (auto caller = std::find(active_.begin(), active_.end(), &callee); caller != active_.end();
         ++caller) {
      cycle += fmt::format("{} -> ", nameOf(**caller));
    }
    if (cycle.empty()) return;
    if (Dialect::of(*callee.getParent()).isCuda) {
      throw GaveUp(GaveUp::Reason::Unsupported,
                   fmt::format("recursion is not supported: {}{}", cycle, nameOf(callee)), {},
                   where);
    }
    throw BuildError(fmt::format("{}:{}:{}: error: OpenCL C does not allow recursion: {}{}",
                                 where.file, where.line, where.column, cycle, nameOf(callee)),
                     where);
  }

  const Symbols& symbols_;
  std::vector<const llvm::Function*> active_;
  std::map<const llvm::Function*, Extent> extents_;
};

}  // namespace

void requireInlinable(const llvm::Function& function, const Symbols& symbols) {
  Measurer(symbols).measure(function, {});
}

std::vector<const llvm::CallInst*> callsOf(const llvm::Function& function,
                                           std::string_view symbol) {
  std::vector<const llvm::CallInst*> calls;
  llvm::SetVector<const llvm::Function*> reached;
  reached.insert(&function);
  for (std::size_t at = 0; at < reached.size(); ++at) {
    for (const llvm::Instruction& instruction : llvm::instructions(*reached[at])) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr || call->getCalledFunction() == nullptr) continue;
      reached.insert(call->getCalledFunction());
      if (std::string_view(call->getCalledFunction()->getName()) == symbol) calls.push_back(call);
    }
  }
  return calls;
}

}  // namespace clprove::frontend
