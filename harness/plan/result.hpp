#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "plan/finding.hpp"
#include "support/usage.hpp"

namespace clprove::plan {

/// From best to worst.
enum class Verdict : std::uint8_t { Proved, Unknown, Refuted, Error };

std::string_view name(Verdict verdict);
int exitCode(Verdict verdict);

struct Coverage {
  std::uint64_t cases = 0;             ///< Local sizes and scalar values checked one by one.
  std::uint64_t schedules = 0;         ///< Schedules run to their end.
  std::uint64_t states = 0;            ///< States of the schedule search, if there was one.
  std::vector<std::string> arguments;  ///< Why the other schedules need no run.
  std::uint64_t claims = 0;
  std::uint64_t claimsByZ3 = 0;
};

struct DeviceCheck {
  enum class Status : std::uint8_t { Matched, Mismatched, Skipped, Failed };
  Status status = Status::Failed;
  std::string device;
  std::uint64_t runs = 0;
  std::string detail;  ///< The reason, unless it matched.
};

struct Result {
  std::string name;
  Verdict verdict = Verdict::Error;
  std::string error;  ///< The cause of an Error that no finding states.
  std::vector<std::string> assumptions;
  std::vector<Finding> findings;
  Coverage coverage;
  std::optional<term::Tolerance> errorBound;  ///< What was proved of the results with a tolerance.
  std::vector<DeviceCheck> deviceChecks;
  std::map<std::string, std::string> sources;  ///< The text of the files that findings name.
  /// For those that are not on disk, such as a flag: the place in a real file that they come from.
  /// Its file is empty if there is none.
  std::map<std::string, SourceLocation> standIns;
  double seconds = 0;
  bool cached = false;
  std::vector<Usage> stats;  ///< If they were asked for.
  std::string checkLine;     ///< States the check with its contract, if that was inferred.
};

}  // namespace clprove::plan
