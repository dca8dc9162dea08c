#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "term/store.hpp"

namespace clprove::term {

/// A value for every term, `Value{}` until set. It is a radix tree: a pass over neighbouring terms
/// runs at the speed of an array, yet a pass over a few terms of a huge store pays for those only.
/// References stay valid.
template <typename Value>
class TermMap {
 public:
  [[nodiscard]] const Value& get(Term term) const {
    const Page* page = find(term);
    return page != nullptr ? (*page)[term % kPageSize] : unset_;
  }

  Value& operator[](Term term) {
    Page* page = find(term);
    return (page != nullptr ? *page : add(term))[term % kPageSize];
  }

  void clear() { directories_.clear(); }

 private:
  static constexpr unsigned kPageBits = 7;
  static constexpr unsigned kDirectoryBits = 8;
  static constexpr unsigned kPageSize = 1U << kPageBits;
  static constexpr unsigned kDirectorySize = 1U << kDirectoryBits;
  using Page = std::array<Value, kPageSize>;
  using Directory = std::array<std::unique_ptr<Page>, kDirectorySize>;

  [[nodiscard]] Page* find(Term term) const {
    const std::size_t top = term >> (kPageBits + kDirectoryBits);
    if (top >= directories_.size() || !directories_[top]) return nullptr;
    return (*directories_[top])[(term >> kPageBits) % kDirectorySize].get();
  }

  [[gnu::noinline]] Page& add(Term term) {
    const std::size_t top = term >> (kPageBits + kDirectoryBits);
    if (top >= directories_.size()) directories_.resize(top + 1);
    if (!directories_[top]) directories_[top] = std::make_unique<Directory>();
    auto& page = (*directories_[top])[(term >> kPageBits) % kDirectorySize];
    page = std::make_unique<Page>();
    return *page;
  }

  std::vector<std::unique_ptr<Directory>> directories_;
  Value unset_{};
};

/// The terms that a node reads; kNone fills the rest.
inline std::array<Term, 3> operands(const Node& node) {
  if (node.op == Op::Const || node.op == Op::Input) return {};
  if (node.op == Op::InputAt) return {node.a};
  return {node.a, node.b, node.c};
}

/// Recursion without the call stack. `step(term)` either finishes the term and returns kNone, or
/// returns a term to finish first, after which it is asked again. A step may itself call `demand`
/// with the same stack.
template <typename Step>
void demand(std::vector<Term>& stack, Term root, Step&& step) {
  const std::size_t base = stack.size();
  stack.push_back(root);
  while (stack.size() > base) {
    const Term needed = step(Term{stack.back()});
    if (needed == kNone) {
      stack.pop_back();
    } else {
      stack.push_back(needed);
    }
  }
}

}  // namespace clprove::term
