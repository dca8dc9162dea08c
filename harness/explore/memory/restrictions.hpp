#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "explore/races/access.hpp"

namespace clprove::explore {

struct Launch;

/// C99 6.7.3.1: a byte that is modified, and is reached through a `restrict` parameter, may be
/// reached through no other. That holds across work-items, since it lets a compiler move accesses
/// over barriers.
class Restrictions {
 public:
  /// For each access to a buffer that several parameters name, one of them `restrict`.
  void record(Launch& launch, Access access);

 private:
  /// By region and byte.
  absl::flat_hash_map<std::pair<std::uint32_t, std::uint64_t>, std::vector<Access>> concrete_;
  std::vector<Access> symbolic_;
};

}  // namespace clprove::explore
