#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "floats/floats.hpp"
#include "prove/task.hpp"
#include "support/error.hpp"

namespace clprove::prove {

/// The obligations of a case, as a set.
using Duties = std::uint8_t;
inline constexpr Duties kSafety = 1;
inline constexpr Duties kTermination = 2;
inline constexpr Duties kClaims = 4;  ///< All that Goals lists.
inline constexpr Duties kAllDuties = kSafety | kTermination | kClaims;

/// Which inputs meet the assumptions.
enum class Inputs : std::uint8_t {
  Unknown,
  None,
  NoneFinite,  ///< So results over the reals say nothing, but safety does.
  Some,
};

/// What one run of a method has shown. By default, nothing.
struct Discharge {
  Duties duties = 0;
  Inputs inputs = Inputs::Unknown;
  floats::Caveats caveats = 0;
  std::optional<term::Tolerance> errorBound;
  std::vector<std::string> assumptions;
  std::map<std::string, std::uint64_t> neededElements;  ///< Of buffers with no size given.
  plan::Coverage coverage;

  /// Adds what another proof of float results says.
  void addFloats(floats::Caveats more, const std::optional<term::Tolerance>& bound);
};

/// The number of a case, or all of them at once.
using Scope = std::optional<std::uint64_t>;
inline constexpr Scope kWholePlan;

class Cases;

/// The obligations of a plan, and what has been shown of each. A check is proved when all are
/// discharged, in every case, and some input meets the assumptions.
class Ledger {
 public:
  explicit Ledger(const Task& task);

  /// Makes these the cases, all open.
  void open(const Cases& cases);
  /// Takes no more of a discharge than its method `covers`.
  void enter(Scope scope, Duties covers, const Discharge& discharge);

  [[nodiscard]] bool isOpen(std::uint64_t number) const;
  [[nodiscard]] bool isComplete() const;
  [[nodiscard]] bool isClosedAsWhole() const { return ofWholePlan_ != 0; }

  /// The only source of Verdict::Proved. `gaps` say why obligations are open. Throws Error if all
  /// that keeps it from a proof is that no input meets the assumptions.
  plan::Result close(std::vector<plan::Finding> faults, std::vector<plan::Finding> gaps) const;

 private:
  const Task& task_;
  Duties required_;
  Duties ofWholePlan_ = 0;
  std::vector<Duties> ofCases_;
  std::uint64_t closedCases_ = 0;
  bool casesAreAll_ = false;
  Discharge total_;
};

/// The finding that says why a check is `unknown`.
plan::Finding gapFrom(const GaveUp& reason);

}  // namespace clprove::prove
