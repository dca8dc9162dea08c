#include <fmt/core.h>
#include <llvm/IR/IntrinsicInst.h>

#include "frontend/lower/debug_info.hpp"
#include "frontend/lower/frame.hpp"
#include "frontend/lower/types.hpp"
#include "frontend/lower/wide.hpp"

namespace clprove::frontend {

namespace {

/// Two units name their structs apart, so their types cannot be compared as they are.
bool haveSameShape(const llvm::Function& a, const llvm::Function& b) {
  const auto isSame = [](const llvm::Argument& x, const llvm::Argument& y) {
    return tryShapeOf(*x.getType()) == tryShapeOf(*y.getType()) &&
           x.hasByValAttr() == y.hasByValAttr();
  };
  return &a == &b || (tryShapeOf(*a.getReturnType()) == tryShapeOf(*b.getReturnType()) &&
                      std::equal(a.arg_begin(), a.arg_end(), b.arg_begin(), b.arg_end(), isSame));
}

/// For these built-ins, `&a[y][x]` is an access to that element, and not the start of a range.
bool accessesOneElement(const std::string& builtin) {
  static const std::set<std::string> kWithSecondResult{"fract", "frexp",  "lgamma_r",
                                                       "modf",  "remquo", "sincos"};
  return builtin.starts_with("atom") || kWithSecondResult.contains(builtin);
}

}  // namespace

Lanes Frame::lowerCall(const llvm::CallInst& call) {
  if (call.isInlineAsm())
    throw Unhandled{context_.dialect.isCuda ? "inline PTX" : "inline assembly"};
  const llvm::Function* callee = call.getCalledFunction();
  if (callee == nullptr) throw Unhandled{"a call that is indirect or does not match its function"};
  const llvm::Function& definition = context_.symbols.resolve(*callee);
  if (!haveSameShape(*callee, definition)) {
    throw Unhandled{fmt::format("calling '{}' with other parameters than its definition's",
                                nameOf(definition))};
  }
  if (!definition.isDeclaration()) return inlineCall(call, definition);
  if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&call)) {
    if (std::optional<Lanes> result = lowerIntrinsic(*intrinsic)) return *result;
  }
  if (std::optional<Lanes> result = lowerHeapCall(call, callee->getName())) return *result;
  return callBuiltin(call, *callee);
}

std::optional<Lanes> Frame::lowerIntrinsic(const llvm::IntrinsicInst& call) {
  switch (call.getIntrinsicID()) {
    case llvm::Intrinsic::lifetime_start:
      forget(*call.getArgOperand(1)->stripPointerCasts());
      break;
    case llvm::Intrinsic::lifetime_end: {
      const llvm::Value& address = *call.getArgOperand(1)->stripPointerCasts();
      if (!body_.slot(address).inRegisters) builder_.endScope(pointerOf(address));
      break;
    }
    case llvm::Intrinsic::dbg_declare: {
      // Clang omits the markers of a variable that follows a label or that a jump can bypass.
      const auto& note = llvm::cast<llvm::DbgDeclareInst>(call);
      const auto* alloca = llvm::dyn_cast_or_null<llvm::AllocaInst>(note.getAddress());
      if (alloca != nullptr && !body_.slot(*alloca).hasLifetime &&
          !note.getVariable()->isParameter()) {
        forget(*alloca);
      }
      break;
    }
    case llvm::Intrinsic::umul_with_overflow: {
      const Lanes factors{valueOf(*call.getArgOperand(0)).at(0),
                          valueOf(*call.getArgOperand(1)).at(0)};
      const term::Type type = builder_.graph.typeOf(factors[0]);
      if (involvesWide(call)) return std::nullopt;
      const ir::Reg high = builder_.compute(term::Op::UMulHigh, type, factors);
      return Lanes{builder_.compute(term::Op::Mul, type, factors),
                   builder_.compute(term::Op::Ne, term::kBool, {high, builder_.constant(type, 0)})};
    }
    case llvm::Intrinsic::trap:
      // Then lowerTerminator reports it.
      if (context_.dialect.isCuda && llvm::isa<llvm::UnreachableInst>(call.getNextNode())) break;
      return std::nullopt;
    case llvm::Intrinsic::dbg_label:
    case llvm::Intrinsic::dbg_value:
    case llvm::Intrinsic::var_annotation: break;
    case llvm::Intrinsic::memcpy:
    case llvm::Intrinsic::memmove:
    case llvm::Intrinsic::memset: lowerBlockTransfer(call); break;
    case llvm::Intrinsic::fptosi_sat:
    case llvm::Intrinsic::fptoui_sat: {
      // These are plain casts: Clang is told to spell them so, which it cannot fold to poison.
      const bool isSigned = call.getIntrinsicID() == llvm::Intrinsic::fptosi_sat;
      const term::Type type = shapeOf(*call.getType()).front();
      Lanes lanes = valueOf(*call.getArgOperand(0));
      if (isWide(*call.getType())) return floatToWide(builder_, lanes[0], isSigned);
      for (ir::Reg& lane : lanes) {
        lane = builder_.compute(isSigned ? term::Op::FToS : term::Op::FToU, type, {lane});
      }
      return lanes;
    }
    default: return std::nullopt;
  }
  return Lanes{};
}

Lanes Frame::inlineCall(const llvm::CallInst& call, const llvm::Function& callee) {
  const std::uint32_t site = builder_.site;
  const SourceLocation where = builder_.graph.function.sites[site].location;
  Frame frame(context_, callee);
  std::vector<Lanes> arguments;
  for (const llvm::Argument& parameter : callee.args()) {
    const llvm::Value& argument = *call.getArgOperand(parameter.getArgNo());
    arguments.push_back(valueOf(argument));
    if (frame.isOfLibrary_ && isPointer(*argument.getType()) &&
        (parameter.getDereferenceableBytes() != 0 || accessesOneElement(nameOf(callee))))
      checkSubscripts(call, argument);
    if (!parameter.hasByValAttr()) continue;
    llvm::Type& type = *parameter.getParamByValType();
    const std::uint64_t alignment = parameter.getParamAlign().valueOrOne().value();
    const Pointer copy = frame.allocate(parameter, type, alignment);
    checkSubscripts(call, argument);
    noteCopy(argument, type);
    builder_.reset(copy);
    builder_.copy(copy, Pointer::of(arguments.back()), context_.dataLayout.getTypeAllocSize(&type),
                  alignment);
    arguments.back() = copy.lanes();
  }
  if (!frame.isOfLibrary_) context_.calls.insert(context_.calls.begin(), {nameOf(callee), where});
  Lanes result = frame.run(arguments);
  if (!frame.isOfLibrary_) context_.calls.erase(context_.calls.begin());
  builder_.site = site;
  return result;
}

Lanes Frame::callBuiltin(const llvm::CallInst& call, const llvm::Function& callee) {
  if (involvesWide(call) && callee.getName() != "printf")
    throw Unhandled{fmt::format("calling '{}' on 'long long'", nameOf(callee))};
  builtins::Call request{.symbol = callee.getName(), .resultIsUsed = !call.use_empty()};
  request.isCuda = context_.dialect.isCuda;
  for (const llvm::Value* argument : call.args()) {
    request.arguments.push_back(valueOf(*argument));
    if (isPointer(*argument->getType()) && accessesOneElement(nameOf(callee)))
      checkSubscripts(call, *argument);
  }
  if (!call.getType()->isVoidTy()) {
    const std::vector<term::Type> shape = shapeOf(*call.getType());
    request.resultType = shape.front();
    request.resultLanes = static_cast<unsigned>(shape.size());
  }
  std::optional<Lanes> result = builtins::lowerBuiltin(builder_, request);
  if (!result) {
    throw Unhandled{
        fmt::format("calling '{}', which the program does not define,", nameOf(callee))};
  }
  return *result;
}

}  // namespace clprove::frontend
