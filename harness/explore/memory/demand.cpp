#include "explore/memory/demand.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/error.hpp"

namespace clprove::explore {

using solver::Answer;
using term::Op;
using term::Term;

/// An index computed from input that may hold anything has no bound that the author meant, unless
/// the computation itself keeps it small.
std::uint64_t Demand::limitFor(Context& context, Value offset) const {
  const bool restsOnInput = !offset.isConcrete() && context.terms.has(offset.term, term::kHasInput);
  return restsOnInput ? std::uint64_t{elementSize_} << 24 : plausibleBytes();
}

void Demand::add(Context& context, Value offset, unsigned size, Term guard, const Site& site) {
  const std::int64_t highest = offset.isConcrete()
                                   ? static_cast<std::int64_t>(offset.bits)
                                   : context.session.intervals.under(guard, offset.term).signedHigh;
  if (highest < 0) return;
  const std::uint64_t limit = limitFor(context, offset);
  if (static_cast<std::uint64_t>(highest) < limit) {
    bytes_ = std::max<std::uint64_t>(bytes_, highest + size);
    return;
  }
  openLimit_ = std::min(openLimit_, limit);
  open_.push_back(
      {context.terms.both(context.path, guard), context.term(offset, term::kI64), size, &site});
}

Answer Demand::reachesPast(Context& context, std::uint64_t bytes) const {
  std::vector<Term> conditions;
  conditions.reserve(open_.size());
  for (const Reach& reach : open_) {
    const Term past =
        context.terms.compare(Op::Slt, context.number(bytes - reach.size), reach.offset);
    conditions.push_back(context.terms.both(reach.guard, past));
  }
  return context.solver().any(conditions, term::View::Ieee);
}

void Demand::resolve(Context& context) {
  if (open_.empty()) return;
  if (context.isReplay() || reachesPast(context, openLimit_).status != Answer::Status::Unsat ||
      context.solver().any(negative_, term::View::Ieee).status != Answer::Status::Unsat) {
    throw GaveUp(GaveUp::Reason::Limit,
                 fmt::format("the size that {} needs is not known: an index into it rests on "
                             "buffer contents or an unbounded scalar, or it wraps",
                             name_),
                 fmt::format("give its size with --buffer {}=COUNT", name_),
                 open_.front().site->location);
  }
  std::uint64_t enough = openLimit_ / elementSize_;
  for (std::uint64_t tooFew = elements(); tooFew < enough;) {
    const std::uint64_t middle = tooFew + std::min((enough - tooFew) / 2, tooFew + 1024);
    if (reachesPast(context, middle * elementSize_).status == Answer::Status::Unsat) {
      enough = middle;
    } else {
      tooFew = middle + 1;
    }
  }
  bytes_ = std::max(bytes_, enough * elementSize_);
  open_.clear();
}

}  // namespace clprove::explore
