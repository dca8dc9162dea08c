#include "summary/contract/clauses.hpp"

#include "summary/safety/needed_size.hpp"

namespace clprove::summary {

namespace {

/// Of those whose whole range a sketch has.
constexpr Int kWidestType = 1 << 16;

}  // namespace

std::vector<Polynomial> armsOf(arith::Algebra& algebra, const Polynomial& a) {
  constexpr std::size_t kMostArms = 8;
  std::vector<Polynomial> arms{a};
  for (std::size_t at = 0; at < arms.size() && arms.size() < kMostArms;) {
    Atom choice = 0;
    for (const auto& [monomial, coefficient] : arms[at].summands()) {
      for (const Atom atom : monomial.factors())
        choice = algebra.atom(atom).isChoice() ? atom : choice;
    }
    if (choice == 0) {
      ++at;
      continue;
    }
    const Polynomial whole = arms[at];
    const auto withArm = [&](unsigned arm) {
      return mapAtoms(whole, [&](Atom atom) {
        return atom == choice ? algebra.atom(choice).operands[arm] : Polynomial::of(atom);
      });
    };
    arms[at] = withArm(0);
    arms.push_back(withArm(1));
  }
  return arms;
}

std::string Clauses::inputOf(Atom atom) const {
  const Setting& setting = knowledge_.setting;
  const Translator::Meaning* meaning = knowledge_.read.meaningOf(atom);
  const Origin* origin = knowledge_.read.originOf(atom);
  std::string name;
  if (meaning != nullptr && meaning->isInput) {
    name = setting.terms.symbol(setting.terms.node(meaning->term).c).name;
  } else if (origin != nullptr && origin->kind == Origin::Kind::Loaded &&
             setting.memories[origin->index].buffer) {
    name = setting.plan.buffers[*setting.memories[origin->index].buffer].name;
  }
  return open_.contains(name) ? name : "";
}

std::vector<Polynomial> Clauses::ceilingsOf(PathId path, const Polynomial& a) {
  const Context context = workload_.contextOf(path);
  std::vector<Polynomial> ceilings = NeededSize(knowledge_).guess(context, a);
  std::erase_if(ceilings, [&](const Polynomial& ceiling) {
    return !knowledge_.prover().proves(context, algebra_.atMost(a, ceiling), arith::Effort::Medium);
  });
  return ceilings;
}

bool Clauses::dependsOn(const std::set<std::string>& names, const std::string& name) const {
  return names.contains(name) || std::ranges::any_of(clauses_, [&](const Clause& clause) {
           return names.contains(clause.name) && dependsOn(clause.uses, name);
         });
}

bool Clauses::bound(Atom atom, const Polynomial& a) {
  const Polynomial self = Polynomial::of(atom);
  const Int scale = a.coefficientOf(arith::Monomial{{atom}});
  const Polynomial rest = a - self * scale;
  if (inputOf(atom).empty() || scale == 0 || !knowledge_.isOfScalars(rest)) return false;
  const Polynomial end =
      scale > 0 ? algebra_.quotient(scale - 1 - rest, scale) : algebra_.quotient(rest, -scale);
  const arith::Range range = algebra_.rangeOf(self);
  const arith::Range ends = algebra_.rangeOf(end);
  // A size is never pinned, and a bound that only the sketch's own ranges give is none.
  if (ends.high <= range.low || ends.low > range.high ||
      (range.high > kWidestType && ends.low >= range.high / 4))
    return false;
  Clause clause{inputOf(atom), scale > 0 ? Clause::Kind::AtLeast : Clause::Kind::AtMost,
                toString(algebra_, end * knowledge_.read.meaningOf(atom)->step)};
  for (const Atom used : algebra_.atomsOf(end)) {
    const Translator::Meaning* meaning = knowledge_.read.meaningOf(used);
    if (meaning == nullptr) continue;
    const term::Store& terms = knowledge_.setting.terms;
    clause.uses.insert(terms.symbol(terms.node(meaning->term).c).name);
  }
  const auto isImageSide = [&](const std::string& name) {
    return std::ranges::any_of(knowledge_.setting.plan.buffers, [&](const plan::Buffer& buffer) {
      return name.starts_with(buffer.name + ".");
    });
  };
  if (std::ranges::count(clauses_, clause) != 0) return true;
  if (clause.value.find_first_of("?&") != std::string::npos ||
      clause.value.find(arith::kLeftOut) != std::string::npos ||
      std::ranges::any_of(clause.uses, isImageSide) || dependsOn(clause.uses, clause.name) ||
      !workload_.assume(algebra_.atLeastZero(a)))
    return false;
  clauses_.push_back(std::move(clause));
  return true;
}

void Clauses::align(Atom scalar, Int multiple) {
  const Clause clause{inputOf(scalar), Clause::Kind::MultipleOf, arith::toString(multiple)};
  if (!clause.name.empty() && std::ranges::count(clauses_, clause) == 0 &&
      workload_.assume(algebra_.equal(algebra_.remainder(Polynomial::of(scalar), multiple), 0)))
    clauses_.push_back(clause);
}

}  // namespace clprove::summary
