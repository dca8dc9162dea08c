#include "explore/races/pair_search.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include "explore/memory/address_form.hpp"
#include "explore/races/separation.hpp"
#include "explore/races/tickets.hpp"

namespace clprove::explore {

using term::kNone;
using term::Term;

namespace {

/// With more pairs than this at one address, they are sorted by when they happen too.
constexpr std::size_t kCrowd = 256;

/// Inclusive byte offsets.
struct Span {
  std::int64_t low = std::numeric_limits<std::int64_t>::max();
  std::int64_t high = std::numeric_limits<std::int64_t>::min();

  void include(Span other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }
};

/// The accesses of one instruction at one address.
struct Run {
  Span absolute;
  Span relative;  ///< To the family's base.
  Term ticket = kNone;
  std::span<const Access* const> accesses;
  std::optional<std::uint64_t> soleOwner;
  bool storesOneValue = true;
};

/// Runs whose addresses differ by constants, or only in the ticket that they are made from.
struct Family {
  Span absolute;
  Term base = kNone;
  TicketShape shape;
  std::vector<Run> runs;               ///< By relative position.
  std::vector<const Run*> byAbsolute;  ///< Filled when needed.
};

/// The accesses of one instruction with one use.
struct Class {
  std::vector<const Access*> accesses;
  std::vector<Family> families;  ///< By the start of their span.
};

/// Visits the pairs from two lists, sorted by the start of their spans, whose spans overlap; with
/// `same`, the lists are one, and each pair comes once. Stops when `visit` returns false.
template <typename List, typename SpanOf, typename Visit>
bool forOverlaps(List& first, List& second, bool same, SpanOf spanOf, Visit visit) {
  for (std::size_t i = 0, j = 0; i < first.size() && j < second.size();) {
    if (same || spanOf(first[i]).low <= spanOf(second[j]).low) {
      const std::int64_t high = spanOf(first[i]).high;
      for (std::size_t k = same ? i : j; k < second.size() && spanOf(second[k]).low <= high; ++k) {
        if (!visit(first[i], second[k])) return false;
      }
      ++i;
    } else {
      const std::int64_t high = spanOf(second[j]).high;
      for (std::size_t k = i; k < first.size() && spanOf(first[k]).low <= high; ++k) {
        if (!visit(first[k], second[j])) return false;
      }
      ++j;
    }
  }
  return true;
}

class PairSearch {
 public:
  PairSearch(Launch& launch, Conflicts& conflicts, const PairRule& rule)
      : context_(launch.context), conflicts_(conflicts), rule_(rule), tickets_(launch) {}

  void run(std::span<const Access> log) {
    std::map<std::tuple<std::uint32_t, unsigned, bool, bool, unsigned>, Class> classes;
    for (const Access& access : log) {
      classes[{access.pc, access.size, access.use.writes, access.use.modifies, access.use.family}]
          .accesses.push_back(&access);
    }
    for (auto first = classes.begin(); first != classes.end(); ++first) {
      for (auto second = first; second != classes.end(); ++second) {
        compare(first->second, second->second);
      }
    }
  }

 private:
  void compare(Class& first, Class& second) {
    const Access& a = *first.accesses.front();
    const Access& b = *second.accesses.front();
    if (!conflicts_.canMatter(a, b) || (!a.use.isAtomic && conflicts_.isSettled(a, b))) return;
    if (areKeptApartByLaws(context_, first.accesses, second.accesses, rule_)) return;
    arrange(first);
    arrange(second);
    forOverlaps(
        first.families, second.families, &first == &second,
        [](const Family& family) { return family.absolute; },
        [&](Family& x, Family& y) { return compare(x, y); });
  }

  /// No access lies outside this, and sums of such offsets cannot overflow.
  static Span spanOf(std::int64_t low, std::int64_t high, unsigned size) {
    constexpr std::int64_t kFar = std::int64_t{1} << 60;
    return {std::clamp(low, -kFar, kFar), std::clamp(high, -kFar, kFar) + size - 1};
  }

  Run makeRun(std::span<const Access* const> accesses, std::int64_t position) {
    const Access& first = *accesses.front();
    Run run{.relative = spanOf(position, position, first.size),
            .accesses = accesses,
            .soleOwner = rule_.owner(first)};
    if (first.offset.isConcrete()) run.absolute = run.relative;
    for (const Access* access : accesses) {
      if (run.soleOwner && rule_.owner(*access) != *run.soleOwner) run.soleOwner.reset();
      run.storesOneValue =
          run.storesOneValue && access->use == kWrite && access->value == first.value;
      if (first.offset.isConcrete()) continue;
      const term::Interval range =
          context_.session.intervals.under(access->guard, first.offset.term);
      run.absolute.include(spanOf(range.signedLow, range.signedHigh, first.size));
    }
    return run;
  }

  void arrange(Class& group) {
    if (!group.families.empty()) return;
    std::vector<const Access*>& accesses = group.accesses;
    const auto byAddress = [](const Access* a, const Access* b) {
      return std::tie(a->offset.term, a->offset.bits) < std::tie(b->offset.term, b->offset.bits);
    };
    if (!std::is_sorted(accesses.begin(), accesses.end(), byAddress)) {
      std::stable_sort(accesses.begin(), accesses.end(), byAddress);
    }
    std::map<std::tuple<Term, Term, std::uint32_t>, Family> families;
    for (auto from = accesses.begin(); from != accesses.end();) {
      const Value offset = (*from)->offset;
      const auto to = std::find_if(from, accesses.end(),
                                   [&](const Access* access) { return access->offset != offset; });
      AddressForm form = splitAddress(context_.session, offset);
      // Positions are compared without wrapping, which is right only while they are small.
      if (form.base != kNone && static_cast<std::uint64_t>((form.position >> 56) + 1) > 1)
        form = {offset.term, 0};
      const auto [ticket, shape] = tickets_.shapeOf(offset);
      if (ticket != kNone) form = {kNone, ticket};
      Family& family = families[{form.base, shape.address, shape.permutation}];
      family.base = form.base;
      family.shape = shape;
      family.runs.push_back(makeRun({from, to}, form.position));
      family.runs.back().ticket = ticket;
      if (ticket != kNone) family.runs.back().relative = {ticket, ticket};
      family.absolute.include(family.runs.back().absolute);
      from = to;
    }
    for (auto& [key, family] : families) {
      std::stable_sort(family.runs.begin(), family.runs.end(),
                       [](const Run& a, const Run& b) { return a.relative.low < b.relative.low; });
      group.families.push_back(std::move(family));
    }
    std::stable_sort(
        group.families.begin(), group.families.end(),
        [](const Family& a, const Family& b) { return a.absolute.low < b.absolute.low; });
  }

  static std::vector<const Run*>& byAbsolute(Family& family) {
    if (family.byAbsolute.empty()) {
      for (const Run& run : family.runs) family.byAbsolute.push_back(&run);
      std::stable_sort(
          family.byAbsolute.begin(), family.byAbsolute.end(),
          [](const Run* a, const Run* b) { return a->absolute.low < b->absolute.low; });
    }
    return family.byAbsolute;
  }

  bool compare(Family& first, Family& second) {
    const bool ticketed = first.shape.address != kNone || second.shape.address != kNone;
    const bool comparable = ticketed
                                ? tickets_.keepApart(first.shape, first.runs[0].accesses[0]->size,
                                                     second.shape, second.runs[0].accesses[0]->size)
                                : first.base == second.base;
    if (comparable) {
      return forOverlaps(
          first.runs, second.runs, &first == &second, [](const Run& run) { return run.relative; },
          [&](const Run& a, const Run& b) { return compare(a, b, term::kTrue); });
    }
    const bool samePermutation = ticketed && first.shape.permutation == second.shape.permutation;
    return forOverlaps(
        byAbsolute(first), byAbsolute(second), &first == &second,
        [](const Run* run) { return run->absolute; },
        [&](const Run* a, const Run* b) {
          const bool differ = samePermutation && a->ticket != b->ticket;
          return compare(
              *a, *b,
              differ ? context_.terms.compare(term::Op::Ne, a->ticket, b->ticket) : term::kTrue);
        });
  }

  /// An input that the access's guard rests on, if the guard is small.
  [[nodiscard]] Term selectorOf(const Access& access) const {
    Term term = access.guard;
    for (unsigned depth = 0; depth < 8 && context_.terms.has(term, term::kHasInput); ++depth) {
      const term::Node& node = context_.terms.node(term);
      if (node.op == term::Op::Input) return node.type.isFloat() ? kNone : term;
      const bool goesRight = node.op != term::Op::InputAt && node.b != kNone &&
                             context_.terms.has(node.b, term::kHasInput);
      term = goesRight ? node.b : node.a;
    }
    return kNone;
  }

  /// The accesses of a run by the values of `selector` for which they happen.
  std::vector<std::pair<Span, const Access*>> bySelector(const Run& run, Term selector) {
    std::vector<std::pair<Span, const Access*>> result;
    result.reserve(run.accesses.size());
    for (const Access* access : run.accesses) {
      const term::Interval range = context_.session.intervals.under(access->guard, selector);
      result.emplace_back(Span{range.signedLow, range.signedHigh}, access);
    }
    std::stable_sort(result.begin(), result.end(),
                     [](const auto& a, const auto& b) { return a.first.low < b.first.low; });
    return result;
  }

  bool compare(const Run& first, const Run& second, Term given) {
    if (first.soleOwner && first.soleOwner == second.soleOwner) return true;
    const Access& sample = *first.accesses[0];
    const Access& otherSample = *second.accesses[0];
    const bool atWorstBenign =
        first.storesOneValue && second.storesOneValue && sample.value == otherSample.value &&
        sample.size == otherSample.size && sample.offset == otherSample.offset;
    bool isSettled = false;
    const auto visit = [&](const Access* x, const Access* y) {
      if (++visits_ % 4096 == 0) context_.session.budget.check();
      const Access& a = *std::min(x, y);
      const Access& b = *std::max(x, y);
      const Term unordered =
          rule_.owner(a) == rule_.owner(b) ? term::kFalse : rule_.unordered(a, b);
      if (unordered == term::kFalse) return true;
      conflicts_.check(a, b, context_.terms.both(unordered, given));
      isSettled = conflicts_.isSettled(a, b);
      return !isSettled && !(atWorstBenign && conflicts_.isSettled(a, b, plan::Kind::BenignRace));
    };
    // In a crowd at one address, an input often names the one whose turn it is.
    const Term selector =
        first.accesses.size() * second.accesses.size() > kCrowd ? selectorOf(sample) : kNone;
    if (selector != kNone) {
      auto mine = bySelector(first, selector);
      auto theirs = bySelector(second, selector);
      forOverlaps(
          mine, theirs, &first == &second, [](const auto& entry) { return entry.first; },
          [&](const auto& a, const auto& b) { return visit(a.second, b.second); });
      return !isSettled;
    }
    for (std::size_t j = 0; j < second.accesses.size(); ++j) {
      for (std::size_t i = 0; i < (&first == &second ? j : first.accesses.size()); ++i) {
        if (!visit(first.accesses[i], second.accesses[j])) return !isSettled;
      }
    }
    return true;
  }

  Context& context_;
  Conflicts& conflicts_;
  const PairRule& rule_;
  TicketAddresses tickets_;
  std::uint64_t visits_ = 0;
};

}  // namespace

void searchPairs(Launch& launch, Conflicts& conflicts, std::span<const Access> log,
                 const PairRule& rule) {
  if (log.size() > 1) PairSearch(launch, conflicts, rule).run(log);
}

}  // namespace clprove::explore
