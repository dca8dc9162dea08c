#include "frontend/module.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SHA256.h>

#include <algorithm>
#include <set>

#include <llvm/IR/Instructions.h>
#include "frontend/builtins/call.hpp"
#include "frontend/lower/debug_info.hpp"
#include "frontend/lower/folded_subscripts.hpp"
#include "frontend/lower/lower.hpp"
#include "frontend/lower/precision.hpp"
#include "frontend/source/clang.hpp"
#include "frontend/source/text.hpp"
#include "ir/optimize.hpp"
#include "ir/verify.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::frontend {

namespace {

template <typename T>
void append(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

struct Definition {
  std::string name;
  SourceLocation location;
  const llvm::Function* function = nullptr;
};

std::unique_ptr<llvm::Module> parse(const std::string& bitcode, llvm::LLVMContext& context) {
  auto module = llvm::parseBitcodeFile(llvm::MemoryBufferRef(bitcode, "kernel"), context);
  if (!module) {
    throw Error(fmt::format("cannot read what Clang wrote ({}); it must be Clang {}",
                            llvm::toString(module.takeError()), LLVM_VERSION_MAJOR));
  }
#if LLVM_VERSION_MAJOR >= 19
  (*module)->setIsNewDbgInfoFormat(false);
#endif
  absorbBoundsChecks(**module);
  return std::move(*module);
}

std::vector<Definition> findDefinitions(const llvm::Module& module) {
  std::vector<Definition> definitions;
  for (const llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    const llvm::DISubprogram* source = function.getSubprogram();
    definitions.push_back({std::string(builtins::sourceName(function.getName())),
                           locationOf(source, source != nullptr ? source->getLine() : 0),
                           &function});
  }
  std::stable_sort(
      definitions.begin(), definitions.end(),
      [](const Definition& a, const Definition& b) { return a.location < b.location; });
  return definitions;
}

}  // namespace

struct Module::State {
  State(const Program& program, const Toolchain& toolchain) : path(program.path) {
#if LLVM_VERSION_MAJOR < 17
    context.setOpaquePointers(false);
#endif
    addUnit(program, toolchain);
    for (const LinkedUnit& unit : program.linked) {
      addUnit({.language = program.language,
               .path = unit.path,
               .text = unit.text,
               .options = unit.options,
               .includes = program.includes,
               .deviceMacros = program.deviceMacros},
              toolchain);
    }
  }

  void addUnit(const Program& unit, const Toolchain& toolchain) {
    const Compilation compilation = compile(unit, toolchain);
    deviceMacros = compilation.deviceMacros;
    hash.update(compilation.output);
    modules.push_back(parse(compilation.output, context));
    symbols.add(*modules.back());
    append(definitions, findDefinitions(*modules.back()));
    append(allowComments, findAllowComments(tidyPath(unit.path), unit.text));
    for (const auto& [name, contents] : compilation.includes) {
      if (includes.try_emplace(name, contents).second)
        append(allowComments, findAllowComments(name, contents));
    }
    assumptions.insert(compilation.assumptions.begin(), compilation.assumptions.end());
    dividesByZero |= compilation.dividesByZero;
  }

  [[nodiscard]] std::vector<std::string> names(bool onlyKernels) const {
    std::vector<std::string> found;
    for (const Definition& definition : definitions) {
      const bool isKernel = definition.function->getCallingConv() == llvm::CallingConv::SPIR_KERNEL;
      if (definition.location.file != kAppendixName && (isKernel || !onlyKernels)) {
        found.push_back(definition.name);
      }
    }
    return found;
  }

  [[nodiscard]] const llvm::Function& find(const std::string& name) const {
    const auto hasName = [&](const Definition& definition) { return definition.name == name; };
    const auto count = std::count_if(definitions.begin(), definitions.end(), hasName);
    if (count == 0) {
      throw Error(fmt::format("{} defines no function '{}'; {}", path, name,
                              suggestNames(name, names(false), "functions")));
    }
    if (count > 1) throw Error(fmt::format("{} has {} overloads of '{}'", path, count, name));
    return *std::find_if(definitions.begin(), definitions.end(), hasName)->function;
  }

  std::string path;
  llvm::LLVMContext context;
  std::vector<std::unique_ptr<llvm::Module>> modules;
  llvm::SHA256 hash;  ///< Of their bitcode.
  Symbols symbols;
  std::map<std::string, std::string> includes;
  std::vector<std::string> deviceMacros;
  std::set<std::string> assumptions;
  bool dividesByZero = false;
  std::vector<Definition> definitions;
  std::vector<AllowComment> allowComments;
  std::map<std::pair<std::string, bool>, ir::Function> lowered;
};

Module::Module(const Program& program, const Toolchain& toolchain)
    : state_(std::make_unique<State>(program, toolchain)) {}

Module::~Module() = default;

std::unique_ptr<Module> Module::extended(const Program& program, const Toolchain& toolchain) {
  constexpr std::size_t kFewKernels = 8;
  if (!program.linked.empty() || kernels().size() < kFewKernels) return nullptr;
  Program declarations = program;
  declarations.text = withoutKernelBodies(program.text);
  declarations.deviceMacros = state_->deviceMacros;
  std::unique_ptr<Module> module;
  try {
    module = std::make_unique<Module>(declarations, toolchain);
  } catch (const BuildError&) {
    return nullptr;
  }
  State& own = *module->state_;
  const auto lacksBody = [&](const llvm::Function& function) {
    return &state_->symbols.resolve(function) != &function;
  };
  if (std::ranges::any_of(*own.modules[0], lacksBody)) return nullptr;
  std::erase_if(own.definitions,
                [](const Definition& one) { return !one.name.starts_with("__clprove_"); });
  own.assumptions = state_->assumptions;
  own.allowComments = state_->allowComments;
  own.hash.update(fingerprint());
  module->base_ = this;
  return module;
}

std::vector<std::string> Module::kernels() const {
  return (base_ != nullptr ? *base_ : *this).state_->names(true);
}

std::vector<std::string> Module::functions() const {
  return (base_ != nullptr ? *base_ : *this).state_->names(false);
}

bool Module::isOwn(const std::string& function) const {
  if (base_ != nullptr) return base_->isOwn(function);
  return std::ranges::any_of(state_->definitions, [&](const Definition& one) {
    return one.name == function && one.location.file == tidyPath(state_->path);
  });
}

bool Module::calls(const std::string& caller, const std::string& callee) const {
  if (base_ != nullptr) return base_->calls(caller, callee);
  return std::ranges::any_of(state_->find(callee).users(), [&](const llvm::User* user) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    return call != nullptr &&
           std::string(builtins::sourceName(call->getFunction()->getName())) == caller;
  });
}

const ir::Function& Module::function(const std::string& name, bool boundsErrors) {
  if (base_ != nullptr && std::ranges::count(state_->definitions, name, &Definition::name) == 0)
    return base_->function(name, boundsErrors);
  if (const auto known = state_->lowered.find({name, boundsErrors}); known != state_->lowered.end())
    return known->second;
  ir::Graph graph = lower(state_->find(name), state_->symbols, state_->dividesByZero);
  chooseErrorBounds(graph, boundsErrors);
  for (const std::string& assumption : state_->assumptions) {
    graph.function.assumptions.push_back(assumption);
  }
  ir::Function function = ir::optimize(std::move(graph));
  ir::verify(function);
  return state_->lowered[{name, boundsErrors}] = std::move(function);
}

const std::map<std::string, std::string>& Module::includes() const { return state_->includes; }

const std::vector<AllowComment>& Module::allowComments() const { return state_->allowComments; }

std::string Module::fingerprint() const {
  llvm::SHA256 hash = state_->hash;
  for (const AllowComment& comment : state_->allowComments) {
    hash.update(
        fmt::format("\n{} {}:{}", comment.kind, comment.location.file, comment.location.line));
  }
  return llvm::toHex(hash.final(), true);
}

}  // namespace clprove::frontend
