#include "driver/compiler.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "driver/instrumentation.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::driver {

frontend::Module* Compiler::find(const Program& program) const {
  for (const Modules* modules : {&modules_, ready_}) {
    if (modules == nullptr) continue;
    if (const auto known = modules->find(program); known != modules->end())
      return known->second.get();
  }
  return nullptr;
}

std::unique_ptr<frontend::Module> Compiler::build(const Program& program) {
  if (!program.appendix.empty()) {
    Program plain = program;
    plain.appendix.clear();
    // The texts of the flags that the appendix was made from.
    std::erase_if(plain.includes, [](const auto& entry) { return entry.first.starts_with("--"); });
    frontend::Module* base = find(plain);
    if (auto module = base != nullptr ? base->extended(program, toolchain_) : nullptr)
      return module;
  }
  return std::make_unique<frontend::Module>(program, toolchain_);
}

frontend::Module& Compiler::compile(const Program& program) {
  if (frontend::Module* known = find(program)) return *known;
  try {
    return *modules_.emplace(program, build(program)).first->second;
  } catch (const BuildError&) {
    rejected_ = program;
    throw;
  }
}

std::vector<const ir::Function*> Compiler::code(const plan::Plan& plan,
                                                const plan::Settings& settings) {
  // A tolerance rests on what a device computes, and so may a condition.
  const bool asksAboutDevices =
      settings.tolerance ||
      std::ranges::any_of(plan.claims,
                          [](const plan::Claim& claim) {
                            return claim.tolerance || claim.expected == term::kTrue;
                          }) ||
      std::ranges::count(plan.launches, plan::Launch::Role::Postcondition, &plan::Launch::role) !=
          0;
  std::vector<const ir::Function*> functions;
  functions.reserve(plan.launches.size());
  for (const plan::Launch& launch : plan.launches) {
    functions.push_back(
        &compile(plan.programs.at(launch.program)).function(launch.function, asksAboutDevices));
    if (auto changed = instrument(*functions.back(), launch))
      functions.back() = &instrumented_.emplace_back(std::move(*changed));
  }
  return functions;
}

const ir::Function& Compiler::kernel(const Program& program, const std::string& name) {
  frontend::Module& module = compile(program);
  const std::vector<std::string> kernels = module.kernels();
  if (kernels.empty()) throw Error(fmt::format("'{}' defines no kernel", program.path));
  if (name.empty() && kernels.size() > 1) {
    throw Error(fmt::format("'{}' has several kernels, so one must be named: {}", program.path,
                            join(kernels, ", ")));
  }
  if (name.empty()) return module.function(kernels.front());
  const auto isMeant = [&](const std::string& kernel) {
    return program.isCuda() ? frontend::isNameOf(name, kernel) : name == kernel;
  };
  if (std::ranges::none_of(kernels, isMeant)) {
    throw Error(fmt::format("'{}' has no kernel '{}'; {}", program.path, name,
                            suggestNames(name, kernels, "kernels")));
  }
  return module.function(name);
}

}  // namespace clprove::driver
