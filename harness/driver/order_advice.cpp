#include "driver/order_advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>

#include "ir/strengthen.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::driver {
namespace {

using ir::Order;
using ir::Strength;
using Changes = std::map<SourceLocation, Strength>;

constexpr std::size_t kMostSynchronisers = 16;
constexpr unsigned kMostRechecks = 6;
constexpr double kMostSecondsOfOrders = 10;
/// All replays and checks get this much work, and a few times what the refutation took.
constexpr std::uint64_t kWorkOfOrders = 1 << 24;
constexpr std::uint64_t kRefutationsPerAdvice = 4;

bool isAtLeast(Order order, Order other) {
  return order == other || other == Order::Relaxed ||
         (order > other && order >= Order::AcquireRelease);
}

/// Whether the call at a place takes a memory order.
bool statesOrder(const plan::Plan& plan, const SourceLocation& place) {
  for (const Program& program : plan.programs) {
    const auto included = program.includes.find(place.file);
    if (program.path != place.file && included == program.includes.end()) continue;
    const auto lines = split(program.path == place.file ? program.text : included->second, '\n');
    if (place.line == 0 || place.line > lines.size() || place.column == 0) continue;
    const std::string_view line = lines[place.line - 1];
    const std::string_view call = line.substr(std::min<std::size_t>(place.column - 1, line.size()));
    return call.substr(0, call.find('(')).find("_explicit") != std::string_view::npos;
  }
  return false;
}

/// An atomic or a fence of the source, and what it could be, from as it is to the strongest.
struct Ladder {
  ir::Instruction instruction;
  bool isCuda = false;
  std::vector<Strength> rungs;
};

std::vector<Strength> rungsOf(const ir::Instruction& one, bool takesOrder, bool isCuda) {
  using enum Order;
  const bool isFence = one.opcode == ir::Opcode::Fence;
  const bool reads = isFence || one.atomic != ir::AtomicOp::Store;
  const bool writes = isFence || one.atomic != ir::AtomicOp::Load;
  std::vector<Strength> rungs;
  const auto add = [&](Strength rung) {
    for (const ir::Scope scope : {one.scope, ir::Scope::Device}) {
      rung.scope = scope;
      for (const bool neverFails : {false, one.operands.size() > 4}) {
        rung.neverFails = neverFails;
        if (std::ranges::count(rungs, rung) == 0) rungs.push_back(rung);
      }
    }
  };
  add({one.order});
  for (const Order order : {Acquire, Release, AcquireRelease, Sequential}) {
    const bool acquires = order != Release && reads;
    const bool releases = order != Acquire && writes;
    const bool suits =
        order == Sequential || ((order == Release || reads) && (order == Acquire || writes));
    if (!suits || !isAtLeast(order, one.order) || order == one.order) continue;
    if (takesOrder || isFence) {
      add({order});
    } else if (isCuda || order == Sequential) {
      add({one.order,
           {},
           releases || order == Sequential ? Sequential : Relaxed,
           acquires || order == Sequential ? Sequential : Relaxed});
    } else {
      add({one.order, {}, releases ? Release : Relaxed, acquires ? Acquire : Relaxed});
    }
  }
  return rungs;
}

std::string spell(Order order) {
  constexpr std::array kNames{"relaxed", "acquire", "release", "acq_rel", "seq_cst"};
  return std::string("memory_order_") + kNames.at(static_cast<std::size_t>(order));
}

void describe(const Ladder& ladder, const Strength& rung, const std::string& line,
              std::vector<std::string>& texts) {
  const ir::Instruction& one = ladder.instruction;
  const auto addFence = [&](Order order, const char* side) {
    if (order == Order::Relaxed) return;
    texts.push_back(fmt::format(
        "{} {} the atomic at {}",
        ladder.isCuda ? "__threadfence()"
                      : "an atomic_work_item_fence of " + spell(order) + " and memory_scope_device",
        side, line));
  };
  addFence(rung.fenceBefore, "before");
  std::vector<std::string> parts;
  if (rung.neverFails) parts.emplace_back("a strong compare-exchange");
  if (rung.order != one.order) parts.push_back(spell(rung.order));
  if (rung.scope != one.scope)
    parts.emplace_back(ladder.isCuda ? "device scope" : "memory_scope_device");
  if (!parts.empty()) texts.push_back(join(parts, " and ") + " at " + line);
  addFence(rung.fenceAfter, "after");
}

class OrderAdviser {
 public:
  explicit OrderAdviser(const prove::Task& task)
      : task_(task),
        budget_(std::min(kMostSecondsOfOrders, task.budget.secondsLeft() / 2),
                task.budget.memoryMib()) {
    settings_.dumpSmtDirectory.clear();
    for (const char* name : {"cross-check", "smaller-launches"})
      settings_.disabled.emplace_back(name);
    for (std::size_t launch = 0; launch < task.code.size(); ++launch) {
      const ir::Function& function = *task.code[launch];
      for (const ir::Instruction& one : function.code) {
        if (task.plan.launches[launch].role != plan::Launch::Role::Kernel ||
            (one.opcode != ir::Opcode::Atomic && one.opcode != ir::Opcode::Fence))
          continue;
        const SourceLocation& place = function.sites[one.site].location;
        readsAtomically_ |= one.result != ir::kNoReg;
        ladders_.try_emplace(place,
                             Ladder{one, function.isCuda,
                                    rungsOf(one, statesOrder(task.plan, place), function.isCuda)});
      }
    }
  }

  /// Empty if there is none. May throw GaveUp.
  std::string adviceFor(plan::Witness witness) {
    if (!readsAtomically_ || ladders_.size() > kMostSynchronisers) return {};
    const Fuel fuel(budget_, kWorkOfOrders + kRefutationsPerAdvice * task_.budget.workSpent());
    for (unsigned checks = 0; checks < kMostRechecks; ++checks) {
      witnesses_.push_back(std::move(witness));
      const Changes changes = weakest();
      if (changes.empty()) break;
      const plan::Result result = prove::prove(taskWith(changes));
      if (result.verdict == plan::Verdict::Proved) return describeAll(changes);
      if (result.verdict != plan::Verdict::Refuted || !result.findings[0].witness) break;
      witness = *result.findings[0].witness;
    }
    return {};
  }

 private:
  prove::Task taskWith(const Changes& changes) {
    prove::Task task{task_.plan, task_.code, settings_, budget_};
    functions_.clear();
    for (std::size_t launch = 0; launch < task.code.size(); ++launch) {
      if (task.plan.launches[launch].role == plan::Launch::Role::Kernel)
        task.code[launch] = &functions_.emplace_back(ir::strengthened(*task.code[launch], changes));
    }
    return task;
  }

  bool keepsAllAway(const Changes& changes) {
    const prove::Task task = taskWith(changes);
    return std::ranges::all_of(witnesses_, [&](const plan::Witness& witness) {
      return prove::replay(task, witness).verdict == plan::Verdict::Proved;
    });
  }

  /// Sequential consistency could make up for any one place, so it is left for when nothing less
  /// does.
  Changes weakest() {
    Changes changes = weakest(false);
    if (changes.empty()) changes = weakest(true);
    return changes;
  }

  Changes weakest(bool mayBeSequential) {
    Changes changes;
    for (const auto& [place, ladder] : ladders_) {
      for (const Strength& rung : ladder.rungs) {
        const bool addsSequential =
            std::max({rung.fenceBefore, rung.fenceAfter,
                      rung.order == ladder.instruction.order ? Order::Relaxed : rung.order}) ==
            Order::Sequential;
        if (mayBeSequential || !addsSequential) changes[place] = rung;
      }
    }
    if (!keepsAllAway(changes)) return {};
    for (const auto& [place, ladder] : ladders_) {
      const Strength top = changes[place];
      for (const Strength& rung : ladder.rungs) {
        changes[place] = rung;
        if (rung == top || keepsAllAway(changes)) break;
      }
      if (changes[place] == ladder.rungs[0]) changes.erase(place);
    }
    return changes;
  }

  [[nodiscard]] std::string describeAll(const Changes& changes) const {
    const std::string& file = task_.code[task_.lastKernel()]->location.file;
    std::vector<std::string> texts;
    for (const auto& [place, rung] : changes) {
      describe(ladders_.at(place), rung,
               fmt::format("line {}{}", place.line, place.file == file ? "" : " of " + place.file),
               texts);
    }
    return "it is proved with " + join(texts, ", and ");
  }

  const prove::Task& task_;
  Budget budget_;
  plan::Settings settings_ = task_.settings;
  std::map<SourceLocation, Ladder> ladders_;
  bool readsAtomically_ = false;
  std::vector<plan::Witness> witnesses_;
  std::deque<ir::Function> functions_;
};

}  // namespace

bool suggestOrders(plan::Result& result, const prove::Task& task) {
  const auto lacksHelp = [](const plan::Finding& one) {
    return one.severity == plan::Severity::Error && one.witness && one.help.empty() &&
           !one.inReference;
  };
  const auto fault = std::ranges::find_if(result.findings, lacksHelp);
  if (fault == result.findings.end() || task.budget.secondsLeft() < 1) return false;
  std::string advice;
  try {
    advice = OrderAdviser(task).adviceFor(*fault->witness);
  } catch (const Error&) {
    return false;
  } catch (const GaveUp&) {
    return false;
  }
  for (plan::Finding& finding : result.findings) {
    if (lacksHelp(finding)) finding.help = advice;
  }
  return !advice.empty();
}

}  // namespace clprove::driver
