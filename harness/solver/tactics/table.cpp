// Gives each tactic its name and the one interface. Its rule and side conditions are in its header.
#include "solver/tactics/table.hpp"

#include <algorithm>
#include <array>

#include "solver/core/logic.hpp"
#include "solver/core/shapes.hpp"
#include "solver/smt/prover.hpp"
#include "solver/tactics/algebra/coefficients.hpp"
#include "solver/tactics/algebra/sweeping.hpp"
#include "solver/tactics/choice/case_split.hpp"
#include "solver/tactics/choice/guarded_values.hpp"
#include "solver/tactics/choice/ite_lifting.hpp"
#include "solver/tactics/choice/mtbdd_equality.hpp"
#include "solver/tactics/order/argmin.hpp"
#include "solver/tactics/order/compare_exchange.hpp"
#include "solver/tactics/order/orderings.hpp"
#include "solver/tactics/order/zero_one.hpp"
#include "solver/witness/samples.hpp"

namespace clprove::solver {

using term::Term;

namespace {

class Rules {
 public:
  Rules(Workspace& workspace, term::View view, bool hasNormalForms, Subsolver solve)
      : normalForms(workspace.store, view, workspace.budget),
        workspace_(workspace),
        view_(view),
        solve_(std::move(solve)),
        prover_(workspace, view, hasNormalForms ? &normalForms : nullptr) {}

  void startOver() {
    prover_.startOver();
    zeroOneCredit_ = kZeroOneCredit;
  }

  Step intervals(const Query& query, const QueryBudget& /*budget*/) {
    term::Intervals& intervals = workspace_.intervals;
    // The bounds that a guard gives hold in one view, and an assumption on floats is in the other.
    const bool mayDiffer = view_ == term::View::Real && store_.has(query.given, term::kHasFloat);
    const Term given = mayDiffer ? term::kTrue : query.given;
    return without(query, [&](Term condition) {
      workspace_.budget.check();
      if (query.given == term::kFalse || intervals.truth(condition) == false) return true;
      const term::Node node = store_.node(condition);
      const bool isGuarded = node.op == term::Op::And;
      const Term guard = isGuarded ? store_.both(given, node.a) : given;
      return guard != term::kTrue &&
             intervals.under(guard, isGuarded ? node.b : condition).unsignedHigh == 0;
    });
  }

  Step normalForm(const Query& query, const QueryBudget& /*budget*/) {
    for (const Term condition : query.conditions) {
      if (const term::Node* equation = deniedEquation(store_, condition)) {
        normalForms.announce(equation->a);
        normalForms.announce(equation->b);
      }
    }
    return without(query, [&](Term condition) { return failsByNormalForm(condition); });
  }

  Step iteLifting(const Query& query, const QueryBudget& /*budget*/) {
    return restated(query, liftChosenReads(store_, query.conditions));
  }

  Step compareExchange(const Query& query, const QueryBudget& /*budget*/) {
    std::vector<Term> easier;
    for (const Term one : query.conditions) easier.push_back(undoExchanges(store_, one, view_));
    return restated(query, easier);
  }

  // The forms of these two suit the normal forms, but would not help Z3.
  Step argmin(const Query& query, const QueryBudget& /*budget*/) {
    const std::vector<Term> forms =
        normalizeArgmins(store_, workspace_.intervals, query.conditions, view_);
    auto next = forms.begin();
    return without(query, [&](Term condition) {
      const Term form = *next++;
      return form != condition && failsByNormalForm(form);
    });
  }

  Step iteCases(const Query& query, const QueryBudget& /*budget*/) {
    return without(query, [&](Term condition) {
      const std::vector<Term> cases = splitByChoices(store_, condition);
      return !cases.empty() &&
             std::ranges::all_of(cases, [&](Term one) { return failsByNormalForm(one); });
    });
  }

  Step mtbddEquality(const Query& query, const QueryBudget& /*budget*/) {
    std::vector<Term> open(query.conditions.begin(), query.conditions.end());
    dropEqualPositions(store_, workspace_.budget, open);
    return restated(query, open);
  }

  /// It goes on for as long as it gets further.
  Step guardedValues(const Query& query, const QueryBudget& budget) {
    constexpr std::uint64_t kStepsPerWork = 8;
    constexpr std::uint64_t kMostWork = 5'000'000;
    std::span<const Term> open = query.conditions;
    while (budget.work <= kMostWork && !open.empty() && workspace_.budget.fuelLeft() != 0) {
      const std::uint64_t trust = workspace_.suitsGuardedValues == query.given ? 3 : 1;
      const std::size_t closed =
          guardedValues_.exclude(open, query.given, trust * budget.work * kStepsPerWork);
      if (closed == 0) break;
      open = open.subspan(closed);
      workspace_.suitsGuardedValues = query.given;
    }
    if (open.size() == query.conditions.size()) workspace_.suitsGuardedValues = term::kNone;
    return restated(query, open);
  }

  Step orderings(const Query& query, const QueryBudget& budget) {
    // So many of its operations take about as long as a unit of work in every encoding.
    constexpr std::uint64_t kStepsPerWork = 3000;
    const std::uint64_t steps = kStepsPerWork * std::min(budget.work, workspace_.budget.fuelLeft());
    return unsatIf(failsInEveryOrdering(store_, workspace_.budget, whole(query), view_, steps));
  }

  Step coefficients(const Query& query, const QueryBudget& budget) {
    constexpr unsigned kSamples = 24;
    Question weaker{term::kFalse, query.given};
    for (const Term condition : query.conditions) {
      const std::optional<Term> part = coefficientsDiffer(store_, condition, view_);
      if (!part) return {};
      weaker.condition = store_.either(weaker.condition, *part);
    }
    return unsatIf(!findBySampling(store_, workspace_.budget, {&weaker, 1},
                                   {view_, workspace_.options.seed, kSamples}) &&
                   prover_.ask(weaker, budget.work).kind == Step::Kind::Unsat);
  }

  Step zeroOne(const Query& query, const QueryBudget& budget) {
    // Search on Booleans alone is this much faster, for the work that Z3 counts.
    constexpr std::uint64_t kBooleanSpeedup = 5;
    if (zeroOneCredit_ <= 0) return {};
    const ZeroOneAbstraction abstraction =
        abstractToZeroOne(store_, workspace_.intervals, query.conditions, query.given, view_);
    for (std::size_t way = 0; way < abstraction.variants.size(); ++way) {
      Prover::Record& record = zeroOneRecords_[{whole(query).key(), way}];
      const auto reply = prover_.run(*abstraction.store, {{abstraction.variants[way]}},
                                     kBooleanSpeedup * budget.work, record);
      if (!reply) continue;
      if (reply->status == smt::Reply::Status::Unsatisfiable) {
        zeroOneCredit_ += 2;
        return {Step::Kind::Unsat};
      }
      record.isFutile = reply->status != smt::Reply::Status::Exhausted;
      zeroOneCredit_ -= record.isFutile ? 1 : 0;
    }
    return {};
  }

  Step caseSplit(const Query& query, const QueryBudget& budget) {
    return caseSplit_.apply(query, budget);
  }

  Step sweeping(const Query& query, const QueryBudget& budget) {
    constexpr unsigned kSamples = 96;
    const auto areEqual = [&](Term a, Term b) {
      std::vector<Question> differ{{store_.negate(store_.eq(a, b)), query.given}};
      const std::vector<std::uint64_t> shapes = merged_.keepDistinct(differ, workspace_.budget);
      if (differ.empty()) return true;
      if (workspace_.budget.fuelLeft() == 0) return false;
      Goal goal({differ[0].condition}, query.given);
      solve_(goal, budget);
      if (goal.isClosed()) merged_.noteUnsat(shapes);
      return goal.isClosed();
    };
    return restated(query, mergeEqualTerms(store_, query.conditions,
                                           {view_, workspace_.options.seed, kSamples}, areEqual));
  }

  Step z3(const Query& query, const QueryBudget& budget) {
    return prover_.ask(whole(query), budget.work);
  }

  term::NormalForms normalForms;

 private:
  /// Each variant with a model costs one; a proof earns two.
  static constexpr int kZeroOneCredit = 5;

  static Step unsatIf(bool isUnsat) { return isUnsat ? Step{Step::Kind::Unsat} : Step{}; }

  Question whole(const Query& query) { return {anyOf(store_, query.conditions), query.given}; }

  Step restated(const Query& query, std::span<const Term> conditions) {
    if (std::ranges::equal(conditions, query.conditions)) return {};
    return {Step::Kind::Equivalent, disjuncts(store_, conditions)};
  }

  Step without(const Query& query, const std::function<bool(Term)>& isUnsat) {
    std::vector<Term> open;
    for (const Term condition : query.conditions) {
      if (!isUnsat(condition)) open.push_back(condition);
    }
    return restated(query, open);
  }

  bool failsByNormalForm(Term condition) {
    if (const term::Node* equation = deniedEquation(store_, condition))
      return normalForms.equal(equation->a, equation->b);
    return normalForms.normalize(condition) == term::kFalse;
  }

  Workspace& workspace_;
  term::Store& store_ = workspace_.store;
  term::View view_;
  Subsolver solve_;
  Prover prover_;
  GuardedValues guardedValues_{store_, workspace_.intervals, workspace_.budget, view_};
  CaseSplit caseSplit_{workspace_, view_, solve_};
  Shapes merged_{store_};
  int zeroOneCredit_ = kZeroOneCredit;
  std::map<std::pair<std::uint64_t, std::size_t>, Prover::Record> zeroOneRecords_;
};

struct Row {
  TacticId id;
  std::string_view name;
  /// Null for those that work on many goals or equations at once, in core/ and portfolio/.
  Step (Rules::*rule)(const Query&, const QueryBudget&);
  bool servesAudit;
  std::string_view summary;
};

constexpr std::array kTable{
    Row{TacticId::Renaming, "renaming", nullptr, true,
        "asks once about what differs only in its cells"},
    Row{TacticId::Intervals, "intervals", &Rules::intervals, false,
        "bounds each term under its guard"},
    Row{TacticId::NormalForm, "normal-form", &Rules::normalForm, false,
        "compares polynomials and sets"},
    Row{TacticId::Residuals, "residuals", nullptr, false, "pairs off the parts of two sums"},
    Row{TacticId::IteLifting, "ite-lifting", &Rules::iteLifting, true,
        "moves a choice out of an index"},
    Row{TacticId::CompareExchange, "compare-exchange", &Rules::compareExchange, true,
        "counts keys before their exchanges"},
    Row{TacticId::Argmin, "argmin", &Rules::argmin, false,
        "gives one form to searches for a best key"},
    Row{TacticId::IteCases, "ite-cases", &Rules::iteCases, false,
        "splits on one or two outermost choices"},
    Row{TacticId::MtbddEquality, "mtbdd-equality", &Rules::mtbddEquality, false,
        "compares chosen constants as decision diagrams"},
    Row{TacticId::GuardedValues, "guarded-values", &Rules::guardedValues, false,
        "lists each term's few values with their conditions"},
    Row{TacticId::Orderings, "orderings", &Rules::orderings, false,
        "tries every order of a few keys"},
    Row{TacticId::Coefficients, "coefficients", &Rules::coefficients, true,
        "compares how often guarded sums count each summand"},
    Row{TacticId::ZeroOne, "zero-one", &Rules::zeroOne, true,
        "the 0/1 principle of sorting networks"},
    Row{TacticId::CaseSplit, "case-split", &Rules::caseSplit, true, "tries each value of a cell"},
    Row{TacticId::Sweeping, "sweeping", &Rules::sweeping, true,
        "merges inner terms that are equal"},
    Row{TacticId::Sampling, "sampling", nullptr, true, "looks for a witness among sample inputs"},
    Row{TacticId::Z3, "z3", &Rules::z3, true, {}},
};

constexpr std::size_t indexOf(TacticId id) { return static_cast<std::size_t>(id); }

static_assert(kTable.size() == indexOf(TacticId::Z3) + 1 &&
              std::ranges::all_of(kTable,
                                  [](const Row& row) { return &row == &kTable[indexOf(row.id)]; }));

}  // namespace

std::string_view name(TacticId id) { return kTable[indexOf(id)].name; }

std::vector<Technique> tactics() {
  std::vector<Technique> all;
  for (const Row& row : kTable) {
    if (row.id != TacticId::Z3) all.push_back({Level::Tactic, row.name, row.summary});
  }
  return all;
}

struct Tactics::State {
  std::array<bool, kTable.size()> isOn{};
  std::array<Tactic, kTable.size()> tactics;
  std::optional<Rules> rules;
};

Tactics::Tactics(Workspace& workspace, term::View view, bool isAudit, Subsolver solve)
    : state_(std::make_unique<State>()) {
  for (const Row& row : kTable) {
    const bool isOn =
        row.id == TacticId::Z3 || ((row.servesAudit || !isAudit) &&
                                   std::ranges::count(workspace.options.disabled, row.name) == 0);
    state_->isOn[indexOf(row.id)] = isOn;
    state_->tactics[indexOf(row.id)] = [&, isOn](const Query& query, const QueryBudget& budget) {
      if (!isOn || row.rule == nullptr) return Step{};
      const Activity activity(workspace.budget, Level::Tactic, row.name);
      Step step = (*state_->rules.*row.rule)(query, budget);
      if (step.kind != Step::Kind::Unchanged) activity.succeed();
      return step;
    };
  }
  state_->rules.emplace(workspace, view, has(TacticId::NormalForm), std::move(solve));
}

Tactics::~Tactics() = default;

bool Tactics::has(TacticId id) const { return state_->isOn[indexOf(id)]; }
const Tactic& Tactics::operator[](TacticId id) const { return state_->tactics[indexOf(id)]; }
void Tactics::startOver() { state_->rules->startOver(); }
term::NormalForms& Tactics::normalForms() { return state_->rules->normalForms; }

}  // namespace clprove::solver
