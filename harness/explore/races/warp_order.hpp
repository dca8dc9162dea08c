#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "explore/context.hpp"
#include "explore/races/access.hpp"

namespace clprove::explore {

/// The order that lock step gives to the accesses of one group. A warp is a run of neighbouring
/// work-items that carry out each instruction together, in one instant. Two of their accesses are
/// ordered unless they are of one instant, or on different ways of a branch, which run in any
/// order.
class WarpOrder {
 public:
  /// When a work-item goes the first and the second way of a branch.
  using Ways = std::array<term::Term, 2>;

  WarpOrder(Context& context, std::uint32_t width, std::uint64_t groupSize)
      : context_(context), width_(width), groupSize_(groupSize) {}

  [[nodiscard]] std::uint32_t now() const { return instants_.size(); }
  [[nodiscard]] bool shareWarp(const Access& a, const Access& b) const {
    return a.item / groupSize_ == b.item / groupSize_ &&
           a.item % groupSize_ / width_ == b.item % groupSize_ / width_;
  }
  [[nodiscard]] bool areSimultaneous(const Access& a, const Access& b) const {
    return instants_[a.instant - 1].first == instants_[b.instant - 1].first;
  }
  /// That lock step does not order them. `a` ran first.
  [[nodiscard]] term::Term unordered(const Access& a, const Access& b) const;

  void startGroup();
  /// The warp, by its number in the group, begins an instruction. One that `continues` the last is
  /// part of the same store in the source.
  void tick(std::uint32_t warp, bool continues);
  /// Its work-items part, with an entry for each, until all have come to the instruction `rejoin`.
  void part(std::uint32_t warp, std::vector<Ways> ways, std::uint32_t rejoin);
  /// None of its work-items is before this instruction.
  void reach(std::uint32_t warp, std::uint32_t pc);

 private:
  static constexpr std::uint32_t kNever = ~std::uint32_t{0};

  struct Parting {
    std::vector<Ways> ways;
    std::uint32_t rejoin = 0;
    std::uint32_t outer = kNever;        ///< The latest that was open when this began.
    std::uint32_t lastInstant = kNever;  ///< Once it is over.
  };

  struct Instant {
    std::uint32_t parting = kNever;  ///< The latest that is open.
    std::uint32_t first = 0;         ///< The earliest instant that it continues.
  };

  Context& context_;
  std::uint32_t width_;
  std::uint64_t groupSize_;
  std::vector<Parting> partings_;
  std::vector<std::vector<std::uint32_t>> open_;  ///< By warp.
  std::vector<Instant> instants_;
};

}  // namespace clprove::explore
