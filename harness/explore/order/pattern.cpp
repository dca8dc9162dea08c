#include "explore/order/pattern.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <queue>

#include "term/term_map.hpp"

namespace clprove::explore {

using term::kNone;
using term::Op;
using term::Term;

namespace {

/// This also bounds the depth of the recursion that rebuilds a term.
constexpr std::size_t kMostOperations = 256;
constexpr std::uint64_t kFirstTwin = std::uint64_t{1} << 16;

class Generaliser {
 public:
  Generaliser(Session& session, std::span<const Term> roots,
              const std::function<bool(Term)>& isOpaque)
      : session_(session), terms_(session.terms) {
    // Users come before their operands, so no part is both replaced and looked into.
    std::priority_queue<Term> open(roots.begin(), roots.end());
    while (!open.empty() && kept_.size() < kMostOperations) {
      const Term term = open.top();
      open.pop();
      if (term == kNone || terms_.node(term).op <= Op::Input || isOpaque(term) ||
          !kept_.insert(term).second) {
        continue;
      }
      for (const Term operand : term::operands(terms_.node(term))) open.push(operand);
    }
    for (const Term root : roots) pattern_.roots.push_back(rebuild(root));
  }

  Pattern take() { return std::move(pattern_); }

 private:
  Term rebuild(Term term) {
    if (term == kNone || terms_.isConstant(term)) return term;
    if (const auto found = rebuilt_.find(term); found != rebuilt_.end()) return found->second;
    const term::Node node = terms_.node(term);
    Term result = kNone;
    if (!kept_.contains(term)) {
      result = terms_.input(symbolFor(term), pattern_.parts.size());
      pattern_.parts.push_back(term);
      pattern_.variables.push_back(result);
    } else if (node.op == Op::InputAt) {
      result = terms_.inputAt(node.c, rebuild(node.a));
    } else {
      const Term a = rebuild(node.a);
      const Term b = rebuild(node.b);
      result = terms_.make(node.op, node.type, a, b, rebuild(node.c), node.aux);
    }
    rebuilt_[term] = result;
    return result;
  }

  term::SymbolId symbolFor(Term part) {
    const term::Type type = terms_.type(part);
    term::Symbol symbol{"part", {type}, term::Symbol::Role::Choice, true};
    if (type.isFloat() || type == term::kBool) return session_.symbol(symbol);
    const term::Interval range = session_.intervals.of(part);
    const auto low = static_cast<std::uint64_t>(range.signedLow);
    const auto high = static_cast<std::uint64_t>(range.signedHigh);
    symbol.scalar.isSigned = high - low < range.unsignedHigh - range.unsignedLow;
    const term::Symbol::Range bounds =
        symbol.scalar.isSigned ? term::Symbol::Range{low & type.mask(), high & type.mask()}
                               : term::Symbol::Range{range.unsignedLow, range.unsignedHigh};
    if (bounds.low != 0 || bounds.high != type.mask()) {
      symbol.range = bounds;
      symbol.name =
          fmt::format("part_{}_{}_{}", symbol.scalar.isSigned ? 's' : 'u', bounds.low, bounds.high);
    }
    return session_.symbol(symbol);
  }

  Session& session_;
  term::Store& terms_;
  absl::flat_hash_set<Term> kept_;
  absl::flat_hash_map<Term, Term> rebuilt_;
  Pattern pattern_;
};

}  // namespace

Pattern generalise(Session& session, std::span<const Term> roots,
                   const std::function<bool(Term)>& isOpaque) {
  return Generaliser(session, roots, isOpaque).take();
}

Term twinOf(term::Store& terms, Term variable) {
  return terms.input(terms.node(variable).c, terms.immediate(variable) + kFirstTwin);
}

}  // namespace clprove::explore
