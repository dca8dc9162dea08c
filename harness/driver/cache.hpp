#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plan/plan.hpp"
#include "plan/result.hpp"
#include "plan/settings.hpp"

namespace clprove::driver {

/// A result, with the text of a run file for each case if those were asked for.
struct Proof {
  plan::Result result;
  std::vector<std::string> runFiles;
};

/// Tells this build of the running program from any other.
std::string identifyBuild();

/// The place of one check in a cache folder. An entry holds its whole key, so a hit never rests on
/// equal file names; it is replaced atomically, so concurrent runs need no lock.
class CacheEntry {
 public:
  /// `fingerprints` are those of the plan's compiled programs.
  CacheEntry(const std::string& folder, const std::string& build, plan::Plan plan,
             const std::vector<std::string>& fingerprints, plan::Settings settings,
             bool withRunFiles);

  /// Nothing if the entry is missing, damaged or another check's.
  [[nodiscard]] std::optional<Proof> load() const;
  /// Keeps only proved results. A failure to write costs a later miss, and nothing else.
  void store(const Proof& proof) const;

 private:
  std::string key_;
  std::string path_;
};

}  // namespace clprove::driver
