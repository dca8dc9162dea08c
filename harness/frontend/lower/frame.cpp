#include "frontend/lower/frame.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Intrinsics.h>

#include "frontend/lower/debug_info.hpp"
#include "frontend/lower/types.hpp"

namespace clprove::frontend {

namespace {

constexpr term::Type kCounterType = term::kI32;

}  // namespace

Frame::Frame(Context& context, const llvm::Function& function)
    : context_(context),
      builder_(context.builder),
      function_(function),
      body_(context.bodies.try_emplace(&function, function).first->second),
      isOfLibrary_(context.surroundings.libraryFiles.contains(
          locationOf(function.getSubprogram(), 0).file)) {}

Lanes Frame::run(const std::vector<Lanes>& arguments) {
  for (const llvm::Argument& argument : function_.args()) {
    values_[&argument] = arguments.at(argument.getArgNo());
  }
  for (const llvm::BasicBlock* block : body_.blocks()) {
    blocks_[block] = block->isEntryBlock() ? builder_.block : builder_.graph.newBlock();
    for (const llvm::PHINode& phi : block->phis()) {
      values_[&phi] = builder_.newRegisters(tryShapeOf(*phi.getType()));
    }
  }
  std::vector<ir::Loop>& allLoops = builder_.graph.function.loops;
  for (const Body::Loop& loop : body_.loops()) {
    loops_.push_back(
        {static_cast<std::uint32_t>(allLoops.size()), builder_.newRegister(kCounterType)});
    allLoops.emplace_back();
    builder_.graph.blocks[blocks_[loop.header]].startedLoops.push_back(loops_.back().index);
    builder_.assign({loops_.back().counter}, {builder_.constant(kCounterType, 0)});
  }
  result_ = builder_.newRegisters(tryShapeOf(*function_.getReturnType()));
  for (const ir::Reg lane : result_)
    builder_.undefine(lane, builder_.newVariable(variableAt(function_)));
  exit_ = builder_.graph.newBlock();

  for (const llvm::BasicBlock* block : body_.blocks()) lowerBlock(*block);
  builder_.block = exit_;
  // Parameters and compound literals have no marker, and a result is read after the markers.
  for (const Pointer object : objects_) builder_.endScope(object);
  return result_;
}

void Frame::lowerBlock(const llvm::BasicBlock& block) {
  builder_.block = blocks_[&block];
  for (const llvm::Instruction& instruction : block) {
    locate(instruction.getDebugLoc().get());
    const std::size_t outerLoops = builder_.loops.size();
    for (std::size_t loop = 0; llvm::isa<llvm::CallInst>(instruction) && loop < loops_.size();
         ++loop) {
      if (body_.contains(body_.loops()[loop], instruction)) builder_.loops.push_back(loops_[loop]);
    }
    try {
      lowerInstruction(instruction);
    } catch (const Unhandled& unhandled) {
      values_[&instruction] = giveUpOn(*instruction.getType(), unhandled.message);
      if (instruction.isTerminator()) builder_.jump(exit_);
    }
    builder_.loops.resize(outerLoops);
  }
}

void Frame::lowerInstruction(const llvm::Instruction& instruction) {
  if (instruction.isTerminator()) return lowerTerminator(instruction);
  if (llvm::isa<llvm::PHINode>(instruction)) return;
  if (const auto* alloca = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
    return declareSlot(*alloca);
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) return lowerStore(*store);

  Lanes result;
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    result = lowerLoad(*load);
  } else if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    result = lowerCall(*call);
  } else if (!llvm::isa<llvm::BitCastInst>(instruction) ||
             !body_.slot(*instruction.getOperand(0)).inRegisters) {
    // A slot in registers has no address, and is cast only for its lifetime markers.
    result = lowerOperation(instruction);
  }
  values_[&instruction] = std::move(result);
}

void Frame::lowerTerminator(const llvm::Instruction& instruction) {
  const llvm::BasicBlock& from = *instruction.getParent();
  if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction)) {
    if (branch->isUnconditional()) return builder_.jump(edge(from, *branch->getSuccessor(0)));
    const ir::Reg condition = valueOf(*branch->getCondition()).at(0);
    if (const auto* test = llvm::dyn_cast<llvm::Instruction>(branch->getCondition())) {
      locate(test->getDebugLoc().get());
    }
    const ir::BlockId taken = edge(from, *branch->getSuccessor(0));
    return builder_.branch(condition, taken, edge(from, *branch->getSuccessor(1)));
  }
  if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction))
    return lowerSwitch(*choice);
  if (const auto* exit = llvm::dyn_cast<llvm::ReturnInst>(&instruction)) {
    if (exit->getReturnValue() != nullptr)
      builder_.assign(result_, valueOf(*exit->getReturnValue()));
    return builder_.jump(exit_);
  }
  const auto* last =
      llvm::dyn_cast_or_null<llvm::CallInst>(instruction.getPrevNonDebugInstruction());
  // Clang puts a trap where a function lacks its `return`.
  const bool lacksReturn = last != nullptr && last->getIntrinsicID() == llvm::Intrinsic::trap;
  if (context_.dialect.isCuda && llvm::isa<llvm::UnreachableInst>(instruction) &&
      (last == nullptr || !last->doesNotReturn() || lacksReturn)) {
    builder_.require(builder_.constant(term::kBool, 0),
                     lacksReturn ? "reaching the end of a function that must return a value"
                                 : "reaching code that is marked as unreachable");
    return builder_.jump(exit_);
  }
  throw Unhandled{llvm::isa<llvm::UnreachableInst>(instruction)
                      ? "reaching code that is marked as unreachable"
                      : "a computed jump"};
}

void Frame::lowerSwitch(const llvm::SwitchInst& instruction) {
  const llvm::BasicBlock& from = *instruction.getParent();
  const Lanes value = valueOf(*instruction.getCondition());
  // Clang's own switch after a cleanup has a case for every value, and this block as its default.
  const bool isExhaustive = instruction.getDefaultDest()->getName() == "unreachable" &&
                            instruction.getDefaultDest()->size() == 1 && !instruction.getDebugLoc();
  for (const auto& label : instruction.cases()) {
    if (isExhaustive && label.getCaseIndex() + 1 == instruction.getNumCases()) {
      return builder_.jump(edge(from, *label.getCaseSuccessor()));
    }
    const Lanes wanted = valueOf(*label.getCaseValue());
    ir::Reg matches = builder_.compute(term::Op::Eq, term::kBool, {value[0], wanted[0]});
    if (isWide(*label.getCaseValue()->getType())) {
      const ir::Reg high = builder_.compute(term::Op::Eq, term::kBool, {value[1], wanted[1]});
      matches = builder_.compute(term::Op::And, term::kBool, {matches, high});
    }
    const ir::BlockId next = builder_.graph.newBlock();
    builder_.branch(matches, edge(from, *label.getCaseSuccessor()), next);
    builder_.block = next;
  }
  builder_.jump(edge(from, *instruction.getDefaultDest()));
}

/// A block that sets the phis and loop counters for an edge, and then takes it.
ir::BlockId Frame::edge(const llvm::BasicBlock& from, const llvm::BasicBlock& to) {
  const ir::BlockId start = builder_.graph.newBlock();
  const ir::BlockId current = std::exchange(builder_.block, start);
  for (const llvm::PHINode& phi : to.phis()) {
    Lanes incoming;
    try {
      incoming = valueOf(*phi.getIncomingValueForBlock(&from));
    } catch (const Unhandled& unhandled) {
      incoming = giveUpOn(*phi.getType(), unhandled.message);
    }
    builder_.assign(values_[&phi], incoming);
  }
  for (std::size_t index = 0; index < loops_.size(); ++index) {
    const Body::Loop& loop = body_.loops()[index];
    const ir::Reg counter = loops_[index].counter;
    if (!body_.contains(loop, to)) continue;
    if (!body_.contains(loop, from)) {
      builder_.assign({counter}, {builder_.constant(kCounterType, 0)});
    } else if (&to == loop.header) {
      const ir::Reg one = builder_.constant(kCounterType, 1);
      builder_.assign({counter}, {builder_.compute(term::Op::Add, kCounterType, {counter, one})});
    }
  }
  builder_.jump(blocks_[&to]);
  builder_.block = current;
  return start;
}

/// Code with no place of its own keeps the last one.
void Frame::locate(const llvm::DILocation* location) {
  if (location == nullptr || location->getLine() == 0 || isOfLibrary_) return;
  std::vector<Site>& sites = builder_.graph.function.sites;
  const auto [entry, isNew] = sites_.try_emplace(location, sites.size());
  if (isNew) sites.push_back({locationOf(*location), context_.calls});
  builder_.site = entry->second;
}

Lanes Frame::giveUpOn(const llvm::Type& type, const std::string& message) {
  builder_.unsupported(message);
  Lanes lanes;
  for (const term::Type lane : tryShapeOf(type)) {
    lanes.push_back(builder_.produce(ir::Opcode::Arbitrary, lane, {}));
  }
  return lanes;
}

}  // namespace clprove::frontend
