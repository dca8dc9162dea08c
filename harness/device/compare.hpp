#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "device/run_file.hpp"
#include "device/runner.hpp"

namespace clprove::device {

/// What a device returned in one trial.
struct Observation {
  /// By launch and buffer: every buffer after the last launch, and those that are asked for before.
  std::map<std::pair<std::uint32_t, std::uint32_t>, Bytes> contents;
  /// A buffer, and an offset outside it whose byte was changed.
  std::vector<std::pair<std::uint32_t, std::int64_t>> strayWrites;
};

/// Whether the comparison or a later launch needs the buffer's contents after the launch.
bool isObserved(const RunFile& file, const Trial& trial, std::uint32_t launch,
                std::uint32_t buffer);

/// The bits of a cell that the file's terms read, unless it is out of bounds or not observed yet.
std::optional<std::uint64_t> readCell(const RunFile& file, const Trial& trial,
                                      const Observation& observed, term::SymbolId symbol,
                                      std::uint64_t index);

/// Judges what a device did in each trial of a file.
class Comparison {
 public:
  Comparison(const RunFile& file, std::string device) : file_(file), device_(std::move(device)) {}

  void add(const Trial& trial, const Observation& observed);
  /// It has the findings of the first trial that has any.
  [[nodiscard]] Outcome outcome() const;

 private:
  /// Counts a value as compared or not, and says which.
  bool counts(Expected expected);
  void compareStretches(const Trial& trial, const Observation& observed);
  void compareUntouched(const Trial& trial, const Observation& observed);
  void compareClaims(const Trial& trial, const Observation& observed);
  void note(plan::Mismatch mismatch);
  /// Makes a finding of the mismatches noted, if there are any.
  void report(const Trial& trial, const std::string& what);

  const RunFile& file_;
  std::string device_;
  std::uint64_t runs_ = 0;
  std::uint64_t compared_ = 0;
  std::uint64_t passedOver_ = 0;
  std::uint64_t wrong_ = 0;
  std::vector<plan::Mismatch> noted_;  ///< The first few of `wrong_`.
  std::vector<plan::Finding> findings_;
};

}  // namespace clprove::device
