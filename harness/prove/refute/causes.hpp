#pragma once

#include "explore/faults.hpp"

namespace clprove::prove {

/// What tells one mistake from another, where each shows in several lanes or neighbouring cells.
class Cause {
 public:
  explicit Cause(const explore::ReplayedFault& fault);

  [[nodiscard]] bool isSameAs(const Cause& other) const;

 private:
  plan::Kind kind_;
  plan::Severity severity_;
  std::uint32_t launch_;
  std::vector<Site> sites_;
  std::vector<std::uint64_t> workItems_;
  std::string object_;
  std::int64_t offset_;
};

/// Notes on `finding` the line of another of the same cause.
void addRepetition(plan::Finding& finding, const plan::Finding& other);

}  // namespace clprove::prove
