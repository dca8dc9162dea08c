#include "solver/prover.hpp"

#include <algorithm>

#include "solver/coefficients.hpp"
#include "solver/features.hpp"
#include "solver/logic.hpp"
#include "solver/orderings.hpp"
#include "solver/samples.hpp"
#include "solver/threshold.hpp"
#include "term/traverse.hpp"

namespace clprove::solver {

using smt::Encoding;
using term::Term;

namespace {

/// What reading and simplifying a term takes, before any search.
constexpr std::uint64_t kWorkPerTerm = 20;
/// Search on Booleans alone is this much faster, for the work that Z3 counts.
constexpr std::uint64_t kBooleanSpeedup = 5;
/// Operations of a search through orderings that take about as long as a unit of work in every
/// encoding.
constexpr std::uint64_t kStepsPerWork = 3000;
constexpr unsigned kSamplesOfWeaker = 24;

}  // namespace

std::optional<smt::Reply> Prover::run(const term::Store& store, smt::Query query, Slice slice,
                                      Record& record) {
  query.limit = slice.work + kWorkPerTerm * term::reachable(store, query.question.roots()).size();
  if (record.isUnsat) return smt::Reply{smt::Reply::Status::Unsatisfiable};
  if (record.isFutile || record.exhausted >= slice.work) return std::nullopt;
  smt::Reply reply = workspace_.session.run(store, query);
  record.isUnsat = reply.status == smt::Reply::Status::Unsatisfiable;
  const bool isOpen =
      reply.status == smt::Reply::Status::Exhausted || reply.status == smt::Reply::Status::Rejected;
  if (isOpen && workspace_.budget.fuelLeft() == 0) return std::nullopt;
  if (reply.status == smt::Reply::Status::Exhausted) record.exhausted = slice.work;
  return reply;
}

/// The normal form shares what two sides have in common, but it may also multiply them out.
std::vector<Question> Prover::formsOf(const Question& question) {
  if (normalForms_ == nullptr) return {question};
  const Question normal{normalForms_->normalize(question.condition), question.given};
  const auto size = [&](const Question& one) {
    return term::reachable(workspace_.store, {&one.condition, 1}).size();
  };
  if (10 * size(normal) < 9 * size(question)) return {normal, question};
  return {question};
}

Answer Prover::ask(const Question& question, Slice slice) {
  const term::Store& store = workspace_.store;
  const auto accepts = [&](const term::Assignment& model) {
    return holds(store, question, view_, model);
  };
  bool isApproximate = false;
  for (const Question& form : formsOf(question)) {
    std::vector<Encoding> encodings = encodingsFor(store, form, view_);
    std::stable_partition(encodings.begin(), encodings.end(),
                          [&](Encoding one) { return one == habits_.lastAnswering; });
    for (const Encoding encoding : encodings) {
      const bool isFull = encoding.detail == Encoding::Detail::Full;
      Record& record = records_[{
          form.key(), 4 * static_cast<int>(encoding.integers) + static_cast<int>(encoding.detail)}];
      if (auto reply = run(store, {form, view_, encoding, 0, accepts}, slice, record)) {
        if (reply->status == smt::Reply::Status::Accepted)
          return {Answer::Status::Sat, cellsRead(store, question, reply->model)};
        if (reply->status == smt::Reply::Status::Unsatisfiable &&
            encoding.detail != Encoding::Detail::Nominal) {
          habits_.lastAnswering = encoding;
          return {Answer::Status::Unsat};
        }
        record.isFutile = reply->status != smt::Reply::Status::Exhausted;
      }
      // Numbers leave bitwise operators open, but only floats and calls are open in both.
      isApproximate |= isFull && record.isFutile &&
                       (encoding.integers == Encoding::Integers::Bits ||
                        (view_ == term::View::Real && store.has(form.condition, term::kHasFloat)));
    }
  }
  if (!isApproximate) return {};
  return {Answer::Status::Unknown,
          {},
          "it could not be ruled out, and no input was found that shows it: that may take " +
              approximationsIn(store, question, view_)};
}

bool Prover::refutesWeaker(std::span<const Term> conditions, Term given, Slice slice) {
  const Question whole{anyOf(workspace_.store, conditions), given};
  const bool isAudit = normalForms_ == nullptr;
  return (!isAudit && failsInEveryOrdering(
                          workspace_.store, workspace_.budget, whole, view_,
                          kStepsPerWork * std::min(slice.work, workspace_.budget.fuelLeft()))) ||
         refutesByCoefficients(conditions, given, slice) ||
         refutesByThreshold(conditions, given, slice);
}

bool Prover::refutesByCoefficients(std::span<const Term> conditions, Term given, Slice slice) {
  term::Store& store = workspace_.store;
  Question weaker{term::kFalse, given};
  for (const Term condition : conditions) {
    const std::optional<Term> part = coefficientsDiffer(store, condition, view_);
    if (!part) return false;
    weaker.condition = store.either(weaker.condition, *part);
  }
  if (findBySampling(store, workspace_.budget, {&weaker, 1},
                     {view_, workspace_.options.seed, kSamplesOfWeaker}))
    return false;
  return ask(weaker, slice).status == Answer::Status::Unsat;
}

bool Prover::refutesByThreshold(std::span<const Term> conditions, Term given, Slice slice) {
  if (habits_.thresholdCredit <= 0) return false;
  const ThresholdAbstraction abstraction =
      abstractByThreshold(workspace_.store, workspace_.intervals, conditions, given, view_);
  if (abstraction.variants.empty()) return false;
  const Question whole{anyOf(workspace_.store, conditions), given};
  int way = 0;
  for (const Term variant : abstraction.variants) {
    Record& record = records_[{whole.key(), --way}];
    const auto reply = run(*abstraction.store, {{variant}}, {kBooleanSpeedup * slice.work}, record);
    if (!reply) continue;
    if (reply->status == smt::Reply::Status::Unsatisfiable) {
      habits_.thresholdCredit += 2;
      return true;
    }
    record.isFutile = reply->status != smt::Reply::Status::Exhausted;
    habits_.thresholdCredit -= record.isFutile ? 1 : 0;
  }
  return false;
}

}  // namespace clprove::solver
