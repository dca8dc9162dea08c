#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "plan/witness.hpp"

namespace clprove::explore {

/// The turns that have led to a state. Copies share what they have in common.
class Trail {
 public:
  void add(const plan::Turn& turn) {
    last_ = std::make_shared<Link>(turn, std::move(last_));
    ++size_;
  }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::vector<plan::Turn> turns() const {
    std::vector<plan::Turn> all;
    for (const Link* link = last_.get(); link != nullptr; link = link->before.get())
      all.push_back(link->turn);
    std::reverse(all.begin(), all.end());
    return all;
  }

 private:
  struct Link {
    Link(const plan::Turn& last, std::shared_ptr<Link> earlier)
        : turn(last), before(std::move(earlier)) {}
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    /// A long trail would overflow the stack if each link freed the next.
    ~Link() {
      while (before.use_count() == 1) before = std::exchange(before->before, nullptr);
    }

    plan::Turn turn;
    std::shared_ptr<Link> before;
  };

  std::shared_ptr<Link> last_;
  std::uint64_t size_ = 0;
};

}  // namespace clprove::explore
