#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <tuple>

#include "explore/session.hpp"

namespace clprove::explore {

/// Names the values that a run leaves open, each apart from all others of that run.
class Unknowns {
 public:
  explicit Unknowns(Session& session) : session_(session) {}

  std::uint64_t uniqueIndex() { return next_++; }
  /// It depends only on who asks and how often, so that schedules which differ only in order reach
  /// equal states.
  std::uint64_t indexFor(std::uint32_t launch, std::uint64_t asker, std::uint32_t serial) {
    const auto [entry, isNew] = indices_.try_emplace({launch, asker, serial}, next_);
    if (isNew) ++next_;
    return entry->second;
  }

  term::Term arbitrary(term::Type type, std::uint64_t index) {
    const auto [entry, isNew] = symbols_.try_emplace(type.code());
    if (isNew) entry->second = session_.symbol({"any", {type}, term::Symbol::Role::Choice, true});
    return session_.terms.input(entry->second, index);
  }
  term::Term fresh(term::Type type) { return arbitrary(type, uniqueIndex()); }
  /// Stands for the failure of each weak compare-exchange, until a scheduler comes to that.
  term::Term spuriousFailure() { return arbitrary(term::kBool, ~std::uint64_t{0}); }

 private:
  Session& session_;
  std::uint64_t next_ = 0;
  absl::flat_hash_map<std::tuple<std::uint32_t, std::uint64_t, std::uint32_t>, std::uint64_t>
      indices_;
  absl::flat_hash_map<std::uint8_t, term::SymbolId> symbols_;
};

}  // namespace clprove::explore
