#pragma once

#include <string>
#include <vector>

#include "driver/cache.hpp"
#include "driver/job.hpp"
#include "driver/worker.hpp"

namespace clprove::driver {

/// What a check leaves behind besides its result.
struct Products {
  std::string runFileFolder;  ///< Empty if no run files are wanted.
  std::string cacheFolder;    ///< Empty for no cache.
  std::string build;          ///< From identifyBuild, if there is a cache.
  bool counterexamples = false;
  unsigned cores = 1;  ///< That it may use to make them.
};

/// A job that has been planned and compiled.
class Check {
 public:
  /// Throws whatever planning and compiling throw. The job and the compiler must outlive it.
  Check(const Job& job, Compiler& compiler);

  [[nodiscard]] const std::string& name() const { return plan_.name; }

  /// The part that may take long, for a Worker.
  void run(const Products& products, const Budget& budget, const Worker::Deliver& deliver) const;

 private:
  [[nodiscard]] Proof prove(const prove::Task& task, bool withRunFiles) const;

  const Job& job_;
  plan::Plan plan_;
  plan::Settings settings_;
  std::vector<const ir::Function*> code_;
  std::vector<const frontend::Module*> modules_;  ///< One for each program.
};

}  // namespace clprove::driver
