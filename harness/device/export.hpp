#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plan/evidence.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"

namespace clprove::device {

inline constexpr std::string_view kRunFileSuffix = ".run.json";

/// How an argument reaches a CUDA kernel; see ir::Parameter::Origin.
struct Route {
  enum class Kind : std::uint8_t { Parameter, Member, DynamicShared, Variable };
  Kind kind = Kind::Parameter;
  std::uint32_t owner = 0;   ///< For Member: the parameter,
  std::uint32_t offset = 0;  ///< and the byte of it.
  std::string name;          ///< For Variable.
};

/// One proved case of a plan, and the services of the layers that this one may not link.
struct ProvedCase {
  const plan::Plan& plan;
  const plan::Evidence& evidence;
  const plan::Settings& settings;
  /// The layout of each parameter, by launch. Only those of value parameters are read.
  std::vector<std::vector<term::Layout>> parameters;
  /// An assignment near `wish` that meets the evidence's assumptions, if one is found. It is called
  /// only for inputs that break them.
  std::function<std::optional<term::Assignment>(const term::Assignment& wish)> nearest;
  /// The program after the preprocessor, as the proof saw it, with unknown pragmas kept. It is
  /// called only for programs that have conditionals.
  std::function<std::string(const Program&)> preprocess;
  /// If set, the only input to run, as that of a counterexample. The evidence then need not list
  /// every cell that is written, and the others are not compared.
  std::optional<term::Assignment> inputs;
  std::vector<std::vector<Route>> routes;  ///< By launch and parameter; read only for CUDA.
  /// What a CUDA kernel uses of its program, after the preprocessor and without host code.
  std::function<std::string(const Program&, const std::string& kernel)> deviceText;
};

/// The text of a self-contained run file. A case that no device can be checked against still gets
/// one, which every device skips with the reason.
std::string exportRunFile(const ProvedCase& proved);

}  // namespace clprove::device
