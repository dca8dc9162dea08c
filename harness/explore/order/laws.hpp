#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "explore/context.hpp"
#include "explore/order/pattern.hpp"

namespace clprove::explore {

/// How the results of any two atomics of one batch are related, whichever of them came first.
struct Law {
  enum class Kind : std::uint8_t {
    None,
    Reserves,  ///< Additions: on one cell, the ranges from `value` on, of `amount`, are disjoint.
    Claims,    ///< `value` says that it was the first to change its cell.
    Absorbs,   ///< By an idempotent `op`: the `value` of one contains the other's `amount`.
  };
  Kind kind = Kind::None;
  term::Op op = term::Op::Const;
  std::uint32_t batch = 0;

  term::Term unknown = term::kNone;  ///< The cell of a Choice symbol that its result is made from.
  term::Term guard = term::kNone;
  term::Term cell = term::kNone;  ///< The address.
  term::Term value = term::kNone;
  term::Term amount = term::kNone;
};

/// What two batches have to do with each other.
struct Kinship {
  bool isSame = false;
  std::uint64_t most = 0;  ///< If not 0, the most that is reserved in two different cells together.
};

/// What is known about the unknown results of atomics, one or two at a time. A fault concerns at
/// most two work-items, so these few facts usually rule it out, at any size of launch.
///
/// A batch that turns out to break its law must restart the run.
class Laws {
 public:
  /// One addition of a batch.
  struct Reservation {
    std::uint64_t item;
    term::Term guard;
    std::uint64_t most;
  };

  explicit Laws(Context& context) : context_(context), terms_(context.terms) {}

  /// A batch may reserve no more than this, so that sums of two ends cannot wrap.
  static std::uint64_t mostReserved(term::Type type) { return type.mask() >> 1; }

  [[nodiscard]] bool empty() const { return laws_.empty(); }
  /// The number of a new batch, from 1.
  std::uint32_t open();
  void add(const Law& law) { laws_[law.unknown] = law; }
  /// Completes a batch of additions. If it has one cell, that went from `before` to `after`.
  void close(std::uint32_t batch, std::vector<Reservation> reservations, term::Term before,
             term::Term after);

  /// The laws of the latest unknowns that the terms rest on.
  [[nodiscard]] std::vector<Law> lawsOf(std::span<const term::Term> roots) const;
  /// All that is known of these atomics, alone and in pairs.
  term::Term factsOf(const std::vector<Law>& laws);
  Kinship kinshipOf(std::uint32_t first, std::uint32_t second);
  /// What holds of two different atomics.
  term::Term relate(const Law& a, const Law& b, Kinship kinship);
  /// The terms of `opaque` are not looked into.
  Pattern patternOf(std::span<const term::Term> roots, std::span<const term::Term> opaque = {});

  /// Whether a condition on a pattern's variables cannot hold, as far as a short search tells.
  bool isImpossible(term::Term condition);
  /// Removes conditions that the laws rule out.
  void dropImpossible(std::vector<term::Term>& conditions);

 private:
  struct Totals {
    std::vector<Reservation> reservations;  ///< By work-item; empty while the batch is open.
    std::uint64_t most = 0;
    term::Term reserved = term::kNone;
  };

  term::Term endOf(const Law& law) { return terms_.binary(term::Op::Add, law.value, law.amount); }
  term::Term boundsOf(const Law& law);

  Context& context_;
  term::Store& terms_;
  absl::flat_hash_map<term::Term, Law> laws_;  ///< By unknown.
  std::vector<Totals> batches_{1};
  /// Long sums, of which a question needs only to know that they bound the ranges.
  absl::flat_hash_set<term::Term> totals_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint64_t> jointly_;
  absl::flat_hash_map<term::Term, bool> impossible_;
};

}  // namespace clprove::explore
