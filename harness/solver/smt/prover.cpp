#include "solver/smt/prover.hpp"

#include <algorithm>

#include "solver/smt/features.hpp"
#include "term/traverse.hpp"

namespace clprove::solver {

using smt::Encoding;
using term::Term;

namespace {

/// What reading and simplifying a term takes, before any search.
constexpr std::uint64_t kWorkPerTerm = 20;

}  // namespace

std::optional<smt::Reply> Prover::run(const term::Store& store, smt::Query query,
                                      std::uint64_t work, Record& record) {
  query.limit = work + kWorkPerTerm * term::reachable(store, query.question.roots()).size();
  if (record.isUnsat) return smt::Reply{smt::Reply::Status::Unsatisfiable};
  if (record.isFutile || record.exhausted >= work) return std::nullopt;
  smt::Reply reply = workspace_.session.run(store, query);
  record.isUnsat = reply.status == smt::Reply::Status::Unsatisfiable;
  const bool isOpen =
      reply.status == smt::Reply::Status::Exhausted || reply.status == smt::Reply::Status::Rejected;
  if (isOpen && workspace_.budget.fuelLeft() == 0) return std::nullopt;
  if (reply.status == smt::Reply::Status::Exhausted) record.exhausted = work;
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

Step Prover::ask(const Question& question, std::uint64_t work) {
  const term::Store& store = workspace_.store;
  const auto accepts = [&](const term::Assignment& model) {
    return holds(store, question, view_, model);
  };
  bool isApproximate = false;
  for (const Question& form : formsOf(question)) {
    std::vector<Encoding> encodings = encodingsFor(store, form, view_);
    std::stable_partition(encodings.begin(), encodings.end(),
                          [&](Encoding one) { return one == lastAnswering_; });
    for (const Encoding encoding : encodings) {
      const bool isFull = encoding.detail == Encoding::Detail::Full;
      Record& record = records_[{
          form.key(), 4 * static_cast<int>(encoding.integers) + static_cast<int>(encoding.detail)}];
      if (auto reply = run(store, {form, view_, encoding, 0, accepts}, work, record)) {
        if (reply->status == smt::Reply::Status::Accepted)
          return {Step::Kind::Sat, {}, cellsRead(store, question, reply->model)};
        if (reply->status == smt::Reply::Status::Unsatisfiable &&
            encoding.detail != Encoding::Detail::Nominal) {
          lastAnswering_ = encoding;
          return {Step::Kind::Unsat};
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
  return {.reason =
              "it could not be ruled out, and no input was found that shows it: that may take " +
              approximationsIn(store, question, view_)};
}

}  // namespace clprove::solver
