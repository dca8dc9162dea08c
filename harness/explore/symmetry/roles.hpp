#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "explore/context.hpp"
#include "term/traverse.hpp"

namespace clprove::explore {

/// The unknowns by which the *roles* of symmetric groups differ. Role 0 is whichever group takes a
/// step first, and so on. Parameter 0 is the *rank* of that group among them, from which its id
/// follows; each other parameter is a table with a value for each rank.
class Roles {
 public:
  using Permutation = std::function<std::uint32_t(std::uint32_t)>;

  Roles(Context& run, std::uint32_t count);

  [[nodiscard]] std::uint32_t count() const { return leaves_[0].size(); }
  [[nodiscard]] const std::vector<term::Term>& ranks() const { return leaves_[0]; }

  /// Whether a float parameter may be infinite or NaN although the inputs are finite.
  [[nodiscard]] bool maySpoilFloats() const { return maySpoilFloats_; }

  /// From a value for each rank, one for each role that may be any of them.
  std::vector<Value> generalise(const std::vector<Value>& byRank, term::Type type);
  /// `start + stride * rank`.
  [[nodiscard]] Value affine(std::uint32_t role, term::Type type, std::uint64_t start,
                             std::uint64_t stride) const;

  /// The lowest and the highest role that a term rests on; the first is the larger if there is
  /// none.
  struct Span {
    std::uint32_t low = ~std::uint32_t{0};
    std::uint32_t high = 0;
    [[nodiscard]] bool empty() const { return low > high; }
  };
  Span spanOf(term::Term term);
  /// Gives each role's parameters to another.
  [[nodiscard]] term::Substitution renaming(Permutation to) const;
  /// Has each role played by the group of a rank.
  [[nodiscard]] term::Substitution casting(Permutation rankOf) const;

  Context& context;

 private:
  std::vector<term::Term> addLeaves(const term::Symbol& symbol);

  std::vector<std::vector<term::Term>> leaves_;                  ///< By parameter and role.
  std::vector<std::vector<term::Term>> tables_;                  ///< By parameter and rank.
  std::map<std::vector<term::Term>, std::uint32_t> parameters_;  ///< By table.
  absl::flat_hash_map<term::Term, std::pair<std::uint32_t, std::uint32_t>> places_;  ///< Of leaves.
  absl::flat_hash_map<term::Term, Span> spans_;
  bool maySpoilFloats_ = false;
};

}  // namespace clprove::explore
