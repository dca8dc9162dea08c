#include "explore/races/pair_search.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include "explore/memory/address_form.hpp"
#include "explore/races/tickets.hpp"

namespace clprove::explore {

using term::kNone;
using term::Term;

namespace {

/// With more pairs than this at one address, they are first asked about all at once.
constexpr std::size_t kCrowd = 1 << 14;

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

  /// One question, of linear size, for a crowd at one address: can an access of each run happen
  /// at all, by different owners? It cannot where, say, an argument names the one that writes.
  bool twoCanHappen(const Run& first, const Run& second) {
    term::Store& terms = context_.terms;
    std::map<std::uint64_t, std::array<Term, 2>> byOwner;
    for (const unsigned side : {0, 1}) {
      for (const Access* access : (side == 0 ? first : second).accesses) {
        Term& happens =
            byOwner.try_emplace(rule_.owner(*access), std::array{term::kFalse, term::kFalse})
                .first->second[side];
        happens = terms.either(happens, access->guard);
      }
    }
    // Halving keeps the formula shallow, and lets bounds on each half do most of the work.
    std::vector<std::array<Term, 2>> level;
    level.reserve(byOwner.size());
    for (const auto& entry : byOwner) level.push_back(entry.second);
    std::vector<Term> clashes;
    for (; level.size() > 1; level.resize((level.size() + 1) / 2)) {
      for (std::size_t at = 0; at < level.size(); at += 2) {
        const auto left = level[at];
        const auto right =
            at + 1 < level.size() ? level[at + 1] : std::array{term::kFalse, term::kFalse};
        clashes.insert(clashes.end(),
                       {terms.both(left[0], right[1]), terms.both(left[1], right[0])});
        level[at / 2] = {terms.either(left[0], right[0]), terms.either(left[1], right[1])};
      }
    }
    std::erase(clashes, term::kFalse);
    return context_.isReplay() || std::count(clashes.begin(), clashes.end(), term::kTrue) != 0 ||
           context_.solver().any(clashes, term::View::Ieee).status !=
               solver::Answer::Status::Impossible;
  }

  bool compare(const Run& first, const Run& second, Term given) {
    if (first.soleOwner && first.soleOwner == second.soleOwner) return true;
    const Access& sample = *first.accesses[0];
    const Access& otherSample = *second.accesses[0];
    const bool atWorstBenign =
        first.storesOneValue && second.storesOneValue && sample.value == otherSample.value &&
        sample.size == otherSample.size && sample.offset == otherSample.offset;
    if (!atWorstBenign && first.accesses.size() * second.accesses.size() > kCrowd &&
        !twoCanHappen(first, second))
      return true;
    for (std::size_t j = 0; j < second.accesses.size(); ++j) {
      if (atWorstBenign && conflicts_.isSettled(sample, otherSample, plan::Kind::BenignRace)) break;
      for (std::size_t i = 0; i < (&first == &second ? j : first.accesses.size()); ++i) {
        if (++visits_ % 4096 == 0) context_.session.budget.check();
        const Access& a = *std::min(first.accesses[i], second.accesses[j]);
        const Access& b = *std::max(first.accesses[i], second.accesses[j]);
        if (rule_.owner(a) == rule_.owner(b)) continue;
        const Term unordered = rule_.unordered(a, b);
        if (unordered == term::kFalse) continue;
        conflicts_.check(a, b, context_.terms.both(unordered, given));
        if (conflicts_.isSettled(a, b)) return false;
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
