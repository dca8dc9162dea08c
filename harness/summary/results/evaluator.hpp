#pragma once

#include <absl/functional/function_ref.h>

#include "summary/results/comparison.hpp"
#include "summary/results/writers.hpp"

namespace clprove::summary {

/// Thrown where values pass through so many work-items that each local id is better taken by
/// itself.
struct NeedsLocalIds {};

/// Works out the values of safe launches in closed form.
///
/// A launch with no race gives what it gives when all work-items run in lock step, so a load finds
/// the latest store before it in the order of the trace and of its iterations. A value is right
/// wherever its context holds and its instance really runs; elsewhere it means nothing.
class Evaluator {
 public:
  using InstanceId = std::uint32_t;

  /// The stages are by launch, and grow as more are proved safe.
  Evaluator(Values& values, Comparison& comparison,
            const std::map<std::uint32_t, std::unique_ptr<Stage>>& stages)
      : values_(values), comparison_(comparison), stages_(stages) {}

  /// A term of a trace, for one work-item and its iterations. It may have Pending leaves.
  Term valueOf(std::uint32_t launch, Term term, const Coordinates& at, Context context);
  /// A cell of a buffer when a launch has ended. Likewise.
  Term cellAfter(std::uint32_t launch, std::uint32_t buffer, const Polynomial& index, Type type,
                 Context context);
  /// Likewise for a cell that this instance of one of the launch's stores names.
  Term cellAfter(std::uint32_t launch, const Access& store, const Coordinates& at,
                 const Polynomial& index, Type type, Context context);
  /// Works out what is pending. With `rolls`, like values of neighbouring work-items become folds.
  Term settle(Term term, Context context, bool rolls);

  Writers& writersOf(std::uint32_t launch);
  Context premises = arith::kEverywhere;

 private:
  struct Instance {
    std::uint32_t launch;
    Coordinates at;
    Context context;
    arith::Substitution place;
  };
  /// A question about one cell of a region.
  struct Probe {
    std::uint32_t launch;
    std::uint32_t region;
    std::uint8_t knownIds;  ///< Those that any writer shares with the reader.
    Coordinates at;  ///< Those, and the iterations of the loops around the place of the question.
    Polynomial address;  ///< In units of the type.
    Type type;
    Formula guard = kAlways;  ///< Only where this holds does a store count.
    bool defers = false;
  };
  /// What a cell held before the stretch of code that is looked at.
  using Older = absl::FunctionRef<Term(Context)>;
  /// A value of one of many work-items, or one of many cells of local memory.
  struct Family {
    std::uint32_t launch;
    Coordinates at;     ///< With 0 for the local ids.
    Term term;          ///< kNone for cells.
    std::size_t store;  ///< The cells are as they are just after this one.
    LoopId loop;
    Type type;
  };
  /// A recurrence whose step is being worked out.
  struct Open {
    std::uint32_t launch;
    Term head;          ///< A carried variable; else kNone.
    std::size_t place;  ///< The region of a cell, or the store whose values recur.
    LoopId loop;
    Coordinates at;
    std::optional<Polynomial> address;
    Term marker;
  };

  Stage& stageOf(std::uint32_t launch) { return *stages_.at(launch); }

  // evaluator.cpp
  InstanceId instanceOf(std::uint32_t launch, const Coordinates& at, Context context);
  Term evaluate(Term term, InstanceId who);
  Term compute(Term term, InstanceId who);
  Term ofOperation(Term term, InstanceId who);
  Term ofInput(Term term, Instance& who);
  Term ofSymbol(Term term, const Origin& origin, InstanceId who);
  Term ofCollective(const Meeting& meeting, Type type, Instance& who);
  /// Notes one more step from a work-item whose id is open to another.
  void countExchange();
  Coordinates withLocalId(const Stage& stage, Coordinates at, const Polynomial& linear);

  // recurrences.cpp
  /// Those of an instance that a variable of the loop may differ by; the others are 0.
  static Coordinates coordinatesOf(Stage& stage, const Carried& one, LoopId loop,
                                   const Coordinates& instance);
  Term ofCarried(const Origin& origin, InstanceId who);
  /// `first` before iteration 0, and then `next` of the marker for each value of k in the domain,
  /// which are those below `limit` if there is one.
  Term solve(Term next, Term marker, Atom k, Formula domain, const std::optional<Polynomial>& limit,
             Context context, absl::FunctionRef<Term()> first);
  Term recurringCell(const Probe& probe, LoopId loop, const std::optional<Polynomial>& limit,
                     Context context, Older older);
  Term storedBy(std::size_t store, Term value, InstanceId who);
  std::optional<Term> recurringStore(std::size_t store, Term value, InstanceId who);
  Atom iterationBelow(Stage& stage, LoopId loop, const std::optional<Polynomial>& limit);

  // rescaling.cpp
  /// One iteration of a loop, for any that is below the limit and within the domain.
  struct Iteration {
    std::uint32_t launch;
    LoopId loop;
    Coordinates at;
    Formula domain;
    Context context;  ///< Within the domain.
  };
  /// What two variables are after the iteration, if they start it with these values.
  std::array<Term, 2> stepFrom(const Iteration& iteration,
                               const std::array<const Carried*, 2>& variables,
                               const std::array<Term, 2>& values);
  /// kNone unless the variable is a sum that each iteration rescales to a new maximum.
  Term ofRescaledSum(const Carried& sum, const Carried& peak, term::Function power,
                     const Iteration& iteration, InstanceId who);
  Term ofRescaledSum(const Carried& sum, const Iteration& iteration, InstanceId who);

  // reads.cpp
  Term load(const Origin& origin, Type type, InstanceId who);
  Term contentAt(const Probe& probe, LoopId loop, std::size_t position, Context context);
  Term within(const Probe& probe, LoopId loop, std::size_t end, Context context, Older older);
  Term afterStore(const Probe& probe, std::size_t index, Context context, Older older);
  /// `at` with each local id that it may have where the condition holds. Throws NeedsLocalIds if
  /// they are many.
  std::vector<Coordinates> localIdsWhere(Stage& stage, const Coordinates& at, Context context,
                                         Formula condition);
  /// The element that the index names, which is below `count`. kNone if it can name none.
  Term elementAt(const Polynomial& index, std::size_t count, Context context,
                 absl::FunctionRef<Term(std::size_t)> element);
  /// What the instance stores in the writer's lane, and whether its conditions on data hold.
  std::pair<Term, Term> writtenBy(const Probe& probe, const Writers::Question& question,
                                  const Writers::Writer& writer, const Coordinates& at,
                                  Context context);
  Term afterIterations(Probe probe, LoopId loop, const std::optional<Polynomial>& limit,
                       Context context, Older older);
  /// Whether all writers go through the loop as often as the reader.
  bool knowsCount(const Probe& probe, LoopId loop);
  Term cellBefore(std::uint32_t launch, std::uint32_t buffer, const Polynomial& index, Type type,
                  Context context);
  Term beforeLaunch(const Probe& probe, Context context);
  Term dataOf(const Stage::Reach& reach, InstanceId who);

  // atomics.cpp
  Term afterAtomic(const Probe& probe, std::size_t index, Context context, Older older);

  // rolling.cpp
  Term pending(Family family, Int member);
  Term force(const Family& family, const Polynomial& member, Context context);
  Term roll(Term term, Context context);

  Values& values_;
  Comparison& comparison_;
  term::Store& store_ = values_.store;
  Indices& indices_ = values_.indices;
  arith::Algebra& algebra_ = indices_.algebra;
  const std::map<std::uint32_t, std::unique_ptr<Stage>>& stages_;
  std::map<std::uint32_t, Writers> writers_;
  std::deque<Instance> instances_;
  absl::flat_hash_map<std::tuple<std::uint32_t, Coordinates, Context>, InstanceId> instanceIds_;
  absl::flat_hash_map<std::pair<Term, InstanceId>, Term> known_;
  std::deque<Family> families_;
  absl::flat_hash_map<
      std::tuple<std::uint32_t, Coordinates, Term, std::size_t, LoopId, std::uint8_t>,
      std::uint32_t>
      familyIds_;
  std::vector<std::pair<std::uint32_t, Int>> members_;  ///< By the number of a Pending leaf.
  absl::flat_hash_map<std::pair<std::uint32_t, std::int64_t>, Term> pendings_;
  absl::flat_hash_map<std::tuple<Term, Context, bool>, Term> settled_;
  std::vector<Open> open_;
  /// The stores whose values are being worked out, innermost last.
  std::vector<std::pair<std::size_t, InstanceId>> storing_;
  std::set<std::pair<std::uint32_t, std::size_t>> doNotRecur_;
  unsigned openExchanges_ = 0;
  unsigned depth_ = 0;
};

}  // namespace clprove::summary
