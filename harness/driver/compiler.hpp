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
  using Modules = std::map<Program, std::unique_ptr<frontend::Module>>;

  /// `ready` holds programs that are compiled already, and must outlive the compiler.
  explicit Compiler(frontend::Toolchain toolchain = {}, const Modules* ready = nullptr)
      : toolchain_(std::move(toolchain)), ready_(ready) {}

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

  /// Those that it has compiled itself.
  [[nodiscard]] const Modules& modules() const { return modules_; }

 private:
  [[nodiscard]] frontend::Module* find(const Program& program) const;
  std::unique_ptr<frontend::Module> build(const Program& program);

  frontend::Toolchain toolchain_;
  const Modules* ready_;
  Program rejected_;
  Modules modules_;
  std::list<ir::Function> instrumented_;
};

}  // namespace clprove::driver
