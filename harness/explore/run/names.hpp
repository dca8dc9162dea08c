#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <vector>

#include "explore/session.hpp"
#include "explore/value.hpp"
#include "term/evaluate.hpp"

namespace clprove::explore {

using Words = std::vector<std::uint64_t>;

/// Hash-conses the parts of a search's states. Equal names mean equal parts, not just equal hashes.
class Names {
 public:
  explicit Names(Session& session);

  /// Never 0.
  std::uint32_t of(const Words& words) {
    return names_.try_emplace(words, names_.size() + 1).first->second;
  }
  /// The first term seen that algebra finds equal to this one, so that schedules which add the same
  /// integers in other orders reach one state.
  term::Term representative(term::Term term);
  /// Whether they agree on one input, which is cheap to see.
  bool lookEqual(term::Term a, term::Term b) { return fingerprint_(a) == fingerprint_(b); }
  void append(Words& words, Value value) {
    words.insert(words.end(), {value.bits, value.isConcrete() ? 0 : representative(value.term)});
  }

 private:
  Session& session_;
  absl::flat_hash_map<Words, std::uint32_t> names_;
  term::Evaluator fingerprint_;
  absl::flat_hash_map<std::uint64_t, absl::InlinedVector<term::Term, 1>> alike_;
  absl::flat_hash_map<term::Term, term::Term> representatives_;
};

}  // namespace clprove::explore
