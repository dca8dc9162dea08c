#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <cstdint>

#include "explore/launch.hpp"

namespace clprove::explore {

struct Pointer {
  Value object;
  Value offset;
};

/// A checked place in one object. It counts only where `guard` holds.
struct Place {
  Binding* binding = nullptr;
  Storage* storage = nullptr;
  Value offset;  ///< In the storage.
  term::Term guard = term::kTrue;
  term::Term valid = term::kTrue;   ///< False where a waived fault makes the value arbitrary.
  term::Term inside = term::kTrue;  ///< False where it makes the access hit nothing.
};

/// The places that a pointer may name. They exclude each other; there is none if the access is
/// certain to fault.
using Places = absl::InlinedVector<Place, 1>;

/// Who moves data between two places, if it is not the work-item on its own.
struct Transfer {
  std::uint32_t copy = 0;
  std::uint32_t event = 0;
};

/// Accesses with all their checks: bounds, alignment, initialisation, and notice to the race
/// detector. The instruction is the one at the work-item's `pc`.
class Memory {
 public:
  explicit Memory(Launch& launch) : launch_(launch), context_(launch.context) {}

  Value load(WorkItem& item, Pointer from, term::Type type, unsigned alignment);
  void store(WorkItem& item, Pointer to, term::Type type, unsigned alignment, Value value);
  void copy(WorkItem& item, Pointer to, Pointer from, std::uint64_t bytes, unsigned alignment,
            term::Term guard, Transfer transfer = {});
  void fill(WorkItem& item, Pointer to, std::uint64_t bytes, unsigned alignment, Value byte);

  Places locate(WorkItem& item, Pointer pointer, std::uint64_t bytes, unsigned alignment,
                term::Term guard, const char* verb);
  /// Tells the race detector and the observer of an access that is about to happen. `after` is
  /// the value that it leaves.
  void announce(const WorkItem& item, const Place& place, term::Type type, Use use, Value after,
                Transfer transfer = {});
  /// Writes, checking that what reaches global memory is initialised.
  void put(WorkItem& item, const Place& place, term::Type type, Value value);

 private:
  Value read(WorkItem& item, const Places& places, std::uint64_t skip, term::Type type,
             Transfer transfer);
  void write(WorkItem& item, const Places& places, std::uint64_t skip, term::Type type, Value value,
             Transfer transfer);
  std::optional<Place> check(WorkItem& item, Binding& binding, Value offset, std::uint64_t bytes,
                             unsigned alignment, term::Term guard, const char* verb);
  term::Term outOfBounds(const WorkItem& item, Binding& binding, Value offset, std::uint64_t bytes,
                         term::Term guard);
  term::Term misaligned(const Binding& binding, Value offset, unsigned alignment);
  void observe(const WorkItem& item, const Place& place, term::Type type, Use use, Value after);
  Place advanced(Place place, std::uint64_t bytes);

  Launch& launch_;
  Context& context_;
};

/// Calls `visit(object, condition)` for each object that a value may name.
void forEachObject(const Launch& launch, const WorkItem& item, Value object,
                   const std::function<void(std::uint32_t, term::Term)>& visit);

}  // namespace clprove::explore
