#include "frontend/source/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string_view>

#include "support/error.hpp"

namespace clprove::frontend {

namespace {

/// These let the device's compiler change what float operations give.
constexpr std::array<std::string_view, 5> kRelaxations{
    "-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations", "-cl-finite-math-only",
    "-cl-no-signed-zeros", "-cl-mad-enable"};

/// These change the meaning of the source.
constexpr std::array<std::string_view, 3> kForwarded{"-cl-single-precision-constant", "-fwrapv",
                                                     "-cl-uniform-work-group-size"};

/// These ask for no behaviour that a proof does not cover anyway.
constexpr std::array<std::string_view, 10> kIgnored{"-cl-opt-disable",
                                                    "-cl-strict-aliasing",
                                                    "-cl-kernel-arg-info",
                                                    "-cl-fp32-correctly-rounded-divide-sqrt",
                                                    "-cl-no-subgroup-ifp",
                                                    "-cl-no-stdinc",
                                                    "-create-library",
                                                    "-enable-link-options",
                                                    "-w",
                                                    "-g"};
constexpr std::array<std::string_view, 7> kIgnoredPrefixes{
    "-W", "-O", "-cl-nv-", "-cl-intel-", "-cl-arm-", "-fbin-", "-fno-bin-"};

template <std::size_t N>
bool isAmong(const std::array<std::string_view, N>& options, std::string_view word) {
  return std::find(options.begin(), options.end(), word) != options.end();
}

unsigned parseVersion(std::string_view name) {
  for (const unsigned version : {100, 110, 120, 200, 300}) {
    const std::string number = fmt::format("{}.{}", version / 100, version / 10 % 10);
    if (name == "CL" + number || name == "cl" + number) return version;
  }
  throw Error(
      fmt::format("'{}' is not a supported language version; use CL1.2, CL2.0 or CL3.0", name));
}

/// A -D, -U or -I as one word, which may take the next.
std::optional<std::string> takePreprocessing(std::vector<std::string>::const_iterator& word,
                                             std::vector<std::string>::const_iterator end) {
  const std::string flag = word->substr(0, 2);
  if (flag != "-D" && flag != "-U" && flag != "-I") return std::nullopt;
  std::string value = word->substr(2);
  if (value.empty() && word + 1 != end) value = *++word;
  if (value.empty()) throw Error(fmt::format("the build option {} needs a value", flag));
  return flag + value;
}

unsigned parseArchitecture(std::string_view name) {
  unsigned number = 0;
  const char* end =
      name.data() + name.size() - (name.ends_with('a') || name.ends_with('f') ? 1 : 0);
  if (!name.starts_with("sm_") || std::from_chars(name.data() + 3, end, number).ptr != end ||
      number < 50 || number > 999)
    throw Error(fmt::format("'{}' is not an architecture from sm_50 on, such as sm_80", name));
  return number;
}

}  // namespace

CudaOptions parseCudaOptions(const std::vector<std::string>& words) {
  constexpr std::string_view kArchitecture = "-arch=";
  CudaOptions options;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (const auto argument = takePreprocessing(word, words.end())) {
      options.preprocessing.push_back(*argument);
    } else if (*word == "-std=c++17" || *word == "-std=c++20") {
      options.standard = *word;
    } else if (word->starts_with(kArchitecture)) {
      options.architecture = parseArchitecture(word->substr(kArchitecture.size()));
    } else if (*word == "--use_fast_math") {
      options.assumptions.emplace_back(
          "floats follow the IEEE rules as written, although --use_fast_math lets the compiler "
          "depart from them");
    } else if (*word == "-fwrapv") {
      options.arguments.push_back(*word);
    } else if (!word->starts_with("-O") && !word->starts_with("-W") && *word != "-w" &&
               *word != "-g") {
      throw Error(fmt::format("'{}' is not a build option for CUDA", *word));
    }
  }
  return options;
}

BuildOptions parseOptions(const std::vector<std::string>& words) {
  constexpr std::string_view kStandard = "-cl-std=";
  BuildOptions options;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (const auto argument = takePreprocessing(word, words.end())) {
      options.arguments.push_back(*argument);
    } else if (word->starts_with(kStandard)) {
      options.version = parseVersion(word->substr(kStandard.size()));
    } else if (isAmong(kRelaxations, *word)) {
      options.arguments.push_back(*word);
      options.assumptions.push_back(fmt::format(
          "floats follow the IEEE rules as written, although {} lets the compiler depart from them",
          *word));
    } else if (*word == "-cl-denorms-are-zero") {
      options.assumptions.push_back(
          fmt::format("denormal doubles are kept, although {} lets the device flush them", *word));
    } else if (isAmong(kForwarded, *word)) {
      options.arguments.push_back(*word);
    } else if (!isAmong(kIgnored, *word) &&
               std::none_of(kIgnoredPrefixes.begin(), kIgnoredPrefixes.end(),
                            [&](std::string_view prefix) { return word->starts_with(prefix); })) {
      throw Error(fmt::format("'{}' is not an OpenCL build option", *word));
    }
  }
  options.arguments.push_back(
      fmt::format("{}CL{}.{}", kStandard, options.version / 100, options.version / 10 % 10));
  return options;
}

}  // namespace clprove::frontend
