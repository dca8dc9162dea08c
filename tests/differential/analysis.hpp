#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/compiler.hpp"
#include "launch.hpp"
#include "plan/evidence.hpp"
#include "plan/result.hpp"

namespace clprove::test {

inline constexpr const char* kSourcePath = "generated.cl";

struct AnalysisOptions {
  std::optional<Memory> fixed;  ///< The one input, in place of all of them.
  std::string reference;        ///< A kernel of the same source that must give the same result.
  double seconds = 0;
};

/// What the prover makes of a launch.
class Analysis {
 public:
  Analysis(driver::Compiler& compiler, const Launch& launch, const AnalysisOptions& options = {});

  [[nodiscard]] plan::Verdict verdict() const { return result_.verdict; }
  /// The faults that were shown on an input.
  [[nodiscard]] std::vector<plan::Finding> faults() const;
  /// The verdict and the findings, a line each.
  [[nodiscard]] std::string summary() const;

  /// Evaluates the symbolic result of a proved launch on one input.
  [[nodiscard]] Memory finalMemory(const Memory& initial) const;
  [[nodiscard]] Memory inputOf(const plan::Finding& fault) const;

 private:
  std::vector<Buffer> buffers_;
  plan::Plan plan_;
  plan::Result result_;
  std::vector<plan::Evidence> cases_;
};

}  // namespace clprove::test
