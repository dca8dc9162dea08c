#include "explore/schedule/batch.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "explore/memory/address_form.hpp"
#include "explore/races/tickets.hpp"
#include "explore/substitute.hpp"

namespace clprove::explore {

using term::kNone;
using term::Op;
using term::Term;
using Draw = Batch::Draw;

namespace {

/// Z3 is told that tickets differ only while it can afford the pigeonhole argument.
constexpr std::size_t kFewTickets = 12;
/// Facts that take a term for each draw, or each pair, are stated only up to these counts.
constexpr std::size_t kMostStatedDraws = 4096;
constexpr std::size_t kMostStatedPairs = 64;

void addImplication(Context& context, Term premise, Term conclusion) {
  context.addAxiom(context.terms.either(context.terms.negate(premise), conclusion));
}

void constrainTickets(Context& context, const Batch& batch) {
  term::Store& terms = context.terms;
  const std::size_t size = batch.draws.size();
  if (size > kMostStatedDraws) return;
  const auto constant = [&](std::uint64_t value) { return terms.constant(batch.type, value); };
  Term count = constant(0);
  std::vector<Term> ranks;
  for (const Draw& draw : batch.draws) {
    count = terms.binary(Op::Add, count, terms.ite(draw.guard, constant(1), constant(0)));
    if (draw.rank != kNone) ranks.push_back(draw.rank);
  }
  const bool rangeSaysAll = size == batch.model->capacity && size > 1;
  for (const Draw& draw : batch.draws) {
    if (draw.rank == kNone || (rangeSaysAll && count == constant(size))) continue;
    context.addAxiom(terms.eq(draw.guard, terms.compare(Op::Ult, draw.rank, count)));
    if (!rangeSaysAll) context.addAxiom(terms.compare(Op::Ult, draw.rank, constant(size)));
  }
  if (size > kFewTickets) return;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    Term isDrawn = term::kFalse;
    for (std::size_t j = 0; j < ranks.size(); ++j) {
      if (j < i) context.addAxiom(terms.compare(Op::Ne, ranks[i], ranks[j]));
      isDrawn = terms.either(isDrawn, terms.eq(ranks[j], constant(i)));
    }
    if (ranks.size() == size) context.addAxiom(isDrawn);
  }
}

/// What one ticket reserves: its step, or 1 where that is negative or very large.
Term unitOfTickets(Context& context, const Batch& batch, Term step) {
  const bool isSmall =
      context.terms.immediate(step) <= Laws::mostReserved(batch.type) / batch.model->capacity;
  return isSmall ? step : context.terms.constant(batch.type, 1);
}

/// Of attempts to claim a cell, at most one succeeds.
void constrainContest(Context& context, const Batch& batch) {
  const std::vector<Draw>& draws = batch.draws;
  const auto takesPart = [&](const Draw& draw) {
    return draw.isFirst != kNone && draw.contest == draws[0].contest;
  };
  if (draws.size() > kMostStatedDraws || !std::all_of(draws.begin(), draws.end(), takesPart))
    return;
  term::Store& terms = context.terms;
  const Term winner = context.unknowns.fresh(term::kI16);
  for (std::size_t at = 0; at < draws.size(); ++at) {
    addImplication(context, terms.both(draws[at].guard, draws[at].isFirst),
                   terms.eq(winner, terms.constant(term::kI16, at)));
  }
}

/// Additions of amounts that cannot wrap reserve ranges that do not overlap.
void constrainRanges(Context& context, const Batch& batch) {
  term::Store& terms = context.terms;
  if (batch.draws.size() > kMostStatedPairs) return;
  std::uint64_t most = 0;
  for (const Draw& draw : batch.draws) {
    if (draw.amount == kNone) return;
    const std::uint64_t high =
        context.session.intervals.under(draw.guard, draw.amount).unsignedHigh;
    if (high > batch.type.mask() - most) return;
    most += high;
  }
  const auto startOf = [&](const Draw& draw) {
    return terms.binary(Op::Sub, draw.result, batch.base);
  };
  const auto endOf = [&](const Draw& draw) {
    return terms.binary(Op::Add, startOf(draw), draw.amount);
  };
  const Term total = terms.binary(Op::Sub, batch.current, batch.base);
  for (auto draw = batch.draws.begin(); draw != batch.draws.end(); ++draw) {
    addImplication(context, draw->guard,
                   terms.both(terms.compare(Op::Ule, startOf(*draw), endOf(*draw)),
                              terms.compare(Op::Ule, endOf(*draw), total)));
    for (auto other = batch.draws.begin(); other != draw; ++other) {
      addImplication(context, terms.both(draw->guard, other->guard),
                     terms.either(terms.compare(Op::Ule, endOf(*draw), startOf(*other)),
                                  terms.compare(Op::Ule, endOf(*other), startOf(*draw))));
    }
  }
}

}  // namespace

Law lawOf(Context& context, const Batch& batch, const Draw& draw, const AtomicCall& call,
          Term base) {
  term::Store& terms = context.terms;
  Law law{.batch = batch.number,
          .unknown = draw.rank != kNone ? draw.rank : draw.result,
          .guard = draw.guard};
  if (draw.amount != kNone) {
    law.kind = Law::Kind::Reserves;
    law.amount = draw.rank != kNone ? unitOfTickets(context, batch, draw.amount) : draw.amount;
    law.value = draw.rank != kNone ? terms.binary(Op::Mul, draw.rank, law.amount)
                                   : terms.binary(Op::Sub, draw.result, base);
  } else if (draw.isFirst != kNone) {
    law.kind = Law::Kind::Claims;
    law.value = draw.isFirst;
  } else if (const auto op = call.commutingOp(); op && op != Op::Add && op != Op::Xor) {
    law.kind = Law::Kind::Absorbs;
    law.op = *op;
    law.value = draw.result;
    law.amount = call.amount(context);
  }
  return law;
}

bool closeLaw(Context& context, const Batch& batch) {
  const Draw* first = nullptr;
  std::vector<Laws::Reservation> reservations;
  std::uint64_t room = Laws::mostReserved(batch.type);
  bool countsAmounts = !batch.model->scattered;
  for (const Draw& draw : batch.draws) {
    if (!draw.modifies) continue;
    if (first == nullptr) first = &draw;
    if (draw.law.kind != first->law.kind || draw.law.op != first->law.op ||
        draw.contest != first->contest)
      return false;
    if (draw.law.kind != Law::Kind::Reserves) continue;
    const Term amount = batch.hasTickets ? unitOfTickets(context, batch, draw.amount) : draw.amount;
    const std::uint64_t most = context.session.intervals.under(draw.guard, amount).unsignedHigh;
    if (most > room) return false;
    room -= most;
    countsAmounts &= amount == draw.amount;
    reservations.push_back({draw.item, draw.guard, most});
  }
  if (!reservations.empty()) {
    context.laws().close(batch.number, std::move(reservations), batch.base,
                         countsAmounts ? batch.current : kNone);
  }
  return true;
}

void constrainNextTicket(Context& context, const Batch& batch, const Draw& next) {
  if (batch.draws.empty() || batch.draws.size() >= kMostStatedPairs) return;
  const Draw& last = batch.draws.back();
  if (last.item != next.item || last.rank == kNone) return;
  addImplication(context, context.terms.both(last.guard, next.guard),
                 context.terms.compare(Op::Ult, last.rank, next.rank));
}

void numberSymmetricWrites(const Launch& launch, const Batch& batch, Storage& storage) {
  term::Store& terms = launch.context.terms;
  using Write = std::array<Term, 3>;
  const auto with = [&](Write write, Term ticket, Term value) {
    for (Term& part : write) part = replaceLeaf(terms, part, ticket, value);
    return write;
  };
  std::map<Term, std::vector<Write>> shapes;
  std::vector<std::pair<Term, Write>> tail;
  for (const Storage::LoggedWrite& logged : storage.log()) {
    const Write write{logged.guard, logged.index, logged.update.value};
    const Term ticket = soleTicket(launch, {write.begin(), write.end()}, batch.number);
    if (ticket == kNone && tail.empty()) continue;
    if (ticket == kNone || logged.update.hole != kNone) return;
    shapes[ticket].push_back(with(write, ticket, placeholderFor(terms, ticket)));
    tail.emplace_back(ticket, write);
  }
  const auto differs = [&](const auto& entry) { return entry.second != shapes.begin()->second; };
  if (shapes.size() != batch.draws.size() || std::any_of(shapes.begin(), shapes.end(), differs))
    return;
  std::map<Term, Term> numbers;
  for (auto& [ticket, write] : tail) {
    const Term number =
        numbers.try_emplace(ticket, terms.constant(batch.type, numbers.size())).first->second;
    write = with(write, ticket, number);
  }
  // The order of the writes must not matter: all store one value, or those to one cell do.
  const bool storeAlike = std::ranges::all_of(
      tail, [&](const auto& entry) { return entry.second[2] == tail[0].second[2]; });
  std::map<std::int64_t, std::pair<Term, Term>> writers;  // By position: a ticket and its value.
  std::optional<Term> base;
  for (const auto& [ticket, write] : tail) {
    if (storeAlike || write[0] == term::kFalse) continue;
    const AddressForm cell = splitAddress(launch.context.session, launch.context.value(write[1]));
    if (base.value_or(cell.base) != cell.base) return;
    base = cell.base;
    const auto [earlier, isFirst] = writers.try_emplace(cell.position, ticket, write[2]);
    if (isFirst) continue;
    if (earlier->second.second != write[2] && earlier->second.first != ticket) return;
    // A cell that has had two values, or two tickets, must get no more of the other.
    if (earlier->second.second != write[2]) earlier->second.second = kNone;
    if (earlier->second.first != ticket) earlier->second.first = kNone;
  }
  std::size_t entry = storage.log().size() - tail.size();
  for (const auto& [ticket, write] : tail) storage.rewrite(entry++, write[0], write[1], {write[2]});
}

void constrainResults(Context& context, const Batch& batch) {
  if (batch.hasTickets) return constrainTickets(context, batch);
  if (batch.draws.size() == 1 && batch.draws[0].result != kNone) {
    context.addAxiom(context.terms.eq(batch.draws[0].result, batch.base));
  }
  constrainRanges(context, batch);
  constrainContest(context, batch);
}

}  // namespace clprove::explore
