#pragma once

#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "frontend/module.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "support/program.hpp"

namespace clprove::driver {

/// Compiles each distinct program once.
class Compiler {
 public:
  explicit Compiler(frontend::Toolchain toolchain = {}) : toolchain_(std::move(toolchain)) {}

  /// Throws as frontend::Module does.
  frontend::Module& compile(const Program& program);

  /// The function of each launch, as prove::Task takes them. They live as long as the compiler.
  std::vector<const ir::Function*> code(const plan::Plan& plan,
                                        const plan::Settings& settings = {});

  /// The kernel called `name` or, if that is empty, the only one. Throws an Error that lists the
  /// real names.
  const ir::Function& kernel(const Program& program, const std::string& name);

  /// The last program that did not compile, for showing its text.
  [[nodiscard]] const Program& rejected() const { return rejected_; }

 private:
  frontend::Toolchain toolchain_;
  Program rejected_;
  std::map<Program, std::unique_ptr<frontend::Module>> modules_;
  std::list<ir::Function> instrumented_;
};

}  // namespace clprove::driver
