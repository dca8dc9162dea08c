#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ir/function.hpp"
#include "support/budget.hpp"
#include "support/program.hpp"

namespace clprove::frontend {

/// A `// clprove: allow KIND` comment.
struct AllowComment {
  std::string kind;
  SourceLocation location;
};

/// How Clang is run.
struct Toolchain {
  const Budget* budget = nullptr;  ///< If set, Clang must keep within it.
  /// If set, processes that share this folder compile each source once. Files on disk must not
  /// change while it is in use.
  std::string memoFolder;
};

/// A compiled program.
class Module {
 public:
  /// Runs Clang. Throws BuildError with its message, or Error if it is missing or the text is
  /// empty, binary or past a limit.
  explicit Module(const Program& program, const Toolchain& toolchain = {});
  ~Module();

  /// This program with the appendix of `program`, without compiling its kernels again. Null if that
  /// saves little, or the appendix needs more than their declarations. This module must outlive it.
  [[nodiscard]] std::unique_ptr<Module> extended(const Program& program,
                                                 const Toolchain& toolchain);

  /// The names of the kernels, and of all functions, that `text` defines, in source order. In CUDA
  /// a name stands for all its overloads and instances.
  [[nodiscard]] std::vector<std::string> kernels() const;
  [[nodiscard]] std::vector<std::string> functions() const;
  /// Whether it stands in the program's own file, rather than in a header.
  [[nodiscard]] bool isOwn(const std::string& function) const;
  /// Whether the first function has a call of the second.
  [[nodiscard]] bool calls(const std::string& caller, const std::string& callee) const;
  /// Lowers a kernel or a plain function, once. Throws an Error that lists the real names,
  /// BuildError for recursion, or GaveUp past a limit. `boundsErrors` gives every geometric and
  /// common function its bounds on a device's error, and not only those on which safety rests.
  ///
  /// A CUDA function is compiled only now, so this may throw as the constructor does. Its name may
  /// be `ns::f`, `f<64, float>` or `f(float*, int)`.
  const ir::Function& function(const std::string& name, bool boundsErrors = false);

  /// The declarations of a CUDA program that the function uses, after the preprocessor.
  std::string deviceSource(const std::string& name);

  /// The user's files that were included, in the form of Program::includes.
  [[nodiscard]] const std::map<std::string, std::string>& includes() const;
  [[nodiscard]] const std::vector<AllowComment>& allowComments() const;
  /// A SHA-256 in hex of the compiled code, its source places and the allow comments.
  [[nodiscard]] std::string fingerprint() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
  Module* base_ = nullptr;  ///< Has all functions but those of the appendix.
};

/// Whether `spelling`, as `Module::function` takes it, may mean the function with this name.
bool isNameOf(std::string_view spelling, std::string_view name);

/// The program after Clang's preprocessor, with the macros that Module gives it. Unknown pragmas
/// stay. Throws as Module's constructor does.
std::string preprocess(const Program& program);

}  // namespace clprove::frontend
