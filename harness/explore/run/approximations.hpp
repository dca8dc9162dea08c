#pragma once

#include <bitset>
#include <cstdint>

namespace clprove::explore {

/// A coarser and quicker way to run. If one was taken and nothing came of it, the run is repeated
/// without any.
enum class Approximation : std::uint8_t {
  /// A fault that the laws of atomics allow is taken as a candidate, whatever the axioms say.
  SkipAxioms,
  /// Once reads at symbolic addresses have been spelled out over very many cells, further ones may
  /// give any value in the range of those cells. Safety seldom needs more, as in a cipher's tables.
  HavocTableReads,
  /// A long run ends soon after it has a candidate, so that it can be replayed.
  StopAtCandidate,
};

class Approximations {
 public:
  void allow(Approximation one) { allowed_.set(static_cast<unsigned>(one)); }
  void take(Approximation one) { taken_.set(static_cast<unsigned>(one)); }

  [[nodiscard]] bool allows(Approximation one) const {
    return allowed_[static_cast<unsigned>(one)];
  }
  [[nodiscard]] bool took(Approximation one) const { return taken_[static_cast<unsigned>(one)]; }
  [[nodiscard]] bool tookAny() const { return taken_.any(); }
  /// Whether the run has still looked at all that can happen.
  [[nodiscard]] bool overApproximate() const {
    return !took(Approximation::SkipAxioms) && !took(Approximation::StopAtCandidate);
  }

  std::uint64_t cellsSpelledOut = 0;

 private:
  std::bitset<3> allowed_;
  std::bitset<3> taken_;
};

}  // namespace clprove::explore
