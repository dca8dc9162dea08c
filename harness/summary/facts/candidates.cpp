#include "summary/facts/candidates.hpp"

namespace clprove::summary {

namespace {

constexpr std::size_t kMostTests = 24;
constexpr std::size_t kMostEnds = 16;
constexpr std::size_t kMostPaired = 6;

template <typename Item>
void addNew(std::vector<Item>& items, Item item) {
  if (std::ranges::count(items, item) == 0) items.push_back(std::move(item));
}

/// The sizes that an index is likely to stay below.
std::vector<Polynomial> sizesOf(Knowledge& knowledge) {
  std::vector<Polynomial> sizes;
  arith::Substitution hope(knowledge.algebra);
  hope.hopesFor = arith::Substitution::kAnyAtom;
  // What would keep an access within bounds, if one value that is not worked out decides it.
  for (const Access& access : knowledge.trace.accesses) {
    const Term bytes = knowledge.setting.memories[access.object].bytes;
    if (!access.isReal() || bytes == kNone || sizes.size() == kMostEnds) continue;
    const Polynomial room =
        hope(knowledge.read.number(bytes, false) - knowledge.read.number(access.offset, true)) -
        Int{access.bytes};
    for (const auto& [monomial, coefficient] : room.summands()) {
      const Origin* origin =
          monomial.degree() == 1 ? knowledge.read.originOf(monomial.atoms[0]) : nullptr;
      const Polynomial rest = room - Polynomial::of(monomial, coefficient);
      if (origin != nullptr &&
          (origin->kind == Origin::Kind::Carried || origin->kind == Origin::Kind::Loaded) &&
          coefficient < 0 && knowledge.isOfScalars(rest))
        addNew(sizes, knowledge.algebra.quotient(rest, -coefficient) + 1);
    }
  }
  for (const Memory& memory : knowledge.setting.memories) {
    if (!memory.isNull && memory.bytes != kNone && memory.isShared())
      addNew(sizes, knowledge.algebra.quotient(
                        knowledge.prover().simplify(knowledge.ofLaunch,
                                                    knowledge.read.number(memory.bytes, false)),
                        memory.object->element.size));
  }
  for (const Check& check : knowledge.trace.checks) {
    const term::Node& test = knowledge.setting.terms.node(check.holds);
    if (check.kind == plan::Kind::OutOfBounds && test.op == Op::Ult &&
        knowledge.setting.terms.isConstant(test.b))
      addNew(sizes, knowledge.read.number(test.b, false));
  }
  return sizes;
}

class Guesser {
 public:
  Guesser(Knowledge& knowledge, LoopId id) : knowledge_(knowledge), id_(id) {
    hope_.hopesFor = k_.asAtom();
  }

  std::vector<Formula> guess() {
    if (!loop_.back) return {algebra_.atMost(k_, 0)};
    aboutCounters();
    aboutTests();
    const std::vector<const Carried*> variables = knowledge_.carriedBy(id_, false);
    const std::vector<Polynomial> ends =
        variables.empty() ? std::vector<Polynomial>() : endsFor(variables);
    for (const Carried* one : variables) aboutVariable(*one, ends);
    for (std::size_t second = 1; second < std::min(variables.size(), kMostPaired); ++second) {
      for (std::size_t first = 0; first < second; ++first)
        aboutPair(*variables[first], *variables[second]);
    }
    for (const Term hint : loop_.hints) {
      for (const Formula part : algebra_.conjunctsOf(hope_(knowledge_.read.truth(hint))))
        offer(part);
    }
    return std::move(found_);
  }

  std::vector<Formula> wish() {
    std::vector<Formula> wishes;
    if (!loop_.back) return wishes;
    aboutCounters();
    arith::Substitution previous(algebra_);
    previous.set(k_.asAtom(), k_ - 1);
    wishes = wentRound_;
    for (const Formula one : found_) {
      if (isClosed(algebra_.atomsOf(one)))
        wishes.push_back(algebra_.either(algebra_.atMost(k_, 0), previous(one)));
    }
    for (const Carried* one : knowledge_.carriedBy(id_, false))
      wishes.push_back(algebra_.either(algebra_.less(0, k_),
                                       algebra_.equal(knowledge_.read.modular(one->head),
                                                      knowledge_.valueOf(*one, one->entry))));
    return wishes;
  }

 private:
  void offer(Formula candidate) {
    if (candidate != kAlways && candidate != kNever) addNew(found_, candidate);
  }

  /// Whether only the iteration itself changes it.
  bool isClosed(const std::vector<Atom>& atoms) {
    return std::ranges::none_of(atoms, [&](Atom atom) {
      return atom != k_.asAtom() && algebra_.atom(atom).kind == arith::AtomNode::Kind::Call &&
             knowledge_.restsOn(Polynomial::of(atom), k_.asAtom());
    });
  }

  /// No counter wraps, nor what a test makes of one; and the last iteration went round.
  void aboutCounters() {
    for (const Carried* one : knowledge_.carriedBy(id_, true)) {
      const Polynomial value = knowledge_.read.modular(one->head);
      const Type type = knowledge_.setting.terms.type(one->head);
      const arith::Range range =
          rangeOfType(type, knowledge_.setting.symbols.originOf(one->head)->isSigned);
      const Polynomial step = knowledge_.read.modular(one->step);
      for (const Formula part : algebra_.conjunctsOf(algebra_.within(value, range))) offer(part);
      if (range.low == 0 && step.isConstant() && step.constant() < 0)
        offer(algebra_.atMost(step, value));
      // It says in linear terms which way a stride that is no constant goes.
      if (!step.isConstant()) offer(algebra_.atMost(k_, step * k_));
    }
    arith::Substitution previous(algebra_);
    previous.set(k_.asAtom(), k_ - 1);
    arith::Substitution first(algebra_);
    first.set(k_.asAtom(), -1);
    for (const PathId node : knowledge_.trace.between(loop_.body, *loop_.back)) {
      const Formula condition = knowledge_.read.truth(knowledge_.trace.paths[node].condition);
      for (const Atom atom : std::vector(algebra_.atomsOf(condition))) {
        const arith::AtomNode& wrap = algebra_.atom(atom);
        if (!wrap.isWrap() || !knowledge_.restsOn(Polynomial::of(atom), k_.asAtom())) continue;
        for (const Formula part :
             algebra_.conjunctsOf(algebra_.within(hope_(Polynomial::of(atom)), wrap.range)))
          offer(part);
      }
      for (const Formula part : algebra_.conjunctsOf(hope_(condition))) {
        if (!isClosed(algebra_.atomsOf(part)) || !knowledge_.restsOn(part, k_.asAtom())) continue;
        wentRound_.push_back(algebra_.either(algebra_.atMost(k_, 0), previous(part)));
        // The test before the first iteration may have been the same.
        const bool holdsFirst = knowledge_.prover().proves(
            knowledge_.contextOf(knowledge_.trace.paths[loop_.body].parent),
            algebra_.atLeastZero(first(algebra_.formula(part).polynomial)), arith::Effort::Quick);
        offer(holdsFirst && algebra_.formula(part).parts.empty()
                  ? algebra_.atLeastZero(previous(algebra_.formula(part).polynomial))
                  : wentRound_.back());
      }
    }
  }

  /// A test is true so far, or false by one.
  void aboutTests() {
    for (const Polynomial& test : testsOf(knowledge_, id_, true)) {
      offer(algebra_.atLeastZero(test));
      offer(algebra_.atLeastZero(test + 1));
      // An end that is a multiple of the stride is met exactly.
      Polynomial steps = test + 1;
      for (const Atom atom : algebra_.atomsOf(test)) {
        if (algebra_.atom(atom).isSize && steps.cofactorOf(atom) * Polynomial::of(atom) == steps)
          steps = steps.cofactorOf(atom);
      }
      if (steps == test + 1) continue;
      offer(algebra_.atLeastZero(steps));
      offer(algebra_.less(0, steps));
    }
  }

  /// What a variable may stay below or above.
  std::vector<Polynomial> endsFor(const std::vector<const Carried*>& variables) {
    std::vector<Polynomial> ends;
    for (const Polynomial& test : testsOf(knowledge_, id_, false)) {
      Polynomial steady = test.constant();
      Int sign = 0;
      for (const auto& [monomial, coefficient] : test.summands()) {
        const Polynomial part = Polynomial::of(monomial, coefficient);
        knowledge_.restsOn(part, k_.asAtom()) ? void(sign = coefficient) : steady.add(part);
      }
      addNew(ends, sign < 0 ? steady + 1 : -steady);
    }
    for (const Carried* one : knowledge_.carriedBy(id_, true))
      addNew(ends, knowledge_.read.modular(one->head));
    for (const Carried* one : variables) addNew(ends, knowledge_.valueOf(*one, one->entry));
    ends.resize(std::min(ends.size(), kMostEnds));
    for (const Polynomial& size : sizesOf(knowledge_)) {
      if (ends.size() < 2 * kMostEnds) addNew(ends, size);
    }
    return ends;
  }

  /// The constants by which the arms of the next value differ from the variable have this divisor;
  /// 1 if that is not all.
  Int commonStep(const Polynomial& change, unsigned depth = 0) {
    Int common = change.constant();
    for (const auto& [monomial, coefficient] : change.summands()) {
      const arith::AtomNode& node = algebra_.atom(monomial.atoms[0]);
      const bool isChoice = monomial.degree() == 1 && node.isChoice() && depth < 4;
      common = arith::gcd(
          common, coefficient * (isChoice ? arith::gcd(commonStep(node.operands[0], depth + 1),
                                                       commonStep(node.operands[1], depth + 1))
                                          : 1));
    }
    return arith::magnitude(common);
  }

  void aboutVariable(const Carried& one, const std::vector<Polynomial>& ends) {
    const Polynomial x = knowledge_.read.modular(one.head);
    const Polynomial entry = knowledge_.valueOf(one, one.entry);
    offer(algebra_.atMost(x, entry));
    offer(algebra_.atMost(entry, x));
    if (knowledge_.setting.terms.type(one.head) == term::kBool) {
      for (const int value : {0, 1})
        offer(algebra_.either(algebra_.atMost(k_, 0), algebra_.equal(x, value)));
      return;
    }
    for (const int least : {-1, 0, 1}) offer(algebra_.atMost(least, x));
    if (const Polynomial next = hope_(knowledge_.read.modular(one.next));
        isClosed(algebra_.atomsOf(next))) {
      arith::Substitution previous(algebra_);
      previous.set(k_.asAtom(), k_ - 1);
      offer(algebra_.equal(x, previous(next)));
      offer(algebra_.either(algebra_.atMost(k_, 0), algebra_.equal(x, previous(next))));
    }
    const Polynomial change = hope_(knowledge_.read.modular(one.next)) - x;
    const arith::Range steps = algebra_.rangeOf(change);
    if (arith::magnitude(steps.high) < 1 << 20) offer(algebra_.atMost(x, entry + k_ * steps.high));
    if (arith::magnitude(steps.low) < 1 << 20) offer(algebra_.atMost(entry + k_ * steps.low, x));
    if (const Int step = commonStep(change); step > 1)
      offer(algebra_.atMost(algebra_.remainder(x - entry, step), 0));
    for (const Polynomial& end : ends) {
      // Its first value may be none of those that it takes later.
      const bool isApart = !knowledge_.prover().proves(
          knowledge_.contextOf(knowledge_.trace.paths[loop_.body].parent),
          algebra_.less(entry, end), arith::Effort::Quick);
      offer(algebra_.less(x, end));
      offer(algebra_.atMost(x, end));
      if (isApart) offer(algebra_.either(algebra_.atMost(x, entry), algebra_.less(x, end)));
      if (!end.isConstant()) offer(algebra_.atMost(end, x));
    }
  }

  /// Two cursors stay in order, or take turns.
  void aboutPair(const Carried& a, const Carried& b) {
    const Polynomial x = knowledge_.read.modular(a.head);
    const Polynomial y = knowledge_.read.modular(b.head);
    for (const int slack : {-1, 0, 1}) {
      offer(algebra_.atMost(x, y + slack));
      offer(algebra_.atMost(y, x + slack));
    }
    for (const int sign : {1, -1}) {
      const Polynomial moved =
          x - knowledge_.valueOf(a, a.entry) + (y - knowledge_.valueOf(b, b.entry)) * sign;
      for (const Polynomial& total : {Polynomial(), k_, -k_}) {
        offer(algebra_.atMost(moved, total));
        offer(algebra_.atMost(total, moved));
      }
    }
  }

  Knowledge& knowledge_;
  LoopId id_;
  arith::Algebra& algebra_ = knowledge_.algebra;
  const Loop& loop_ = knowledge_.trace.loops[id_];
  const Polynomial k_ = knowledge_.read.modular(loop_.iteration);
  arith::Substitution hope_{algebra_};
  std::vector<Formula> found_;
  std::vector<Formula> wentRound_;
};

}  // namespace

void collectLiterals(const arith::Algebra& algebra, Formula formula,
                     std::vector<Polynomial>& literals) {
  const arith::FormulaNode& node = algebra.formula(formula);
  constexpr std::size_t kMostLiterals = 512;
  if (literals.size() >= kMostLiterals) return;
  if (node.kind == arith::FormulaNode::Kind::AtLeastZero) addNew(literals, node.polynomial);
  for (const Formula part : node.parts) collectLiterals(algebra, part, literals);
}

std::vector<Polynomial> testsOf(Knowledge& knowledge, LoopId id, bool decideExit) {
  const Trace& trace = knowledge.trace;
  const Loop& loop = trace.loops[id];
  const Atom k = knowledge.read.atomOf(loop.iteration);
  arith::Substitution hope(knowledge.algebra);
  hope.hopesFor = arith::Substitution::kAnyAtom;
  std::vector<PathId> nodes = trace.between(loop.body, loop.back.value());
  for (PathId node = loop.body + 1; !decideExit && node < trace.paths.size(); ++node) {
    if (trace.paths[node].loop == id) nodes.push_back(node);
  }
  std::vector<Polynomial> tests;
  for (const PathId node : nodes)
    collectLiterals(knowledge.algebra, hope(knowledge.read.truth(trace.paths[node].condition)),
                    tests);
  // A test of what was loaded says nothing of the next iteration.
  std::erase_if(tests, [&](const Polynomial& test) {
    return !knowledge.restsOn(test, k) ||
           std::ranges::any_of(knowledge.algebra.atomsOf(test), [&](Atom atom) {
             const Origin* origin = knowledge.read.originOf(atom);
             return atom != k && knowledge.algebra.atom(atom).kind == arith::AtomNode::Kind::Call &&
                    knowledge.restsOn(Polynomial::of(atom), k) &&
                    (origin == nullptr || origin->kind != Origin::Kind::Carried ||
                     origin->loop != id);
           });
  });
  tests.resize(std::min(tests.size(), kMostTests));
  return tests;
}

std::vector<Formula> wishesOn(Knowledge& knowledge, PathId path) {
  std::vector<Formula> all;
  for (const LoopId id : knowledge.trace.nestOf(knowledge.trace.paths[path].loop)) {
    for (const Formula wish : Guesser(knowledge, id).wish()) all.push_back(wish);
  }
  return all;
}

std::vector<Formula> candidatesFor(Knowledge& knowledge, LoopId id) {
  return Guesser(knowledge, id).guess();
}

std::vector<ContentBound> candidatesFor(Knowledge& knowledge, std::uint32_t region, Type type) {
  const bool isSigned = knowledge.setting.memories[region].object->element.cell().isSigned;
  std::vector<Polynomial> highs;
  arith::Range stored{arith::kInfinity, -arith::kInfinity};
  for (const Access& access : knowledge.trace.accesses) {
    for (const Term value : knowledge.setting.memories[access.object].region == region
                                ? access.values
                                : std::vector<Term>()) {
      const arith::Range range = knowledge.algebra.rangeOf(knowledge.read.number(value, isSigned));
      if (!range.covers(rangeOfType(type, isSigned))) stored = hull(stored, range);
    }
  }
  if (stored.low <= stored.high) highs.emplace_back(stored.high);
  for (const Polynomial& size : sizesOf(knowledge)) {
    addNew(highs, size - 1);
    addNew(highs, size);
  }
  for (const auto& [reg, value] : knowledge.setting.arguments) {
    if (knowledge.setting.terms.type(value).isFloat() ||
        !knowledge.setting.code.facts.steers[reg] || highs.size() > 2 * kMostEnds)
      continue;
    addNew(highs, knowledge.read.modular(value) - 1);
    addNew(highs, knowledge.read.modular(value));
  }
  std::vector<ContentBound> bounds;
  for (const Int low : {Int{0}, Int{-1}, std::clamp<Int>(stored.low, INT64_MIN, 1)})
    bounds.push_back({region, type, 1, low});
  for (const Polynomial& high : highs) bounds.push_back({region, type, -1, high});
  return bounds;
}

}  // namespace clprove::summary
