#include "explore/races/tickets.hpp"

#include <absl/container/flat_hash_set.h>

#include <array>

#include "explore/order/laws.hpp"
#include "explore/races/conflict.hpp"
#include "explore/substitute.hpp"
#include "term/term_map.hpp"

namespace clprove::explore {

using term::kNone;
using term::Op;
using term::Term;

namespace {

/// Cells of a ticket's symbol that no ticket uses.
constexpr std::uint64_t kFirstPlaceholder = ~std::uint64_t{0};
constexpr std::uint64_t kSecondPlaceholder = kFirstPlaceholder - 1;
/// An address with more unknown parts than this is no simple function of a ticket.
constexpr std::size_t kLargestShape = 4096;

}  // namespace

Term placeholderFor(term::Store& terms, Term ticket) {
  return terms.input(terms.node(ticket).c, kFirstPlaceholder);
}

Term soleTicket(const Launch& launch, std::vector<Term> roots, std::uint32_t permutation) {
  const term::Store& terms = launch.context.terms;
  Term ticket = kNone;
  absl::flat_hash_set<Term> seen;
  for (std::vector<Term> open = std::move(roots); !open.empty();) {
    const Term term = open.back();
    open.pop_back();
    if (!terms.has(term, term::kHasChoice) || !seen.insert(term).second) continue;
    if (const auto found = launch.tickets.find(term);
        found != launch.tickets.end() && (permutation == 0 || found->second == permutation)) {
      if (ticket != kNone) return kNone;
      ticket = term;
    }
    if (seen.size() > kLargestShape) return kNone;
    for (const Term operand : term::operands(terms.node(term))) {
      if (operand != kNone) open.push_back(operand);
    }
  }
  return ticket;
}

std::pair<Term, TicketShape> TicketAddresses::shapeOf(Value offset) const {
  term::Store& terms = launch_.context.terms;
  if (offset.isConcrete() || launch_.tickets.empty()) return {};
  const Term ticket = soleTicket(launch_, {offset.term});
  if (ticket == kNone) return {};
  const Term placeholder = placeholderFor(terms, ticket);
  return {ticket,
          {replaceLeaf(terms, offset.term, ticket, placeholder), placeholder,
           launch_.tickets.at(ticket)}};
}

bool TicketAddresses::keepApart(const TicketShape& a, unsigned sizeOfA, const TicketShape& b,
                                unsigned sizeOfB) {
  // An address that also rests on another atomic is left to the laws, or else to each pair.
  if (a.permutation != b.permutation ||
      !launch_.context.laws().lawsOf(std::array{a.address, b.address}).empty())
    return false;
  const auto [entry, isNew] = apart_.try_emplace({a.address, sizeOfA, b.address, sizeOfB});
  if (!isNew) return entry->second;
  Context& context = launch_.context;
  term::Store& terms = context.terms;
  const Term other = terms.input(terms.node(b.placeholder).c, kSecondPlaceholder);
  const Term overlap = bytesOverlap(context, a.address, sizeOfA,
                                    replaceLeaf(terms, b.address, b.placeholder, other), sizeOfB);
  entry->second =
      !context.mayHold(terms.both(terms.compare(Op::Ne, a.placeholder, other), overlap));
  return entry->second;
}

}  // namespace clprove::explore
