#include "explore/run/names.hpp"

#include <algorithm>
#include <random>

namespace clprove::explore {

namespace {

/// Maxima of different sets often have one value, and are not all compared.
constexpr std::size_t kMostAlike = 8;

/// A sum or an extremum, or a word into which one may have been packed beside a flag.
bool mayRestOnOrder(term::Op op) {
  using enum term::Op;
  return op == Add || term::isExtremum(op) || op == Or || op == Concat;
}

}  // namespace

Names::Names(Session& session)
    : session_(session),
      fingerprint_(session.terms, [&session](term::SymbolId symbol, std::uint64_t index) {
        std::minstd_rand random((index + 1) * 0x9e3779b1 + symbol);
        const std::uint64_t high = random();
        return (high * high ^ random()) & session.terms.symbol(symbol).scalar.type.mask();
      }) {}

term::Term Names::representative(term::Term term) {
  const term::Node node = session_.terms.node(term);
  // The second opinions must see each sum as the kernel wrote it.
  if (!mayRestOnOrder(node.op) || node.type == term::kBool ||
      (node.flags & (term::kHasUninitialized | term::kHasFloat)) != 0 ||
      session_.settings.allSchedules || session_.settings.audit)
    return term;
  const auto [entry, isNew] = representatives_.try_emplace(term, term);
  if (!isNew) return entry->second;
  auto& alike = alike_[fingerprint_(term)];
  const auto* const equal = std::ranges::find_if(alike, [&](term::Term other) {
    session_.budget.burn(1);
    return session_.terms.type(other) == node.type &&
           session_.solver.areEqualByAlgebra({term, other}, term::View::Ieee);
  });
  if (equal != alike.end()) return entry->second = *equal;
  if (alike.size() < kMostAlike) alike.push_back(term);
  return term;
}

}  // namespace clprove::explore
