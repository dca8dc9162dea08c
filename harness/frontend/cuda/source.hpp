#pragma once

#include <memory>
#include <string>
#include <vector>

#include "frontend/cuda/build.hpp"
#include "frontend/lower/dialect.hpp"

namespace clprove::frontend::cuda {

/// Holds the address of the function that a unit was built for.
inline constexpr const char* kEntry = "__clprove_entry";

/// One function, with all that it uses.
struct Unit {
  Build build;
  Surroundings surroundings;
  std::string parameters;  ///< In their brackets, if it takes them to tell the function.
  std::string text;        ///< The user's part of it.
};

/// A CUDA file, whose functions are compiled when they are asked for.
class Source {
 public:
  /// Only preprocesses. Throws as Module's constructor does.
  Source(Program program, Toolchain toolchain);
  ~Source();

  /// Qualified names, each once and with no template arguments.
  [[nodiscard]] std::vector<std::string> names(bool onlyKernels) const;
  [[nodiscard]] bool isOwn(const std::string& name) const;

  /// The name may leave out namespaces, and have template arguments and a parameter list. Throws an
  /// Error that lists the candidates if it is not that of one function, or else as `build` does.
  Unit compile(const std::string& name);

  /// Of the sides that have been read so far.
  [[nodiscard]] std::map<std::string, std::string> includes() const;

 private:
  struct View;
  struct Spelling;

  const View& view(Side side);
  [[nodiscard]] std::string argumentsOf(const Spelling& name, const Declaration& chosen) const;

  Program program_;
  Toolchain toolchain_;
  std::unique_ptr<View> device_;
  std::unique_ptr<View> host_;
};

}  // namespace clprove::frontend::cuda
