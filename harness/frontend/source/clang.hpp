#pragma once

#include <map>
#include <string>
#include <vector>

#include "frontend/module.hpp"

namespace clprove::frontend {

/// The file name that locations in Program::appendix have.
inline constexpr const char* kAppendixName = "<command line>";

struct Compilation {
  std::string output;  ///< Bitcode.
  std::map<std::string, std::string> includes;
  std::vector<std::string> assumptions;
  std::vector<std::string> deviceMacros;
  bool dividesByZero = false;  ///< Clang warned of a constant zero divisor.
};

/// Throws as Module's constructor does.
Compilation compile(const Program& program, const Toolchain& toolchain);

}  // namespace clprove::frontend
