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
#include "frontend/cuda/source.hpp"
#include "frontend/lower/call_graph.hpp"
#include "frontend/lower/cast_alignments.hpp"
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

/// The function that a CUDA unit was built for. Throws if it needs one that did not build.
const llvm::Function& entryOf(const llvm::Module& module, const cuda::Build& build) {
  const auto variable = llvm::find_if(module.globals(), [](const llvm::GlobalVariable& one) {
    return one.getName().contains(cuda::kEntry);
  });
  const auto* entry =
      variable != module.global_end()
          ? llvm::dyn_cast<llvm::Function>(variable->getInitializer()->stripPointerCasts())
          : nullptr;
  if (entry == nullptr || entry->isDeclaration())
    throw Error("the function is declared with this name, but not defined");
  const std::vector<const llvm::CallInst*> calls = callsOf(*entry, cuda::kUnbuilt);
  if (calls.empty()) return *entry;
  const auto* number = llvm::cast<llvm::ConstantInt>(calls[0]->getArgOperand(0));
  std::rethrow_exception(build.unbuilt.at(number->getZExtValue()));
}

}  // namespace

bool isNameOf(std::string_view spelling, std::string_view name) {
  const std::string bare(trim(spelling.substr(0, spelling.find_first_of("<("))));
  return ("::" + std::string(name)).ends_with(bare.starts_with("::") ? bare : "::" + bare);
}

struct Module::State {
  State(const Program& program, const Toolchain& toolchain) : path(program.path) {
#if LLVM_VERSION_MAJOR < 17
    context.setOpaquePointers(false);
#endif
    if (program.isCuda()) {
      source = std::make_unique<cuda::Source>(program, toolchain);
      dividesCorrectly = !program.relaxesMath();
      for (const std::string& text : parseCudaOptions(program.options).assumptions)
        assumptions.insert(text);
      allowComments = findAllowComments(tidyPath(path), program.text);
      addIncludes(source->includes());
      return;
    }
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
    addIncludes(compilation.includes);
    assumptions.insert(compilation.assumptions.begin(), compilation.assumptions.end());
    surroundings.dividesByZero |= compilation.dividesByZero;
  }

  void addIncludes(const std::map<std::string, std::string>& files) {
    for (const auto& [name, contents] : files) {
      if (includes.try_emplace(name, contents).second)
        append(allowComments, findAllowComments(name, contents));
    }
  }

  struct Entry {
    std::string name;  ///< In full.
    const llvm::Function* function = nullptr;
    Surroundings surroundings;
    std::string text;
  };

  /// Compiles a CUDA function, once.
  const Entry& entry(const std::string& name) {
    if (const auto known = entries.find(name); known != entries.end()) return known->second;
    cuda::Unit unit = source->compile(name);
    addIncludes(source->includes());
    llvm::Module& module = *modules.emplace_back(parse(unit.build.bitcode, context));
    const llvm::Function& function = entryOf(module, unit.build);
    if (!restoreCastAlignments(module))
      unit.surroundings.assumptions.emplace_back(
          "a variable is aligned for each type that it is cast to");
    unit.surroundings.dividesByZero = unit.build.dividesByZero;
    const Entry made{demangledName(function.getName()) + unit.parameters, &function,
                     std::move(unit.surroundings), std::move(unit.text)};
    // All that the function is lowered from, in an order that does not depend on who asked first.
    llvm::SHA256 own;
    own.update(unit.build.bitcode);
    for (const auto* words :
         {&made.surroundings.namedByHost, &made.surroundings.namedByOtherKernels})
      own.update(join({words->begin(), words->end()}, " ") + "\n");
    own.update(join(made.surroundings.assumptions, "\n"));
    digests.insert(llvm::toHex(own.final()));
    entries.emplace(made.name, made);
    return entries.emplace(name, made).first->second;
  }

  [[nodiscard]] std::vector<std::string> names(bool onlyKernels) const {
    if (source) return source->names(onlyKernels);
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
  Surroundings surroundings;
  std::unique_ptr<cuda::Source> source;
  bool dividesCorrectly = false;
  std::map<std::string, Entry> entries;
  std::set<std::string> digests;  ///< Of those.
  std::vector<Definition> definitions;
  std::vector<AllowComment> allowComments;
  std::map<std::pair<std::string, bool>, ir::Function> lowered;
};

Module::Module(const Program& program, const Toolchain& toolchain)
    : state_(std::make_unique<State>(program, toolchain)) {}

Module::~Module() = default;

std::unique_ptr<Module> Module::extended(const Program& program, const Toolchain& toolchain) {
  constexpr std::size_t kFewKernels = 8;
  if (program.isCuda()) {
    auto module = std::make_unique<Module>(program, toolchain);
    module->base_ = this;
    return module;
  }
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
  if (state_->source) return state_->source->isOwn(function);
  return std::ranges::any_of(state_->definitions, [&](const Definition& one) {
    return one.name == function && one.location.file == tidyPath(state_->path);
  });
}

bool Module::calls(const std::string& caller, const std::string& callee) const {
  if (base_ != nullptr) return base_->calls(caller, callee);
  // A CUDA kernel is only ever launched.
  if (state_->source) return false;
  return std::ranges::any_of(state_->find(callee).users(), [&](const llvm::User* user) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    return call != nullptr &&
           std::string(builtins::sourceName(call->getFunction()->getName())) == caller;
  });
}

const ir::Function& Module::function(const std::string& spelling, bool boundsErrors) {
  const bool isOfAppendix =
      state_->source ? spelling.find("__clprove_") != std::string::npos
                     : std::ranges::count(state_->definitions, spelling, &Definition::name) != 0;
  if (base_ != nullptr && !isOfAppendix) return base_->function(spelling, boundsErrors);
  const State::Entry* entry = state_->source ? &state_->entry(spelling) : nullptr;
  const std::string& name = entry != nullptr ? entry->name : spelling;
  if (const auto known = state_->lowered.find({name, boundsErrors}); known != state_->lowered.end())
    return known->second;
  const Surroundings& around = entry != nullptr ? entry->surroundings : state_->surroundings;
  ir::Graph graph = lower(entry != nullptr ? *entry->function : state_->find(name), name,
                          state_->symbols, around);
  append(graph.function.assumptions, around.assumptions);
  chooseErrorBounds(graph, boundsErrors);
  if (state_->dividesCorrectly) roundDivisionsCorrectly(graph);
  for (const std::string& assumption : state_->assumptions) {
    graph.function.assumptions.push_back(assumption);
  }
  ir::Function function = ir::optimize(std::move(graph));
  ir::verify(function);
  return state_->lowered[{name, boundsErrors}] = std::move(function);
}

std::string Module::deviceSource(const std::string& name) {
  return base_ != nullptr ? base_->deviceSource(name) : state_->entry(name).text;
}

const std::map<std::string, std::string>& Module::includes() const {
  // The base may have read more since, for the host's side.
  if (base_ != nullptr && state_->source) state_->addIncludes(base_->includes());
  return state_->includes;
}

const std::vector<AllowComment>& Module::allowComments() const { return state_->allowComments; }

std::string Module::fingerprint() const {
  llvm::SHA256 hash = state_->hash;
  for (const std::string& digest : state_->digests) hash.update(digest);
  if (base_ != nullptr && state_->source) hash.update(base_->fingerprint());
  for (const AllowComment& comment : state_->allowComments) {
    hash.update(
        fmt::format("\n{} {}:{}", comment.kind, comment.location.file, comment.location.line));
  }
  return llvm::toHex(hash.final(), true);
}

}  // namespace clprove::frontend
