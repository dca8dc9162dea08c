#include "summary/safety/tickets.hpp"

namespace clprove::summary {

namespace {

constexpr std::size_t kMostAdditions = 16;

/// A number from 0 to below `count`, which is one for the whole launch.
struct Label {
  Polynomial value;
  Polynomial count;
};

/// The ids, and each number that a test on the path keeps below the scalars.
std::vector<Label> labelsOn(Knowledge& knowledge, PathId path) {
  arith::Algebra& algebra = knowledge.algebra;
  arith::Prover& prover = knowledge.prover();
  const IndexSpace& space = knowledge.setting.space;
  std::vector<Label> labels;
  const auto offer = [&](const Polynomial& value, const Polynomial& count) {
    if (value.isConstant() ||
        !prover.proves(knowledge.contextOf(path),
                       algebra.both(algebra.atLeastZero(value), algebra.less(value, count)),
                       arith::Effort::Medium))
      return;
    const bool isNatural =
        prover.proves(knowledge.ofLaunch, algebra.atLeastZero(count), arith::Effort::Quick);
    labels.push_back({value, isNatural ? count : algebra.maximum(count, 0)});
  };
  const auto sizeOf = [&](Term size) {
    return prover.simplify(knowledge.ofLaunch, knowledge.read.number(size, false));
  };
  for (unsigned d = 0; d < 3; ++d) {
    offer(knowledge.read.modular(space.groupId[d]), sizeOf(space.groups[d]));
    offer(knowledge.read.modular(space.localId[d]), sizeOf(space.local[d]));
  }
  for (const PathId node : knowledge.trace.between(0, path)) {
    if (knowledge.trace.paths[node].entersLoop) continue;
    for (const Formula test : algebra.conjunctsOf(knowledge.conditionAt(node))) {
      const Polynomial& slack = algebra.formula(test).polynomial;
      Polynomial last = slack.constant();
      for (const auto& [monomial, coefficient] : slack.summands()) {
        if (knowledge.isOfScalars(Polynomial::of(monomial)))
          last.add(Polynomial::of(monomial, coefficient));
      }
      offer(last - slack, last + 1);
    }
  }
  return labels;
}

/// At least as many as come to the path, over all work-items and iterations: if no two of them have
/// the same labels, there are no more than there are labels.
std::optional<Polynomial> visitsTo(Knowledge& knowledge, PathId path) {
  arith::Algebra& algebra = knowledge.algebra;
  OtherItem other(knowledge, false, {});
  const auto differs = [&](const Polynomial& a) { return algebra.differ(a, other.rename(a)); };
  std::vector<Formula> ways{other.isAnother};
  for (const Term id : knowledge.setting.space.localId)
    ways.push_back(differs(knowledge.read.modular(id)));
  for (const LoopId loop : knowledge.trace.nestOf(knowledge.trace.paths[path].loop))
    ways.push_back(differs(knowledge.read.modular(knowledge.trace.loops[loop].iteration)));
  std::vector<Formula> known = knownOn(knowledge, path, {});
  for (const Formula one : std::vector(known)) known.push_back(other.rename(one));
  known.push_back(algebra.any(ways));
  const auto tellApart = [&](const std::vector<Label>& labels) {
    std::vector<Formula> same;
    same.reserve(labels.size());
    for (const Label& label : labels) same.push_back(algebra.negate(differs(label.value)));
    return knowledge.prover().decide(same, known, arith::Effort::Medium).isRefuted;
  };
  std::vector<Label> labels = labelsOn(knowledge, path);
  if (!tellApart(labels)) return std::nullopt;
  Polynomial visits = 1;
  for (std::size_t at = 0; at < labels.size();) {
    std::vector<Label> fewer = labels;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(at));
    if (tellApart(fewer)) {
      labels = std::move(fewer);
    } else {
      visits = visits * labels[at++].count;
    }
  }
  return visits;
}

/// Those of a region; none unless it is a counter.
std::vector<Ticket> ticketsOf(Knowledge& knowledge, const std::vector<const Access*>& changes) try {
  arith::Algebra& algebra = knowledge.algebra;
  arith::Prover& prover = knowledge.prover();
  const Setting& setting = knowledge.setting;
  const auto adds = [&](const Access* one) {
    return one->isAtomic() && setting.code.at(one->pc).atomic == ir::AtomicOp::Add &&
           one->bytes == changes[0]->bytes;
  };
  if (changes.size() > kMostAdditions || !std::ranges::all_of(changes, adds)) return {};
  const bool isSigned = setting.symbols.originOf(changes[0]->result)->isSigned;
  const auto numberAt = [&](const Access& access, Term term) {
    return prover.simplify(knowledge.contextOf(access.path), knowledge.read.number(term, isSigned));
  };
  Polynomial total;
  for (const Access* one : changes) {
    const Polynomial amount = numberAt(*one, one->operand);
    const std::optional<Polynomial> visits = visitsTo(knowledge, one->path);
    const Int most = algebra.rangeOf(amount).high;
    if (!visits || most < 0 || most == arith::kInfinity ||
        !prover.proves(knowledge.contextOf(one->path), algebra.atLeastZero(amount)))
      return {};
    total.add(*visits, most);
  }
  std::vector<Ticket> tickets;
  for (const Access* one : changes) {
    if (one->initial == kNone) continue;
    const Context context = knowledge.contextOf(one->path);
    const Polynomial initial = numberAt(*one, one->initial);
    const Int greatest = rangeOfType(setting.terms.type(one->result), isSigned).high;
    if (!prover.proves(context, algebra.atMost(initial + total, greatest))) return {};
    const Polynomial first = knowledge.read.number(one->result, isSigned);
    const Polynomial amount = numberAt(*one, one->operand);
    // An instance that does not run may be taken to return the first value.
    const Formula bounds =
        algebra.implies(algebra.all(prover.formulasOf(context)),
                        algebra.both(algebra.atMost(initial, first),
                                     algebra.atMost(first + amount, initial + total)));
    tickets.push_back({one, knowledge.offsetOf(*one) + Int{setting.memories[one->object].start},
                       first, amount, bounds});
  }
  return tickets;
} catch (const arith::TooLarge&) {
  return {};
}

}  // namespace

void findTickets(Knowledge& knowledge) {
  std::map<std::uint32_t, std::vector<const Access*>> changes;
  for (const Access& access : knowledge.trace.accesses) {
    if (access.writes())
      changes[knowledge.setting.memories[access.object].region].push_back(&access);
  }
  std::vector<Ticket> all;
  for (const auto& [region, some] : changes) {
    if (std::ranges::all_of(some, [](const Access* one) { return one->initial == kNone; }))
      continue;
    std::ranges::move(ticketsOf(knowledge, some), std::back_inserter(all));
  }
  if (all.empty()) return;
  knowledge.tickets = std::move(all);
  knowledge.forget();
}

std::vector<Formula> ticketsApart(Knowledge& knowledge, const Access& a, const Access& b,
                                  OtherItem& other) {
  arith::Algebra& algebra = knowledge.algebra;
  const auto isBefore = [&](const Ticket& ticket, const Access& access) {
    const PathId path = ticket.access->path;
    return ticket.access < &access && knowledge.trace.commonAncestor(path, access.path) == path;
  };
  const auto regionOf = [&](const Ticket& ticket) {
    return knowledge.setting.memories[ticket.access->object].region;
  };
  std::vector<Formula> facts;
  for (const Ticket& mine : knowledge.tickets) {
    for (const Ticket& theirs : knowledge.tickets) {
      if (!isBefore(mine, a) || !isBefore(theirs, b) || regionOf(mine) != regionOf(theirs))
        continue;
      const Polynomial first = other.rename(theirs.first);
      facts.push_back(
          algebra.any({algebra.differ(mine.address, other.rename(theirs.address)),
                       algebra.atMost(mine.first + mine.amount, first),
                       algebra.atMost(first + other.rename(theirs.amount), mine.first)}));
    }
  }
  return facts;
}

}  // namespace clprove::summary
