#include "summary/trace/symbols.hpp"

#include <fmt/core.h>

#include <utility>

#include "term/term_map.hpp"

namespace clprove::summary {

Term Symbols::add(Type type, Origin origin, std::optional<term::Symbol::Range> range) {
  const std::string name =
      range ? fmt::format("summarised {} {} {}", origin.isSigned, range->low, range->high)
            : "summarised";
  const Term symbol = session_.terms.input(
      session_.symbol(
          {name, {type, range && origin.isSigned}, term::Symbol::Role::Choice, true, range}),
      (launch_ + 1) << 32 | entries_.size());
  const Dependence dependence = derive(origin);
  numbers_[symbol] = entries_.size();
  entries_.push_back({std::move(origin), dependence});
  return symbol;
}

const Origin* Symbols::originOf(Term term) const {
  const auto found = numbers_.find(term);
  return found == numbers_.end() ? nullptr : &entries_[found->second].origin;
}

void Symbols::forgetTrace() {
  for (Entry& entry : entries_) {
    if (entry.origin.kind >= Origin::Kind::Loaded) entry.origin.kind = Origin::Kind::Unknown;
  }
}

Dependence Symbols::derive(const Origin& origin) {
  Dependence all;
  for (const Term source : origin.sources) all |= dependenceOf(source);
  all.iterations &= ~origin.hidden;
  all |= origin.own;
  all.loop = origin.own.loop;
  return all;
}

Dependence Symbols::dependenceOf(Term root) {
  const term::Store& terms = session_.terms;
  if (!terms.has(root, term::kHasChoice)) return {};
  term::demand(stack_, root, [&](Term term) {
    if (known_.contains(term)) return kNone;
    Dependence all;
    if (const auto symbol = numbers_.find(term); symbol != numbers_.end())
      all = entries_[symbol->second].dependence;
    for (const Term operand : term::operands(terms.node(term))) {
      if (!terms.has(operand, term::kHasChoice)) continue;
      const auto found = known_.find(operand);
      if (found == known_.end()) return operand;
      all |= found->second;
    }
    known_[term] = all;
    return kNone;
  });
  return known_[root];
}

void Symbols::settleFrom(std::size_t first) {
  for (std::size_t at = first; at < entries_.size(); ++at)
    entries_[at].dependence = entries_[at].origin.own;
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    known_.clear();
    for (std::size_t at = first; at < entries_.size(); ++at) {
      const Dependence now = derive(entries_[at].origin);
      hasGrown |= std::exchange(entries_[at].dependence, now) != now;
    }
    session_.budget.burn(known_.size() / 4);
  }
}

}  // namespace clprove::summary
