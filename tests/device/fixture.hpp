#pragma once

#include <functional>
#include <string>
#include <vector>

#include "device/export.hpp"
#include "device/runner.hpp"
#include "support/files.hpp"

namespace clprove::device {

inline constexpr term::Scalar kInt{term::kI32, true};
inline constexpr term::Scalar kFloat{term::kF32, true};

/// A proved case that is written by hand, so that its kernel can be made to disagree with it.
/// The kernel is `k(global const T* in, global T* out)`, over as many work-items as `in` has cells.
struct HandProof {
  static constexpr std::uint64_t kCount = 16;

  HandProof(term::Scalar scalar, const std::string& body);

  term::Term in(std::uint64_t index) { return terms.input(plan.buffers[0].contents, index); }
  term::Term out(std::uint64_t index) { return terms.input(plan.snapshots[0].symbol, index); }
  /// Says what the kernel writes to each cell of `out`.
  void writes(const std::function<term::Term(std::uint64_t)>& value);
  void claim(term::Term actual, term::Term kernel, term::Term model);
  [[nodiscard]] std::string runFile() const;
  [[nodiscard]] Outcome check() const;

  plan::Plan plan;
  term::Store& terms = *plan.terms;
  plan::Evidence evidence;
  plan::Settings settings;
  ProvedCase proved{plan, evidence, settings};
};

/// Kernel `out[i] = in[i] + 1` as the proof has it, with `body` on the device.
std::string incrementFile(const std::string& body = "out[i] = in[i] + 1;");

RunnerOptions builtRunner();

/// Saves the texts as run files and checks them in one batch.
std::vector<Outcome> checkTexts(const std::vector<std::string>& texts,
                                const RunnerOptions& options = builtRunner());

}  // namespace clprove::device
