// Abduction: for each obligation that does not follow, the weakest bound on one input from which it
// would. A race gets no clause but those for strides, so no size is chosen to dodge one.
#include "summary/contract/clauses.hpp"
#include "summary/facts/invariants.hpp"
#include "summary/safety/safety.hpp"

namespace clprove::summary {

namespace {

constexpr std::uint64_t kWorkOfClauses = 1 << 23;

class Abduction {
 public:
  Abduction(Knowledge& knowledge, Workload& workload, Clauses& clauses)
      : knowledge_(knowledge), workload_(workload), clauses_(clauses) {}

  void meetObligations() {
    using enum plan::Kind;
    for (const Check& check : trace_.checks) {
      if (check.kind == Misaligned || isPrecondition(knowledge_.setting, check)) align(check);
      if (isPrecondition(knowledge_.setting, check) || check.kind == DivisionByZero ||
          check.kind == UndefinedBehavior || check.kind == OutOfBounds)
        demand(check.path, knowledge_.read.truth(check.holds));
    }
    for (const Access& access : trace_.accesses) {
      if (!access.isReal()) continue;
      const Term bytes = knowledge_.setting.memories[access.object].bytes;
      const Polynomial offset = workload_.unwrapped(knowledge_.offsetOf(access));
      demand(access.path, algebra_.atLeastZero(offset));
      if (bytes != kNone)
        demand(access.path,
               algebra_.atMost(offset + Int{access.bytes}, knowledge_.read.number(bytes, false)));
    }
  }

  /// Scratch memory that is filled up to one size and read up to another needs them in that order.
  void orderSizes() {
    std::map<std::uint32_t, std::array<std::set<Atom>, 2>> guards;  // Of reads, and of writes.
    for (const Access& access : trace_.accesses) {
      const Memory& memory = knowledge_.setting.memories[access.object];
      if (access.isReal() && memory.startsUnwritten)
        guards[memory.region][access.writes() ? 1 : 0].merge(sizesOn(access.path));
    }
    for (const auto& [region, sizes] : guards) {
      for (const Atom read : sizes[0]) {
        for (const Atom filled : sizes[1]) {
          if (!sizes[1].contains(read) && !sizes[0].contains(filled))
            clauses_.bound(read, Polynomial::of(filled) - Polynomial::of(read));
        }
      }
    }
  }

  /// A result is right only for the sizes that the launch covers.
  void coverSizes() {
    for (PathId path = 1; path < trace_.paths.size(); ++path) {
      if (trace_.paths[path].loop != 0) continue;
      for (const Formula part :
           algebra_.conjunctsOf(workload_.unwrapped(knowledge_.conditionAt(path)))) {
        const Polynomial room = algebra_.formula(part).polynomial;
        for (const auto& [monomial, coefficient] : room.summands()) {
          const Polynomial size = Polynomial::of(monomial, coefficient);
          if (coefficient < 0 || !knowledge_.isOfScalars(size) || knowledge_.isOfScalars(room))
            continue;
          for (const Polynomial& most : clauses_.ceilingsOf(0, size - room))
            clauses_.bound(monomial.atoms[0], most - size);
        }
      }
    }
  }

 private:
  /// The scalars that guards on the path hold an index below.
  std::set<Atom> sizesOn(PathId path) {
    std::set<Atom> sizes;
    for (const PathId node : trace_.between(0, path)) {
      for (const Formula guard :
           algebra_.conjunctsOf(workload_.unwrapped(knowledge_.conditionAt(node)))) {
        const Polynomial& room = algebra_.formula(guard).polynomial;
        for (const auto& [monomial, coefficient] : room.summands()) {
          if (coefficient == 1 && monomial.degree() == 1 && !knowledge_.isOfScalars(room) &&
              knowledge_.isOfScalars(Polynomial::of(monomial)) &&
              knowledge_.read.meaningOf(monomial.atoms[0]) != nullptr)
            sizes.insert(monomial.atoms[0]);
        }
      }
    }
    return sizes;
  }

  void demand(PathId path, Formula goal) {
    for (const Formula part : algebra_.conjunctsOf(workload_.unwrapped(goal))) {
      const Context context = workload_.contextOf(path);
      if (knowledge_.prover().proves(context, part, arith::Effort::Medium) || abduce(path, part))
        continue;
      // A clamp to the last element needs one.
      for (const Atom atom : std::vector(algebra_.atomsOf(part))) {
        const Polynomial excess = Polynomial::of(atom) - 1;
        if (knowledge_.isOfScalars(excess) &&
            knowledge_.prover().proves(
                knowledge_.prover().extend(context, algebra_.atLeastZero(excess)), part,
                arith::Effort::Medium) &&
            clauses_.bound(atom, excess))
          break;
      }
    }
  }

  bool abduce(PathId path, Formula goal, bool opensChoices = true) {
    const arith::FormulaNode& node = algebra_.formula(goal);
    const auto abducePart = [&](Formula part) { return abduce(path, part, opensChoices); };
    if (node.kind == arith::FormulaNode::Kind::All)
      return std::ranges::all_of(node.parts, abducePart);
    if (node.kind == arith::FormulaNode::Kind::Any)
      return std::ranges::any_of(node.parts, abducePart);
    if (knowledge_.prover().proves(workload_.contextOf(path), goal, arith::Effort::Quick))
      return true;
    if (const std::vector<Polynomial> arms = armsOf(algebra_, node.polynomial);
        arms.size() > 1 && opensChoices) {
      for (const Polynomial& arm : arms) abduce(path, algebra_.atLeastZero(arm), false);
      if (knowledge_.prover().proves(workload_.contextOf(path), goal, arith::Effort::Medium))
        return true;
    }
    for (const auto& [monomial, coefficient] : node.polynomial.summands()) {
      const Polynomial cell = Polynomial::of(monomial, coefficient);
      if (monomial.degree() != 1 || knowledge_.isOfScalars(cell) ||
          clauses_.inputOf(monomial.atoms[0]).empty())
        continue;
      for (const Polynomial& most : clauses_.ceilingsOf(path, cell - node.polynomial)) {
        if (clauses_.bound(monomial.atoms[0], cell - most)) return true;
      }
    }
    return std::ranges::any_of(clauses_.ceilingsOf(path, -node.polynomial),
                               [&](const Polynomial& most) { return boundOneOf(-most); });
  }

  /// An upper bound is tried first, since it keeps all sizes small.
  bool boundOneOf(const Polynomial& a) {
    for (const bool isUpper : {true, false}) {
      for (const auto& [monomial, coefficient] : a.summands()) {
        if (monomial.degree() == 1 && (coefficient < 0) == isUpper &&
            clauses_.bound(monomial.atoms[0], a))
          return true;
      }
    }
    return false;
  }

  void align(const Check& check) {
    const Formula isAligned = workload_.unwrapped(knowledge_.read.truth(check.holds));
    for (const Atom atom : std::vector(algebra_.atomsOf(isAligned))) {
      const arith::AtomNode& node = algebra_.atom(atom);
      if (node.kind != arith::AtomNode::Kind::Remainder || !node.operands[1].isConstant()) continue;
      const Int modulus = node.operands[1].constant();
      for (const auto& [monomial, coefficient] : node.operands[0].summands()) {
        for (const Atom factor : monomial.factors()) {
          if (coefficient % modulus != 0 && knowledge_.isOfScalars(Polynomial::of(factor)))
            clauses_.align(factor, modulus / arith::gcd(modulus, coefficient));
        }
      }
    }
  }

  Knowledge& knowledge_;
  Workload& workload_;
  Clauses& clauses_;
  arith::Algebra& algebra_ = knowledge_.algebra;
  const Trace& trace_ = knowledge_.trace;
};

}  // namespace

Sketch sketchContract(const Subject& subject, const std::set<std::string>& open,
                      bool coversSizes) try {
  term::Store& terms = *subject.plan.terms;
  explore::Session session(terms, subject.settings, subject.budget);
  const Pins pins{.subGroupSize = subject.settings.subGroupSize.value_or(kUsualSubGroup)};
  Setting setting(session, subject.plan, subject.kernel(), subject.code, pins);
  Safety ofPreconditions;
  addPreconditions(setting, subject.code, pins, ofPreconditions);
  const Trace trace = traceOf(setting, Unrolling::WhereIndicesNeedIt);
  Vocabulary vocabulary;
  Knowledge knowledge(setting, trace, vocabulary);
  findInvariants(knowledge);

  Workload workload(knowledge);
  Clauses clauses(knowledge, workload, open);
  Abduction abduction(knowledge, workload, clauses);
  try {
    const Fuel fuel(subject.budget, std::min(kWorkOfClauses, subject.budget.fuelLeft() / 2));
    coverRows(knowledge, workload, clauses);
    abduction.meetObligations();
    abduction.orderSizes();
    if (coversSizes) abduction.coverSizes();
  } catch (const GaveUp&) {
    // The clauses so far may do.
  }

  std::vector<std::string> names;
  std::vector<Polynomial> scalars;
  for (term::SymbolId id = 0; id < terms.symbolCount(); ++id) {
    if (terms.symbol(id).role != term::Symbol::Role::Input || terms.symbol(id).isArray ||
        !open.contains(terms.symbol(id).name))
      continue;
    names.push_back(terms.symbol(id).name);
    scalars.push_back(knowledge.read.modular(terms.input(id)));
  }
  Sketch sketch{clauses.take()};
  const std::vector<Int> reach = workload.reachOf(scalars);
  for (std::size_t at = 0; at < names.size(); ++at) sketch.reach[names[at]] = reach[at];
  return sketch;
} catch (const arith::TooLarge&) {
  throw GaveUp(GaveUp::Reason::Limit, "an index is too large a polynomial for a contract");
}

}  // namespace clprove::summary
