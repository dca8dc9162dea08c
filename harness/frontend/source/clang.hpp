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

/// What one run of Clang gave. It has failed if there is no output.
struct ClangRun {
  std::string output;
  std::string errors;
  std::string listing;  ///< Of the headers.
};

/// Runs Clang's driver on the program, with `prelude` before it. The listing is a rule for `make`.
/// A run that fails has errors, and keeps its output.
ClangRun preprocessWithDriver(const Program& program, std::vector<std::string> arguments,
                              const std::string& prelude, const Toolchain& toolchain);

/// Runs the compiler proper on a text that includes nothing. `path` is for messages. With
/// `despiteErrors`, a run that fails keeps its output.
ClangRun compileText(const std::string& text, std::vector<std::string> arguments,
                     const std::string& path, const Toolchain& toolchain,
                     bool despiteErrors = false);

/// What `clang -cc1` needs for bitcode that can be lowered, whatever the language.
std::vector<std::string> loweringArguments();

/// A string literal that both C and YAML read.
std::string quote(std::string_view text);

}  // namespace clprove::frontend
