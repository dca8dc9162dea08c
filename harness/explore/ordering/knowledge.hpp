#pragma once

#include <cstdint>
#include <memory>
#include <tuple>
#include <vector>

#include "explore/ordering/bit_set.hpp"
#include "explore/run/names.hpp"
#include "ir/instruction.hpp"

namespace clprove::explore {

/// What happens before some point, in one address space. It is a value that copies share.
///
/// Unlike a vector clock it does not count, so a wait that changes nothing leaves it as it was.
class Knowledge {
 public:
  struct Contents {
    BitSet accesses;  ///< Marks of Bundles.
    BitSet events;    ///< Of the TotalOrder.
    /// By rising cell: the position of the latest store to it that is known, unless that is 0.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> view;
  };

  Knowledge() = default;
  explicit Knowledge(Contents contents);

  const Contents& operator*() const { return shared_ ? shared_->contents : nothing(); }
  const Contents* operator->() const { return &**this; }
  [[nodiscard]] bool empty() const { return !shared_; }
  [[nodiscard]] std::uint32_t positionOn(std::uint32_t cell) const;
  [[nodiscard]] bool includes(const Knowledge& other) const;
  void unite(const Knowledge& other);
  [[nodiscard]] std::uint32_t name(Names& names) const;

 private:
  struct Shared {
    Contents contents;
    std::uint32_t name = 0;
  };
  static const Contents& nothing();

  std::shared_ptr<Shared> shared_;
};

/// The number of a bit of ir::Spaces.
using SpaceIndex = std::uint8_t;
inline constexpr SpaceIndex kLocalSpace = 0;
inline constexpr SpaceIndex kGlobalSpace = 1;
inline constexpr SpaceIndex kSpaceCount = 3;

/// What a release leaves for the acquires that synchronise with it.
struct Handover {
  /// What both sides must be: more than a release and an acquire to order the space that their cell
  /// is not in, and less for the store itself, which in CUDA happens before all that reads it.
  enum class Needs : std::uint8_t { Nothing, FencesOfBothSpaces, Sequential, Reading };
  static constexpr std::uint64_t kNoHead = ~std::uint64_t{0};
  static constexpr std::uint64_t kPastHeads = kNoHead - 1;  ///< Several, which are not told apart.

  SpaceIndex space = 0;    ///< Of the knowledge.
  SpaceIndex through = 0;  ///< Of the cell.
  Needs needs = Needs::Nothing;
  ir::Scope scope = ir::Scope::Device;
  std::uint64_t instance = 0;    ///< Of that scope: its first work-item.
  std::uint64_t head = kNoHead;  ///< The work-item whose stores continue its release sequence.
  Knowledge knowledge;

  [[nodiscard]] auto key() const { return std::tie(space, through, needs, scope, instance, head); }
};

/// Sorted by key, with one of each.
using Handovers = std::vector<Handover>;
void unite(Handovers& into, const Handover& more);
bool handsOverNoMore(const Handovers& less, const Handovers& more);

}  // namespace clprove::explore
