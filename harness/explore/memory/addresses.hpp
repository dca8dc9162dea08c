#pragma once

#include <absl/container/flat_hash_map.h>

#include "explore/memory/memory.hpp"

namespace clprove::explore {

/// Pointers as integers. Each object has an unknown base address, from which a pointer is
/// recognised when it comes back from an integer or from memory.
class Addresses {
 public:
  explicit Addresses(Launch& launch) : launch_(launch), context_(launch.context) {}

  Value addressOf(const WorkItem& item, Pointer pointer);
  /// The object is a term that names no object if the integer was not made from a pointer that
  /// this work-item can use.
  Pointer pointerFrom(const WorkItem& item, Value address);
  Value sameObject(const WorkItem& item, Value a, Value b);
  Value spaceOf(const WorkItem& item, Value object);

 private:
  static constexpr std::uint64_t kNoObject = 1U << 31;

  struct Parts {
    term::Term object;
    term::Term offset;
  };
  term::Term baseOf(const WorkItem& item, std::uint32_t object);
  void keepApart(std::uint32_t object, std::uint64_t owner, term::Term base);
  std::uint32_t representative(std::uint32_t object) const;
  term::Term select(const WorkItem& item, Value object, term::Type type,
                    const std::function<term::Term(std::uint32_t)>& each);
  std::optional<Parts> decompose(const WorkItem& item, term::Term address, unsigned depth);
  Pointer decomposeOrUnknown(const WorkItem& item, term::Term address, unsigned depth);
  [[nodiscard]] bool roundsDown(term::Term object, term::Term mask) const;

  Launch& launch_;
  Context& context_;
  absl::flat_hash_map<term::Term, std::uint32_t> objects_;  ///< By base.
  /// The bases that have been asked for, by memory and its owner, and then by object.
  std::map<std::pair<ir::Space, std::uint64_t>, std::map<std::uint32_t, term::Term>> placed_;
};

/// The choices for a witness in which the objects of a launch lie in the opposite of their usual
/// order. Empty if the code takes no address.
std::map<std::string, std::uint64_t> descendingAddresses(const ir::Function& function,
                                                         std::uint32_t launch);

}  // namespace clprove::explore
