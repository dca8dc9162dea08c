#include "solver/smt/plain.hpp"

#include "solver/smt/session.hpp"

namespace clprove::solver {

struct PlainSolver::State {
  Budget budget;
  smt::Session session{budget, {}};
};

PlainSolver::PlainSolver() : state_(std::make_unique<State>()) {}
PlainSolver::~PlainSolver() = default;

Answer PlainSolver::check(const term::Store& store, term::Term condition, term::View view) {
  constexpr std::uint64_t kWork = 100'000'000;
  smt::Reply reply = state_->session.run(store, {{condition}, view, {}, kWork});
  switch (reply.status) {
    case smt::Reply::Status::Unsatisfiable: return {Answer::Status::Unsat};
    case smt::Reply::Status::Accepted: return {Answer::Status::Sat, std::move(reply.model)};
    default: return {Answer::Status::Unknown, {}, "Z3 gave no answer"};
  }
}

}  // namespace clprove::solver
