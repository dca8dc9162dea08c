#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clprove {

/// A source that is compiled apart from a program's own, and then linked with it.
struct LinkedUnit {
  std::string path;
  std::string text;
  std::vector<std::string> options;
  friend auto operator<=>(const LinkedUnit&, const LinkedUnit&) = default;  // NOLINT
};

/// A source file and everything else that decides how it compiles.
struct Program {
  std::string language = "opencl-c";
  std::string path;  ///< As findings name it; quoted includes are looked for beside it.
  std::string text;
  std::vector<std::string> options;  ///< One word each: -DX=1, -Idir, -cl-std=CL2.0.
  /// Generated functions, compiled after `text` and never sent to a device.
  std::string appendix;
  /// Contents of included files by path. They hide the disk, so a saved program builds anywhere.
  std::map<std::string, std::string> includes;
  /// The macros (NAME=VALUE, extensions too) of the device in use, in place of a plain device's.
  std::optional<std::vector<std::string>> deviceMacros;
  std::vector<LinkedUnit> linked;  ///< They share `includes` and `deviceMacros`.

  /// Whether its options let a device's compiler rewrite formulas.
  [[nodiscard]] bool relaxesMath() const {
    for (const std::string& option : options) {
      if (option == "-cl-fast-relaxed-math" || option == "-cl-unsafe-math-optimizations" ||
          option == "-cl-finite-math-only")
        return true;
    }
    return false;
  }
  friend auto operator<=>(const Program&, const Program&) = default;  // NOLINT
};

}  // namespace clprove
