#include "solver/tactics/choice/guarded_values.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "solver/core/logic.hpp"
#include "solver/core/question.hpp"
#include "solver/tactics/choice/bdd.hpp"
#include "term/term_map.hpp"
#include "term/traverse.hpp"

namespace clprove::solver {
namespace {

using term::kFalse;
using term::kNone;
using term::kTrue;
using term::Op;
using term::Term;
using Function = Bdd::Function;

/// An unknown integer with more values than this is not taken apart.
constexpr std::uint64_t kFewValues = 16;
/// Nor is a term with more alternatives.
constexpr std::size_t kMostValues = 160;
/// Making a term takes about as long as this many steps on diagrams.
constexpr std::uint64_t kStepsPerTerm = 4;

struct GuardedValue {
  Term value;
  Function when;
};
/// Exactly one of them holds, where the assumptions do. They are in the order of their values.
using Listing = absl::InlinedVector<GuardedValue, 2>;

class Lister {
 public:
  Lister(term::Store& store, term::Intervals& intervals, const Budget& budget, term::View view)
      : store_(store), intervals_(intervals), view_(view), diagrams_(budget) {}

  Bdd& diagrams() { return diagrams_; }

  /// Variables come in the order in which the program first used them, which keeps those of one
  /// work-item together and the diagrams narrow.
  void orderVariables(std::span<const Term> roots) {
    std::vector<Term> terms = term::reachable(store_, roots);
    std::sort(terms.begin(), terms.end());
    term::TermMap<bool> varies;
    for (const Term term : terms) {
      for (const Term operand : term::operands(store_.node(term))) {
        if (operand == kNone || store_.isConstant(operand)) continue;
        if (!varies.get(operand)) varies[operand] = split(operand).size() > 1;
        varies[term] = varies.get(term) || varies.get(operand);
      }
    }
  }

  void assume(Term fact) {
    allowed_ = diagrams_.both(allowed_, whenTrue(listingOf(fact, Bdd::kAlways)));
  }

  /// Each conjunct needs to be right only where the earlier ones hold.
  bool mayHold(Term condition) {
    Function possible = allowed_;
    for (Term part : conjuncts(store_, condition)) {
      const bool isNegated = store_.node(part).op == Op::Not;
      if (isNegated) part = store_.node(part).a;
      for (const Term operand : term::operands(store_.node(part))) {
        if (operand != kNone) listingOf(operand, allowed_);
      }
      const Function holds = whenTrue(list(part, possible));
      possible = diagrams_.both(possible, isNegated ? Bdd::negate(holds) : holds);
      if (possible == Bdd::kNever) return false;
    }
    return true;
  }

 private:
  /// It is remembered, so `care` must hold wherever the assumptions do.
  const Listing& listingOf(Term root, Function care) {
    std::vector<Term> stack;
    term::demand(stack, root, [&](Term term) {
      if (!listed_.get(term).empty()) return kNone;
      for (const Term operand : term::operands(store_.node(term))) {
        if (operand != kNone && listed_.get(operand).empty()) return operand;
      }
      listed_[term] = list(term, care);
      return kNone;
    });
    return listed_.get(root);
  }

  static Function whenTrue(const Listing& truth) {
    return truth.back().value == kTrue ? truth.back().when : Bdd::kNever;
  }
  static Listing asTruth(Function holds) {
    if (holds == Bdd::kNever) return {{kFalse, Bdd::kAlways}};
    if (holds == Bdd::kAlways) return {{kTrue, Bdd::kAlways}};
    return {{kFalse, Bdd::negate(holds)}, {kTrue, holds}};
  }

  /// A term that is not looked into, as each of its values if it has only a few.
  Listing split(Term term) {
    if (store_.isConstant(term) || store_.type(term).isFloat()) return {{term, Bdd::kAlways}};
    if (const auto known = splits_.find(term); known != splits_.end()) return known->second;
    const term::Interval range = intervals_.of(term);
    Listing all{{term, Bdd::kAlways}};
    if (const std::uint64_t highest = range.unsignedHigh - range.unsignedLow;
        highest < kFewValues) {
      std::vector<Function> codes{Bdd::kAlways};
      while (codes.size() <= highest) {
        const Function bit = diagrams_.variable();
        std::vector<Function> longer;
        for (const Function code : codes) {
          longer.push_back(diagrams_.both(code, Bdd::negate(bit)));
          longer.push_back(diagrams_.both(code, bit));
        }
        codes = std::move(longer);
      }
      Gathered gathered;
      for (std::uint64_t code = 0; code < codes.size(); ++code) {
        const std::uint64_t value = range.unsignedLow + std::min(code, highest);
        gather(gathered, store_.constant(store_.type(term), value), codes[code]);
      }
      all = finish(gathered);
    }
    return splits_[term] = all;
  }

  using Gathered = std::map<Term, Function>;

  void gather(Gathered& gathered, Term value, Function when) {
    if (when == Bdd::kNever) return;
    Function& all = gathered[value];
    all = diagrams_.either(all, when);
  }
  static Listing finish(const Gathered& gathered) {
    Listing all;
    for (const auto& [value, when] : gathered) all.push_back({value, when});
    return all;
  }

  Listing choose(const term::Node& node) {
    const Function holds = whenTrue(listed_.get(node.a));
    Gathered gathered;
    for (const auto& [value, when] : listed_.get(node.b))
      gather(gathered, value, diagrams_.both(holds, when));
    for (const auto& [value, when] : listed_.get(node.c))
      gather(gathered, value, diagrams_.both(Bdd::negate(holds), when));
    return finish(gathered);
  }

  /// The operation on each combination of its operands' values; none if that leads nowhere.
  Listing combine(const term::Node& node, Function care) {
    const Listing absent{{kNone, Bdd::kAlways}};
    const auto of = [&](unsigned position) -> const Listing& {
      const Term operand = term::operands(node)[position];
      return operand == kNone ? absent : listed_.get(operand);
    };
    // What cannot happen would only make later diagrams wider.
    const bool prunes = of(0).size() > 2 && (node.type != term::kBool || of(1).size() > 2);
    Gathered gathered;
    for (const GuardedValue& a : of(0)) {
      for (const GuardedValue& b : of(1)) {
        for (const GuardedValue& c : of(2)) {
          diagrams_.spend(kStepsPerTerm);
          const Term value = node.op == Op::InputAt ? store_.inputAt(node.c, a.value)
                                                    : store_.make(node.op, node.type, a.value,
                                                                  b.value, c.value, node.aux);
          // Its users would fold by its rounded value.
          if (view_ == term::View::Real && store_.has(value, term::kGround) &&
              !store_.isConstant(value))
            return {};
          // It is false wherever it is not true.
          if (value == kFalse) continue;
          const Function when = diagrams_.both(diagrams_.both(a.when, b.when), c.when);
          if (when == Bdd::kNever || (prunes && !diagrams_.meet(care, when))) continue;
          for (const GuardedValue& part : open(value))
            gather(gathered, part.value, diagrams_.both(when, part.when));
          if (gathered.size() > kMostValues) return {};
        }
      }
    }
    return node.type == term::kBool ? asTruth(gathered[kTrue]) : finish(gathered);
  }

  /// An operation on values that are not looked into.
  Listing open(Term value) {
    const term::Node& node = store_.node(value);
    if (node.op >= Op::UMin && node.op <= Op::SMax && node.type != term::kBool) {
      const Op less = node.op <= Op::UMax ? Op::Ult : Op::Slt;
      const bool isMax = node.op == Op::UMax || node.op == Op::SMax;
      // It may be what became of a choice, whose condition is then asked about elsewhere.
      for (const auto& [a, b] : {std::pair{node.a, node.b}, std::pair{node.b, node.a}}) {
        const auto test = splits_.find(store_.compare(less, a, b));
        if (test == splits_.end()) continue;
        const Function holds = whenTrue(test->second);
        Gathered gathered;
        gather(gathered, isMax ? b : a, holds);
        gather(gathered, isMax ? a : b, Bdd::negate(holds));
        return finish(gathered);
      }
    }
    if (node.op != Op::Not || node.type != term::kBool) return split(value);
    return asTruth(Bdd::negate(whenTrue(split(node.a))));
  }

  /// The operands must be listed. The result is right where `care` holds.
  Listing list(Term term, Function care) {
    const term::Node& node = store_.node(term);
    if (node.op <= Op::Input) return split(term);
    if (node.type == term::kBool && (node.op == Op::And || node.op == Op::Or)) {
      const Function a = whenTrue(listed_.get(node.a));
      const Function b = whenTrue(listed_.get(node.b));
      return asTruth(node.op == Op::And ? diagrams_.both(a, b) : diagrams_.either(a, b));
    }
    Listing all = node.op == Op::Ite ? choose(node) : combine(node, care);
    return all.empty() || all.size() > kMostValues ? split(term) : all;
  }

  term::Store& store_;
  term::Intervals& intervals_;
  term::View view_;
  Bdd diagrams_;
  Function allowed_ = Bdd::kAlways;
  term::TermMap<Listing> listed_;
  absl::flat_hash_map<Term, Listing> splits_;
};

}  // namespace

struct GuardedValues::State {
  term::Store& store;
  term::Intervals& intervals;
  const Budget& budget;
  term::View view;

  std::optional<Lister> lister;
  Term given = kNone;
  Term stoppedAt = kNone;
  std::vector<Term> facts;  ///< Those that the lister has yet to assume, the next one last.
  absl::flat_hash_set<Term> undecidable;  ///< Under `given`.

  void start(Term assumed) {
    lister.emplace(store, intervals, budget, view);
    if (std::exchange(given, assumed) != assumed) undecidable.clear();
    facts = conjuncts(store, given);
    std::erase_if(facts, [&](Term fact) { return viewOfAssumption(store, fact, view) != view; });
    std::reverse(facts.begin(), facts.end());
  }

  bool isImpossible(Term condition) {
    for (; !facts.empty(); facts.pop_back()) lister->assume(facts.back());
    return !lister->mayHold(condition);
  }
};

GuardedValues::GuardedValues(term::Store& store, term::Intervals& intervals, const Budget& budget,
                             term::View view)
    : state_(new State{store, intervals, budget, view}) {}

GuardedValues::~GuardedValues() = default;

std::size_t GuardedValues::exclude(std::span<const Term> conditions, Term given,
                                   std::uint64_t steps) {
  State& state = *state_;
  if (conditions.empty() || (given == state.given && state.undecidable.contains(conditions[0])))
    return 0;
  // With nothing in common, the order of the earlier variables could only be in the way.
  if (!state.lister || given != state.given || (given == kTrue && conditions[0] != state.stoppedAt))
    state.start(given);
  Bdd& diagrams = state.lister->diagrams();
  diagrams.allow(steps);
  std::size_t count = 0;
  try {
    state.lister->orderVariables(state.facts);
    state.lister->orderVariables(conditions);
    while (count < conditions.size() && state.isImpossible(conditions[count])) ++count;
    if (count < conditions.size()) state.undecidable.insert(conditions[count]);
  } catch (const Bdd::Exhausted&) {
    if (diagrams.isFull()) {
      state.undecidable.insert(conditions[count]);
      state.lister.reset();
    }
  }
  state.stoppedAt = count < conditions.size() ? conditions[count] : kNone;
  return count;
}

}  // namespace clprove::solver
