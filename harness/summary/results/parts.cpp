#include "summary/results/parts.hpp"

#include "summary/results/operators.hpp"
#include "summary/results/stage.hpp"

namespace clprove::summary {

namespace {

constexpr std::size_t kMostParts = 1 << 13;
constexpr Int kMostExpanded = 1 << 10;

class Flattener {
 public:
  Flattener(Values& values, Op op, const Distributes& distributes)
      : values_(values), op_(op), distributes_(distributes) {}

  const Parts& partsOf(Term term) {
    if (const auto known = known_.find(term); known != known_.end()) return known->second;
    Parts parts;
    absl::flat_hash_set<Term> seen;
    for (std::vector<Term> open{term}; !open.empty();) {
      const Term part = open.back();
      open.pop_back();
      if (isIdempotent(op_) && !seen.insert(part).second) continue;
      if (const auto top = asCombination(values_, part); top && top->op == op_) {
        open.insert(open.end(), {top->b, top->a});
      } else if (part != values_.identity(op_, store_.type(part))) {
        const Parts& more = part == term ? takeApart(part) : partsOf(part);
        parts.insert(parts.end(), more.begin(), more.end());
      }
      if (parts.size() + open.size() > kMostParts) refuseResult("a sum has too many parts");
    }
    return known_[term] = std::move(parts);
  }

 private:
  Parts takeApart(Term term) {
    const term::Node node = store_.node(term);
    if (const Leaf* leaf = values_.leafOf(term);
        leaf != nullptr && leaf->kind == Leaf::Kind::Fold && leaf->op == op_)
      return ofFold(*leaf);
    if (node.op == Op::Ite && !asCombination(values_, term)) return ofChoice(term);
    if (node.op == Op::FToF && store_.has(term, Values::kHasFold))
      return mapped(node.a, [&](Term body) {
        return store_.make(Op::FToF, node.type, body, kNone, kNone, node.aux);
      });
    if (op_ != Op::Add && op_ != Op::FAdd) return {{.body = term}};
    if (node.op == Op::FNeg)
      return mapped(node.a, [&](Term body) { return store_.make(Op::FNeg, node.type, body); });
    if (node.op == Op::Sub)
      return mapped(node.b, [&](Term body) { return store_.binary(Op::Sub, node.a, body); });
    if (!distributes_ || (node.op != Op::Mul && node.op != Op::FMul && node.op != Op::FDiv))
      return {{.body = term}};
    const bool isLeft = hasVariables(node.a);
    if (node.op == Op::FDiv ? !isLeft : isLeft == hasVariables(node.b)) return {{.body = term}};
    const Term factor = isLeft ? node.b : node.a;
    if (!distributes_(factor, node.op == Op::FDiv)) return {{.body = term}};
    return mapped(isLeft ? node.a : node.b,
                  [&](Term body) { return store_.binary(node.op, body, factor); });
  }

  bool hasVariables(Term term) {
    return store_.has(term, Values::kHasFold) &&
           std::ranges::any_of(partsOf(term),
                               [](const Part& part) { return !part.variables.empty(); });
  }

  template <typename Change>
  Parts mapped(Term term, const Change& change) {
    Parts parts = partsOf(term);
    for (Part& part : parts) part.body = change(part.body);
    return parts;
  }

  Parts ofFold(const Leaf& fold) {
    arith::Substitution rename(algebra_);
    std::vector<Atom> variables;
    for (const Atom old : fold.variables)
      rename.set(old, Polynomial::of(
                          variables.emplace_back(values_.indices.fresh(algebra_.atom(old).range))));
    Parts parts = partsOf(values_.substitute(fold.body, rename));
    for (Part& part : parts) {
      part.variables.insert(part.variables.begin(), variables.begin(), variables.end());
      part.domain = algebra_.both(rename(fold.condition), part.domain);
    }
    return parts;
  }

  /// What both arms have is there in any case.
  Parts ofChoice(Term term) {
    const Choice choice = asChoice(values_, term);
    Parts no = partsOf(choice.no);
    Parts yes;
    Parts all;
    for (const Part& part : partsOf(choice.yes)) {
      auto same = std::ranges::find(no, part);
      if (same == no.end() && choice.data == kTrue)
        same = std::ranges::find_if(no, [&](const Part& other) {
          return other.variables == part.variables && other.body == part.body;
        });
      (same == no.end() ? yes : all).push_back(part);
      if (same == no.end()) continue;
      if (same->domain != part.domain)
        all.back().domain =
            algebra_.either(algebra_.both(choice.formula, part.domain),
                            algebra_.both(algebra_.negate(choice.formula), same->domain));
      no.erase(same);
    }
    const Term none = values_.identity(op_, store_.type(term));
    const auto add = [&](Part part, Formula where, Term body) {
      part.domain = algebra_.both(where, part.domain);
      part.body = body;
      if (part.domain != kNever && body != none) all.push_back(std::move(part));
    };
    for (const Part& part : no) add(part, algebra_.negate(choice.formula), part.body);
    const auto isPlain = [](const Part& part) {
      return part.variables.empty() && part.domain == kAlways;
    };
    if (choice.data != kTrue && std::ranges::all_of(yes, isPlain) &&
        std::ranges::all_of(no, isPlain)) {
      const auto total = [&](const Parts& parts) {
        Term sum = none;
        for (const Part& part : parts) sum = values_.combine(op_, sum, part.body);
        return sum;
      };
      add({}, choice.formula, store_.ite(choice.data, total(yes), total(no)));
      return all;
    }
    for (const Part& part : yes)
      add(part, choice.formula, store_.ite(choice.data, part.body, none));
    for (const Part& part : no) add(part, choice.formula, store_.ite(choice.data, none, part.body));
    return all;
  }

  Values& values_;
  term::Store& store_ = values_.store;
  arith::Algebra& algebra_ = values_.indices.algebra;
  Op op_;
  const Distributes& distributes_;
  std::map<Term, Parts> known_;
};

/// A trip count that differs from one instance to the next becomes a variable with one value, so
/// that the tail of an unrolled loop has an index like those in the loop.
void nameTripCounts(Values& values, Part& part) {
  Indices& indices = values.indices;
  arith::Algebra& algebra = indices.algebra;
  for (bool hasNamed = !part.variables.empty(); std::exchange(hasNamed, false);) {
    std::set<Atom> atoms;
    for (const Term leaf : values.leavesOf(part.body)) {
      for (const Atom atom : algebra.atomsOf(values.leafOf(leaf)->index)) atoms.insert(atom);
    }
    const auto count = std::ranges::find_if(atoms, [&](Atom atom) {
      return indices.isTripCount(atom) && indices.restsOnAny(Polynomial::of(atom), part.variables);
    });
    if (count == atoms.end()) return;
    const Int room = algebra.rangeOf(algebra.atom(*count).operands[0]).high;
    const Atom variable =
        indices.fresh({0, room == arith::kInfinity ? room : std::max<Int>(room + 1, 1)});
    arith::Substitution name(algebra);
    name.set(*count, Polynomial::of(variable));
    part.variables.push_back(variable);
    part.domain =
        algebra.both(indices.defines(*count, Polynomial::of(variable)), name(part.domain));
    part.body = values.substitute(part.body, name);
    hasNamed = true;
  }
}

/// A bound that some instances choose otherwise than others, as the last chunk may, makes two
/// parts.
void splitOnChoices(Values& values, const Part& part, unsigned depth, Parts& all) {
  constexpr unsigned kMostSplits = 2;
  arith::Algebra& algebra = values.indices.algebra;
  for (const Atom atom : depth < kMostSplits ? algebra.atomsOf(part.domain) : std::vector<Atom>()) {
    const arith::AtomNode& node = algebra.atom(atom);
    if (node.kind != arith::AtomNode::Kind::Choice ||
        !values.indices.restsOnAny(Polynomial::of(atom), part.variables))
      continue;
    for (unsigned arm = 0; arm < 2; ++arm) {
      arith::Substitution taken(algebra);
      taken.set(atom, node.operands[arm]);
      splitOnChoices(
          values,
          {part.variables,
           algebra.both(arm == 0 ? node.tag : algebra.negate(node.tag), taken(part.domain)),
           values.substitute(part.body, taken)},
          depth + 1, all);
    }
    return;
  }
  all.push_back(part);
}

}  // namespace

Parts partsOf(Values& values, Op op, Term term, const Distributes& distributes) {
  Flattener flattener(values, op, distributes);
  Parts parts;
  for (const Part& part : flattener.partsOf(term)) splitOnChoices(values, part, 0, parts);
  for (Part& part : parts) nameTripCounts(values, part);
  return parts;
}

Parts expanded(Values& values, const Parts& parts) {
  arith::Algebra& algebra = values.indices.algebra;
  Parts all;
  for (const Part& part : parts) {
    Int count = 1;
    for (const Atom variable : part.variables) {
      const arith::Range range = algebra.atom(variable).range;
      count = std::min(count * std::min(range.high - range.low + 1, kMostExpanded + 1),
                       kMostExpanded + 1);
    }
    if (count > kMostExpanded || count == 1 || all.size() > kMostParts) {
      all.push_back(part);
      continue;
    }
    for (Int number = 0; number < count; ++number) {
      arith::Substitution instance(algebra);
      Int rest = number;
      for (const Atom variable : part.variables) {
        const arith::Range range = algebra.atom(variable).range;
        instance.set(variable, range.low + rest % (range.high - range.low + 1));
        rest /= range.high - range.low + 1;
      }
      if (const Formula domain = instance(part.domain); domain != kNever)
        all.push_back({{}, domain, values.substitute(part.body, instance)});
    }
  }
  return all;
}

Parts merged(Values& values, Op op, const Parts& parts) {
  Parts all;
  for (const Part& part : parts) {
    const auto like = std::ranges::find_if(all, [&](const Part& other) {
      return other.variables == part.variables && other.domain == part.domain;
    });
    like == all.end() ? all.push_back(part)
                      : void(like->body = values.combine(op, like->body, part.body));
  }
  return all;
}

std::optional<Op> operatorOf(Values& values, Term term) {
  if (const Leaf* leaf = values.leafOf(term))
    return leaf->kind == Leaf::Kind::Fold ? std::optional(leaf->op) : std::nullopt;
  const term::Node node = values.store.node(term);
  if (node.type == term::kBool && !values.store.has(term, Values::kHasFold)) return std::nullopt;
  if (const auto top = asCombination(values, term)) return top->op;
  if (node.op == Op::FToF && values.store.has(term, Values::kHasFold))
    return operatorOf(values, node.a);
  if (node.op == Op::Ite) {
    const std::optional<Op> op = operatorOf(values, node.b);
    return op ? op : operatorOf(values, node.c);
  }
  const bool scales = node.op == Op::Mul || node.op == Op::FMul || node.op == Op::FDiv ||
                      node.op == Op::FNeg || node.op == Op::Sub;
  if (!scales || !values.store.has(term, Values::kHasFold)) return std::nullopt;
  return node.type.isFloat() ? Op::FAdd : Op::Add;
}

}  // namespace clprove::summary
