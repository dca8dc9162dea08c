#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/pipeline.hpp"
#include "model/catalog.hpp"
#include "model/kernel_folders.hpp"

namespace clprove::mutation {

/// What became of one mutant of a model's kernels.
struct Fate {
  std::string file;
  std::string mutant;  ///< "reduction.cl:7:11 < to <="
  plan::Verdict verdict = plan::Verdict::Proved;
  std::string detail;  ///< The finding and the point, unless it was proved.
  bool compiles = true;
  bool caughtOnDevice = false;
};

/// Runs the model on each mutant of each file that it loads, from the smallest point up, until one
/// refutes it. With `options.device`, each refuted mutant then runs there, at that point and at the
/// largest, against the unchanged kernel's expected values.
///
/// Throws an Error if the unchanged kernels are not proved.
std::vector<Fate> tryMutants(const model::Definition& model, const model::KernelLoader& load,
                             const plan::Settings& settings, const driver::Options& options);

}  // namespace clprove::mutation
