#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "device/run_file.hpp"
#include "plan/evidence.hpp"
#include "plan/settings.hpp"
#include "term/evaluate.hpp"

namespace clprove::device {

/// Says what a device must return for an input of a proved case. Launches are numbered as in a run
/// file, among the kernels alone.
class Oracle {
 public:
  Oracle(const plan::Plan& plan, const plan::Evidence& evidence, const plan::Settings& settings);

  /// The claims that are not about a single cell, and so are evaluated on the results.
  [[nodiscard]] const std::vector<RunFile::Claim>& claims() const { return claims_; }
  /// The snapshot with its launch renumbered.
  [[nodiscard]] plan::Snapshot renumber(plan::Snapshot snapshot) const;

  /// `inputs` gives the symbols of role Input, and the initial contents of outputs.
  [[nodiscard]] Expectations expect(const term::CellReader& inputs) const;

 private:
  /// The kernels' operations for a value, and the model's. Either may be kNone.
  struct Sides {
    term::Term kernel = term::kNone;
    term::Term model = term::kNone;
    std::optional<term::Tolerance> tolerance;
  };
  struct Cell {
    std::uint32_t buffer = 0;
    std::uint32_t launch = 0;
    std::uint64_t offset = 0;
    term::Type type;
    Sides sides;
  };
  class Judge;

  void addClaim(const plan::Claim& claim, term::Term claimed);
  void addCell(Cell cell);

  const plan::Plan& plan_;
  const plan::Evidence& evidence_;
  const plan::Settings& settings_;
  std::uint32_t lastLaunch_ = 0;
  std::vector<std::optional<plan::Snapshot>> snapshotOf_;  ///< By symbol; renumbered.
  std::vector<Cell> cells_;
  std::vector<RunFile::Claim> claims_;
  std::vector<Sides> claimSides_;
};

}  // namespace clprove::device
