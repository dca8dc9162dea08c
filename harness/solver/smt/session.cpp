#include "solver/smt/session.hpp"

#include <algorithm>
#include <climits>
#include <ctime>
#include <functional>
#include <string_view>

#include "solver/smt/encoder.hpp"
#include "solver/smt/procedures.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace clprove::solver::smt {
namespace {

using Z3Solver = Handle<Z3_solver, Z3_solver_inc_ref, Z3_solver_dec_ref>;
using Z3Statistics = Handle<Z3_stats, Z3_stats_inc_ref, Z3_stats_dec_ref>;

/// How often a model between two floats is ruled out before the query is given up.
constexpr int kGapRounds = 6;
/// What it takes to set a query up, which Z3 does not count.
constexpr std::uint64_t kWorkPerQuery = 2000;
/// Z3's nonlinear procedures hardly count their work. A query that has taken 25 times the processor
/// time that its work should is stopped and charged in full. Load does not change that time.
constexpr double kSecondsPerWork = 5e-6;

double processorSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// Each call resets the error code, so it must be read after every call that returns no object.
void requireSuccess(Z3_context context) {
  if (Z3_get_error_code(context) != Z3_OK) throw Failure(context);
}

/// The context's running count, which wraps.
unsigned workDone(const Z3Solver& solver) {
  Z3_context context = solver.context();
  const Z3Statistics statistics(context, Z3_solver_get_statistics(context, solver));
  for (unsigned i = 0; i < Z3_stats_size(context, statistics); ++i)
    if (std::string_view(Z3_stats_get_key(context, statistics, i)) == "rlimit count" &&
        Z3_stats_is_uint(context, statistics, i))
      return Z3_stats_get_uint_value(context, statistics, i);
  return 0;
}

/// The name is that of the contents, so that checks which share a folder do not collide.
void dump(const Z3Solver& solver, const std::string& directory) {
  const std::string text =
      std::string(Z3_solver_to_string(solver.context(), solver)) + "(check-sat)\n";
  makeDirectories(directory);
  writeFileAtomically(
      joinPath(directory, "query-" + std::to_string(std::hash<std::string>{}(text)) + ".smt2"),
      text);
}

}  // namespace

class Session::Context {
 public:
  explicit Context(std::uint64_t memoryMib) {
    Z3_global_param_set("memory_max_size", std::to_string(memoryMib).c_str());
    Z3_config config = Z3_mk_config();
    handle_ = Z3_mk_context_rc(config);
    Z3_del_config(config);
    if (handle_ == nullptr) throw std::bad_alloc();
    Z3_set_error_handler(handle_, nullptr);
    procedures_ = std::make_unique<Procedures>(handle_);
  }
  ~Context() {
    procedures_.reset();
    Z3_del_context(handle_);
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  operator Z3_context() const { return handle_; }

  Z3Solver solverFor(const Formula& formula, std::uint64_t work, double seconds) {
    Z3Solver solver(handle_, Z3_mk_solver_from_tactic(handle_, procedures_->suiting(formula)));
    const auto clamped = [](double value) {
      return static_cast<unsigned>(std::clamp<double>(value, 1, INT_MAX));
    };
    Parameters parameters(handle_);
    parameters.set("rlimit", clamped(work)).set("timeout", clamped(1000 * seconds));
    Z3_solver_set_params(handle_, solver, parameters);
    requireSuccess(handle_);
    for (const Expr& fact : formula.assertions()) {
      Z3_solver_assert(handle_, solver, fact);
      requireSuccess(handle_);
    }
    return solver;
  }

 private:
  Z3_context handle_ = nullptr;
  std::unique_ptr<Procedures> procedures_;
};

Session::Session(const Budget& budget, std::string dumpDirectory)
    : budget_(budget), dumpDirectory_(std::move(dumpDirectory)) {}
Session::~Session() = default;

Reply Session::run(const term::Store& store, const Query& query) {
  budget_.check();
  if (budget_.fuelLeft() == 0) return {};
  if (!context_) context_ = std::make_unique<Context>(budget_.memoryMib());
  try {
    return solve(store, query);
  } catch (const Failure& failure) {
    if (std::string_view(failure.what()).find("memory") != std::string_view::npos)
      throw budget_.outOfMemory();
    throw GaveUp(GaveUp::Reason::Limit, std::string("Z3 failed: ") + failure.what());
  }
}

Reply Session::solve(const term::Store& store, const Query& query) {
  Z3_context context = *context_;
  Formula formula(context);
  Encoder encoder(store, formula, query.question, query.view, query.encoding);
  const Fuel fuel(budget_, query.limit + kWorkPerQuery);
  Reply reply;
  double load = 1;
  for (int round = 0; round < kGapRounds && !fuel.ranOut(); ++round) {
    const std::uint64_t work = fuel.left();
    const double seconds = 1 + kSecondsPerWork * work;
    const Z3Solver solver =
        context_->solverFor(formula, work, std::min(budget_.secondsLeft(), load * seconds + 0.1));
    if (!dumpDirectory_.empty()) dump(solver, dumpDirectory_);
    ++queries_;
    const unsigned before = workDone(solver);
    const double startedAt = budget_.secondsSpent();
    const double processorBefore = processorSeconds();
    const Z3_lbool result = Z3_solver_check(context, solver);
    if (Z3_get_error_code(context) == Z3_MEMOUT_FAIL) throw Failure(context);
    if (result != Z3_L_UNDEF) requireSuccess(context);
    if (result == Z3_L_UNDEF && budget_.secondsSpent() - startedAt >= load * seconds) {
      budget_.check();
      const double used = processorSeconds() - processorBefore;
      if (used >= seconds / 2) {
        budget_.spend(work);
        break;
      }
      load *= std::min(seconds / used, 16.0);
      continue;
    }
    budget_.spend(workDone(solver) - before + kWorkPerQuery);
    if (result == Z3_L_UNDEF) {
      budget_.check();
      break;
    }
    if (result == Z3_L_FALSE) return {Reply::Status::Unsatisfiable};
    const Model model(context, Z3_solver_get_model(context, solver));
    reply.model = encoder.read(model);
    if (!query.accepts || query.accepts(reply.model)) {
      reply.status = Reply::Status::Accepted;
      break;
    }
    reply.status = Reply::Status::Rejected;
    if (!encoder.excludeGaps(model)) break;
  }
  return reply;
}

}  // namespace clprove::solver::smt
