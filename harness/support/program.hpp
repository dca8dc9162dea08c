#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clprove {

inline constexpr const char* kOpenCl = "opencl-c";
inline constexpr const char* kCuda = "cuda";

/// By the end of the name: .cu and .cuh are CUDA.
inline const char* languageOf(std::string_view path) {
  return path.ends_with(".cu") || path.ends_with(".cuh") ? kCuda : kOpenCl;
}

/// A source that is compiled apart from a program's own, and then linked with it.
struct LinkedUnit {
  std::string path;
  std::string text;
  std::vector<std::string> options;
  friend auto operator<=>(const LinkedUnit&, const LinkedUnit&) = default;  // NOLINT
};

/// A source file and everything else that decides how it compiles.
struct Program {
  std::string language = kOpenCl;
  std::string path;  ///< As findings name it; quoted includes are looked for beside it.
  std::string text;
  /// One word each: -DX=1, -Idir, -cl-std=CL2.0; for CUDA -std=c++20, -arch=sm_80.
  std::vector<std::string> options;
  /// Generated functions, compiled after `text` and never sent to a device.
  std::string appendix;
  /// Contents of included files by path. They hide the disk, so a saved program builds anywhere.
  std::map<std::string, std::string> includes;
  /// The macros (NAME=VALUE, extensions too) of the device in use, in place of a plain device's.
  std::optional<std::vector<std::string>> deviceMacros;
  std::vector<LinkedUnit> linked;  ///< They share `includes` and `deviceMacros`.

  [[nodiscard]] bool isCuda() const { return language == kCuda; }
  /// Whether its options let a device's compiler rewrite formulas.
  [[nodiscard]] bool relaxesMath() const {
    for (const std::string& option : options) {
      if (option == "-cl-fast-relaxed-math" || option == "-cl-unsafe-math-optimizations" ||
          option == "-cl-finite-math-only" || option == "--use_fast_math")
        return true;
    }
    return false;
  }
  friend auto operator<=>(const Program&, const Program&) = default;  // NOLINT
};

}  // namespace clprove
