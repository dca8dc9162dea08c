#include "summary/facts/invariants.hpp"
#include "summary/safety/needed_size.hpp"
#include "summary/summary.hpp"

namespace clprove::summary {

std::vector<std::vector<std::string>> neededSides(explore::Session& session, const plan::Plan& plan,
                                                  const std::vector<const ir::Function*>& code,
                                                  std::uint32_t launch,
                                                  const std::vector<Term>& sides) try {
  Setting setting(session, plan, launch, code, {});
  const Trace trace = traceOf(setting, Unrolling::WhereIndicesNeedIt);
  Vocabulary vocabulary;
  Knowledge knowledge(setting, trace, vocabulary);
  findInvariants(knowledge);
  arith::Algebra& algebra = knowledge.algebra;
  std::vector<std::vector<std::string>> all;
  for (const Term side : sides) {
    const Atom atom = knowledge.read.atomOf(side);
    NeededSize needed(knowledge);
    for (const Check& check : trace.checks) {
      if (check.kind != plan::Kind::OutOfBounds) continue;
      const Context context = knowledge.contextOf(check.path);
      for (const Formula part : algebra.conjunctsOf(
               knowledge.prover().simplify(context, knowledge.read.truth(check.holds)))) {
        const Polynomial count = Polynomial::of(atom) - algebra.formula(part).polynomial;
        if (!knowledge.restsOn(count, atom) &&
            !knowledge.prover().proves(context, part, arith::Effort::Medium) &&
            !needed.raiseTo(check.path, count))
          throw GaveUp(GaveUp::Reason::Limit, "a position in it has no known bound");
      }
    }
    all.emplace_back();
    for (const Polynomial& end : needed.ends()) all.back().push_back(toString(algebra, end));
  }
  return all;
} catch (const arith::TooLarge&) {
  throw GaveUp(GaveUp::Reason::Limit, "a position in it is too large a polynomial");
}

}  // namespace clprove::summary
