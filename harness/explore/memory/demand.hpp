#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "explore/context.hpp"

namespace clprove::explore {

/// How much of a buffer of unstated size the accesses reach.
class Demand {
 public:
  Demand(std::string name, std::uint32_t elementSize)
      : name_(std::move(name)), elementSize_(elementSize) {}

  /// An index this large is taken for one that wrapped, not for a wish for so large a buffer.
  [[nodiscard]] std::uint64_t plausibleBytes() const { return std::uint64_t{elementSize_} << 31; }

  void add(Context& context, Value offset, unsigned size, term::Term guard, const Site& site);
  [[nodiscard]] std::size_t openCount() const { return open_.size(); }
  /// An index with no upper bound may well have no lower one; that too asks for the size.
  void deferNegative(term::Term condition) { negative_.push_back(condition); }
  /// The bytes known to be needed so far, in whole elements.
  [[nodiscard]] std::uint64_t bytes() const {
    return (bytes_ + elementSize_ - 1) / elementSize_ * elementSize_;
  }
  /// Has the solver bound the accesses that intervals could not. Throws GaveUp if there is no
  /// bound, naming the flag that gives the size.
  void resolve(Context& context);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t elements() const { return bytes() / elementSize_; }

 private:
  struct Reach {
    term::Term guard;
    term::Term offset;
    unsigned size;
    const Site* site;
  };
  [[nodiscard]] std::uint64_t limitFor(Context& context, Value offset) const;
  solver::Answer reachesPast(Context& context, std::uint64_t bytes) const;

  std::string name_;
  std::uint32_t elementSize_;
  std::uint64_t bytes_ = 0;
  std::uint64_t openLimit_ = ~std::uint64_t{0};
  std::vector<Reach> open_;
  std::vector<term::Term> negative_;
};

}  // namespace clprove::explore
