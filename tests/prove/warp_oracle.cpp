#include "prove/warp_oracle.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace clprove::testing {
namespace {

class WarpOracle {
 public:
  WarpOracle(const WarpKernel& kernel, WarpInput input)
      : kernel_(kernel),
        input_(input),
        all_(~Threads{0} >> (64 - kernel.threads)),
        threads_(kernel.threads),
        cells_(kernel.threads + 1) {}

  WarpOutcome run() {
    const Threads finishers = unroll(kernel_.body, all_, 0);
    for (unsigned t = 0; t < threads_.size(); ++t) {
      threads_[t].v = t;
      moveOn(t, 0);
    }
    // Which meetings take place, and what they order, is the same in every schedule. This one is
    // also that of lock step.
    for (bool hasMoved = true; std::exchange(hasMoved, false);) {
      for (std::size_t step = 0; step < steps_.size(); ++step) {
        for (unsigned t = 0; t < threads_.size(); ++t)
          hasMoved |= threads_[t].step == step && perform(t);
      }
    }
    if (exited_ != all_) outcome_.faults.insert("barrier-divergence");
    for (unsigned t = 0; t < threads_.size(); ++t) {
      outcome_.values.push_back(threads_[t].v);
      if (threads_[t].isArbitrary) outcome_.arbitrary |= finishers & only(t);
    }
    return outcome_;
  }

 private:
  using Kind = WarpStatement::Kind;
  using Block = std::vector<WarpStatement>;
  using Threads = std::uint64_t;
  static constexpr std::size_t kEnd = ~std::size_t{0};

  /// An access or a meeting, in one iteration of the loops around it.
  struct Step {
    const WarpStatement* statement;
    Threads active;
    unsigned trip;
  };
  /// Two ways of a branch, and the steps up to its post-dominator.
  struct Parting {
    Threads some, others;
    std::size_t from, to;
  };
  struct Thread {
    std::size_t step = 0;
    unsigned v = 0;
    unsigned m = ~0U;
    bool isArbitrary = false;
  };
  struct Use {
    unsigned thread;
    std::size_t step;
    Threads after;  ///< Those for whom it has happened.
  };
  struct Cell {
    unsigned value = 0;
    std::vector<Use> uses;
  };

  static Threads only(unsigned t) { return Threads{1} << t; }
  static bool has(Threads set, unsigned t) { return t < 64 && (set >> t & 1) != 0; }

  /// Whether control can leave the statement by a `return`, or by a `break`.
  static bool leaves(const WarpStatement& statement, Kind how) {
    const auto does = [&](const WarpStatement& inner) { return leaves(inner, how); };
    if (statement.kind == Kind::Loop && how == Kind::BreakIf) return false;
    return statement.kind == how || std::ranges::any_of(statement.body, does) ||
           std::ranges::any_of(statement.otherwise, does);
  }

  [[nodiscard]] Threads above(const Formula& formula, unsigned bound, unsigned trip) const {
    Threads set = 0;
    for (unsigned t = 0; t < threads_.size(); ++t)
      set |= formula.value({t, trip, input_}) > bound ? only(t) : 0;
    return set;
  }

  /// Lists the steps of a block, and gives the threads that come to its end.
  Threads unroll(const Block& block, Threads active, unsigned trip) {
    for (const WarpStatement& one : block) {
      if (one.kind < Kind::If || one.kind > Kind::Loop) {
        steps_.push_back({&one, active, trip});
        continue;
      }
      const std::size_t first = partings_.size();
      const auto part = [&](Threads taken) {
        partings_.push_back({active & taken, active & ~taken, steps_.size(), kEnd});
        return active & taken;
      };
      if (one.kind == Kind::Loop) {
        const Threads outer = std::exchange(broken_, 0);
        for (unsigned i = 0; active != 0; ++i) {
          const Threads staying = part(above(one.operand, i, i));
          broken_ |= active & ~staying;
          active = unroll(one.body, staying, i);
        }
        active = std::exchange(broken_, outer);
      } else {
        const Threads taken = part(above(one.operand, 0, trip));
        const Threads through = unroll(one.body, taken, trip);
        active = unroll(one.otherwise, active & ~taken, trip);
        if (one.kind == Kind::If) active |= through;
        if (one.kind == Kind::BreakIf) broken_ |= through;
      }
      if (leaves(one, Kind::ReturnIf) || leaves(one, Kind::BreakIf)) continue;
      for (std::size_t at = first; at < partings_.size(); ++at)
        partings_[at].to = std::min(partings_[at].to, steps_.size());
    }
    return active;
  }

  void moveOn(unsigned t, std::size_t step) {
    while (step < steps_.size() && !has(steps_[step].active, t)) ++step;
    threads_[t].step = step;
    if (step == steps_.size()) exited_ |= only(t);
  }

  [[nodiscard]] const WarpStatement& statementOf(unsigned t) const {
    return *steps_[threads_[t].step].statement;
  }
  [[nodiscard]] unsigned evaluate(const Formula& formula, unsigned t) const {
    return formula.value ? formula.value({t, steps_[threads_[t].step].trip, input_})
                         : threads_[t].m;
  }

  [[nodiscard]] bool isOrderedByLockStep(const Use& a, const Use& b) const {
    const unsigned width = kernel_.lockStep;
    if (width == 0 || a.thread / width != b.thread / width || a.step == b.step) return false;
    const Threads both = only(a.thread) | only(b.thread);
    return std::ranges::none_of(partings_, [&](const Parting& one) {
      return (one.some & both) != 0 && (one.others & both) != 0 &&
             one.from <= std::min(a.step, b.step) && std::max(a.step, b.step) < one.to;
    });
  }

  void access(unsigned t) {
    const auto writes = [&](const Use& one) {
      return steps_[one.step].statement->kind == Kind::Write;
    };
    const Use use{t, threads_[t].step, only(t)};
    Cell& cell = cells_.at(evaluate(statementOf(t).operand, t));
    for (const Use& earlier : cell.uses) {
      if (!has(earlier.after, t) && (writes(use) || writes(earlier)) &&
          !isOrderedByLockStep(earlier, use))
        outcome_.faults.insert("data-race");
    }
    cell.uses.push_back(use);
    if (writes(use)) {
      cell.value = t + 1;
    } else {
      threads_[t].v = 3 * threads_[t].v + cell.value;
    }
  }

  /// Those who meet at the thread's call; nobody while it must wait.
  [[nodiscard]] Threads partnersOf(unsigned t) const {
    const WarpStatement& call = statementOf(t);
    const bool isMasked = call.kind >= Kind::SyncWarp;
    const unsigned mask = isMasked ? evaluate(call.mask, t) : 0;
    const Threads awaited = (isMasked ? Threads{mask} << (t & 32) : all_) & all_ & ~exited_;
    if (!has(awaited, t)) return 0;
    for (unsigned other = 0; other < threads_.size(); ++other) {
      if (!has(awaited, other)) continue;
      const WarpStatement& own = statementOf(other);
      if (isMasked ? own.kind != call.kind || evaluate(own.mask, other) != mask
                   : threads_[other].step != threads_[t].step)
        return 0;
    }
    return awaited;
  }

  /// The thread after a vote or a shuffle. `votes` are those of the partners.
  [[nodiscard]] Thread exchanged(unsigned t, Threads partners, Threads votes) const {
    const Kind kind = statementOf(t).kind;
    Thread next = threads_[t];
    next.v *= 3;
    if (kind == Kind::CountThreads) next.v += std::popcount(votes);
    if (kind == Kind::Any) next.v += votes != 0 ? 1 : 0;
    if (kind == Kind::Ballot) next.v += next.m = votes >> (t & 32);
    if (kind != Kind::ShuffleXor && kind != Kind::ShuffleDown) return next;
    const unsigned distance = evaluate(statementOf(t).operand, t);
    const unsigned source =
        kind == Kind::ShuffleXor ? t ^ distance : t + (t % 32 + distance < 32 ? distance : 0);
    next.v += has(partners, source) ? threads_[source].v : 0;
    next.isArbitrary |= !has(partners, source) || threads_[source].isArbitrary;
    return next;
  }

  void meet(Kind kind, Threads partners) {
    if (kind == Kind::SyncThreads || kind == Kind::CountThreads || kind == Kind::SyncWarp) {
      for (Cell& cell : cells_) {
        for (Use& use : cell.uses) use.after |= (use.after & partners) != 0 ? partners : 0;
      }
    }
    if (kind == Kind::SyncThreads || kind == Kind::SyncWarp) return;
    Threads votes = 0;
    for (unsigned t = 0; t < threads_.size(); ++t)
      votes |= has(partners, t) && evaluate(statementOf(t).operand, t) != 0 ? only(t) : 0;
    std::vector<Thread> next = threads_;
    for (unsigned t = 0; t < threads_.size(); ++t) {
      if (has(partners, t)) next[t] = exchanged(t, partners, votes);
    }
    threads_ = std::move(next);
  }

  bool perform(unsigned t) {
    const Kind kind = statementOf(t).kind;
    const Threads moving = kind <= Kind::Write ? only(t) : partnersOf(t);
    if (moving == 0) return false;
    kind <= Kind::Write ? access(t) : meet(kind, moving);
    for (Threads rest = moving; rest != 0; rest &= rest - 1)
      moveOn(std::countr_zero(rest), threads_[std::countr_zero(rest)].step + 1);
    return true;
  }

  const WarpKernel& kernel_;
  WarpInput input_;
  Threads all_;
  Threads broken_ = 0;  ///< Those that have left the innermost loop.
  Threads exited_ = 0;
  std::vector<Step> steps_;
  std::vector<Parting> partings_;
  std::vector<Thread> threads_;
  std::vector<Cell> cells_;
  WarpOutcome outcome_;
};

}  // namespace

WarpOutcome runWarpKernel(const WarpKernel& kernel, WarpInput input) {
  return WarpOracle(kernel, input).run();
}

}  // namespace clprove::testing
