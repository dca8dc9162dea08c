#pragma once

#include <map>
#include <memory>

#include "frontend/module.hpp"
#include "support/program.hpp"

namespace clprove::driver {

/// Compiles each distinct program once.
class Compiler {
 public:
  /// Throws as frontend::Module does.
  frontend::Module& compile(const Program& program);

 private:
  std::map<Program, std::unique_ptr<frontend::Module>> modules_;
};

}  // namespace clprove::driver
