#include "summary/summary.hpp"

#include "summary/results/results.hpp"
#include "summary/safety/example.hpp"
#include "summary/safety/safety.hpp"

namespace clprove::summary {

namespace {

[[noreturn]] void refusePolynomial() {
  throw GaveUp(GaveUp::Reason::Limit, "an index is too large a polynomial for a summary");
}

}  // namespace

struct Summary::State {
  struct Launch {
    std::optional<Setting> setting;
    Trace trace;
    std::optional<Knowledge> knowledge;
  };

  explore::Session& session;
  const plan::Plan& plan;
  const std::vector<const ir::Function*>& code;
  Pins pins;
  Unrolling unrolling;
  std::optional<Goals> goals;
  Vocabulary vocabulary;
  std::deque<Launch> launches;
  std::vector<Term> premises;  ///< On the inputs alone, from the launches so far.
  std::optional<ResultCheck> results;
};

Summary::Summary(explore::Session& session, const plan::Plan& plan,
                 const std::vector<const ir::Function*>& code, Pins pins, Unrolling unrolling,
                 std::optional<Goals> goals)
    : state_(new State{session, plan, code, std::move(pins), unrolling, std::move(goals)}) {}

Summary::~Summary() = default;

Safety Summary::checkSafety(std::uint32_t launch) try {
  auto& [session, plan, code, pins, unrolling, goals, vocabulary, launches, premises, results] =
      *state_;
  const plan::Launch::Role role = plan.launches[launch].role;
  pins.filled.clear();
  for (std::size_t at = 0;
       results && role != plan::Launch::Role::Reference && at < goals->outputs.size(); ++at) {
    if (results->isFilled(goals->outputs[at])) pins.filled.insert(goals->outputs[at]);
  }
  Safety result;
  State::Launch& own = launches.emplace_back();
  Setting& setting = own.setting.emplace(session, plan, launch, code, pins);
  setting.comparesResults = goals.has_value();
  if (role == plan::Launch::Role::Kernel && !addPreconditions(setting, code, pins, result))
    return result;
  for (const Term premise : premises) {
    if (std::ranges::count(setting.premises, premise) == 0) setting.premises.push_back(premise);
  }
  const Trace& trace = own.trace = traceOf(setting, unrolling);
  result.premises = setting.premises;
  result.premises.insert(result.premises.end(), trace.assumed.begin(), trace.assumed.end());
  std::erase_if(result.premises, [&](Term premise) {
    return std::ranges::count(setting.space.premises, premise) != 0;
  });
  const term::Store& terms = session.terms;
  result.assumesOfItems |=
      std::erase_if(result.premises,
                    [&](Term premise) { return terms.has(premise, term::kHasChoice); }) != 0 ||
      trace.ignoresAssumptions;
  premises = result.premises;
  Knowledge& knowledge = own.knowledge.emplace(setting, trace, vocabulary);
  result.isVacuous = knowledge.prover().proves(knowledge.ofLaunch, kNever, arith::Effort::Medium);
  if (result.isVacuous || !proveSafety(knowledge, result)) return result;
  if (role == plan::Launch::Role::Kernel)
    result.example = exampleOf(knowledge, knowledge.prover().formulasOf(knowledge.contextOf(0)));
  if (goals && !results) results.emplace(knowledge, vocabulary, *goals);
  if (goals) results->add(knowledge);
  return result;
} catch (const arith::TooLarge&) {
  refusePolynomial();
}

Results Summary::checkResults() try {
  const Activity activity(state_->session.budget, Level::Tactic, "results");
  Results results = state_->results.value().finish();
  if (results.hold) activity.succeed();
  return results;
} catch (const arith::TooLarge&) {
  refusePolynomial();
}

std::optional<term::Assignment> scalarsNear(explore::Session& session, const plan::Plan& plan,
                                            const std::vector<const ir::Function*>& code,
                                            std::uint32_t launch, Term premise,
                                            const term::Assignment& wish) try {
  Setting setting(session, plan, launch, code, {});
  setting.premises.push_back(premise);
  const Trace nothing;
  Vocabulary vocabulary;
  Knowledge knowledge(setting, nothing, vocabulary);
  std::vector<Formula> formulas = knowledge.prover().formulasOf(knowledge.ofLaunch);
  for (const auto& [cell, bits] : wish.cells) {
    const Formula isLarge = knowledge.algebra.atMost(
        Int{bits}, knowledge.read.modular(session.terms.input(cell.first, cell.second)));
    if (!knowledge.prover().decide({isLarge}, formulas, arith::Effort::Quick).isRefuted)
      formulas.push_back(isLarge);
  }
  const std::optional<Example> example = exampleOf(knowledge, formulas);
  return example ? std::optional(example->inputs) : std::nullopt;
} catch (const arith::TooLarge&) {
  return std::nullopt;
}

}  // namespace clprove::summary
