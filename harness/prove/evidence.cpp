#include "prove/evidence.hpp"

#include <algorithm>
#include <map>

#include "plan/unrolling.hpp"
#include "prove/ledger/goals.hpp"
#include "support/error.hpp"

namespace clprove::prove {

using explore::Value;
using term::Term;

namespace {

/// A device needs sizes, so those that rest on open scalars get one plausible value.
class Sizes {
 public:
  Sizes(explore::Context& context, std::vector<Term> open, std::uint64_t wish,
        term::Assignment& fixed)
      : terms_(context.terms), fixed_(fixed) {
    std::erase(open, term::kNone);
    term::Assignment wishes;
    for (const Term leaf : term::reachable(terms_, open)) {
      const term::Node& node = terms_.node(leaf);
      if (node.op != term::Op::Input) continue;
      const auto& range = terms_.symbol(node.c).range;
      wishes.cells[{node.c, terms_.immediate(leaf)}] =
          range ? range->high : std::min(wish, node.type.mask() >> 1);
    }
    if (wishes.cells.empty()) return;
    const solver::Answer answer = context.solver().nearest(wishes);
    for (const auto& [cell, bits] : wishes.cells)
      fixed.cells[cell] = answer.witness.get(terms_, cell.first, cell.second);
  }

  [[nodiscard]] std::uint64_t of(Value size) const {
    return size.isConcrete() ? size.bits : term::Evaluator(terms_, fixed_)(size.term);
  }

 private:
  const term::Store& terms_;
  const term::Assignment& fixed_;
};

void addCells(const Task& task, explore::Context& context, explore::World& world,
              std::uint32_t buffer, bool isCompared, plan::Evidence& evidence) {
  const term::Type type = task.plan.buffers[buffer].element.cell().type;
  std::vector<std::uint64_t> cells;
  for (explore::Storage* storage :
       {&world.buffers[buffer], isCompared ? &world.reference[buffer] : nullptr}) {
    if (storage == nullptr) continue;
    if (storage->listWrites()) {
      for (std::uint64_t at = storage->nextWritten(0); at != explore::Storage::kEnd;
           at = storage->nextWritten(at + 1))
        cells.push_back(at / type.bytes());
      continue;
    }
    for (std::uint64_t cell = 0; cell < evidence.bufferBytes[buffer] / type.bytes(); ++cell)
      cells.push_back(cell);
  }
  std::sort(cells.begin(), cells.end());
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  for (const std::uint64_t cell : cells) {
    if (cell * type.bytes() >= evidence.bufferBytes[buffer]) break;
    const auto read = [&](explore::Storage& storage) {
      return context.term(storage.read({cell * type.bytes()}, type, term::kTrue), type);
    };
    evidence.cells.push_back({buffer, cell, read(world.buffers[buffer]),
                              isCompared ? read(world.reference[buffer]) : term::kNone});
  }
}

}  // namespace

plan::Evidence gatherEvidence(const Task& task, explore::Context& context,
                              explore::Execution& execution, const explore::Case& chosen,
                              explore::World& world) {
  const plan::Plan& plan = task.plan;
  plan::Evidence evidence{.dispatch = chosen.dispatch,
                          .fixed = chosen.fixed,
                          .assumptions = context.premises.assumptions()};
  std::vector<Term> open;
  for (std::uint32_t buffer = 0; buffer < plan.buffers.size(); ++buffer)
    open.push_back(execution.sizeOf(buffer).term);
  for (std::uint32_t launch = 0; launch < plan.launches.size(); ++launch) {
    for (std::uint32_t at = 0; at < plan.launches[launch].arguments.size(); ++at)
      open.push_back(execution.localSizeOf(launch, at).term);
  }
  const Sizes sizes(context, open, execution.gridOf(task.lastKernel()).global[0], evidence.fixed);
  for (std::uint32_t launch = 0; launch < plan.launches.size(); ++launch) {
    evidence.anyLocalSize.push_back(!plan.launches[launch].geometry.local &&
                                    !task.code[launch]->requiredLocalSize &&
                                    !context.code[launch]->facts.dependsOnGroups);
    std::vector<std::uint64_t>& bytes = evidence.localBytes.emplace_back();
    for (std::uint32_t at = 0; at < plan.launches[launch].arguments.size(); ++at)
      bytes.push_back(sizes.of(execution.localSizeOf(launch, at)));
  }
  const std::vector<bool> compared = comparedBuffers(task);
  for (std::uint32_t buffer = 0; buffer < plan.buffers.size(); ++buffer) {
    evidence.bufferBytes.push_back(sizes.of(execution.sizeOf(buffer)));
    addCells(task, context, world, buffer, compared[buffer], evidence);
  }
  term::Substitution resolve = execution.resolver(world);
  for (std::uint32_t index = 0; index < plan.buffers.size(); ++index) {
    const plan::Buffer& buffer = plan.buffers[index];
    const term::Scalar scalar = buffer.element.cell();
    for (std::uint64_t at = 0;
         buffer.bounds && at < evidence.bufferBytes[index] / scalar.type.bytes(); ++at) {
      task.budget.burn(64);
      const Term cell = context.terms.input(buffer.contents, at);
      for (const auto& [low, high] : {std::pair(resolve((*buffer.bounds)[0]), cell),
                                      std::pair(cell, resolve((*buffer.bounds)[1]))})
        evidence.assumptions.push_back(
            context.terms.compare(scalar.isSigned ? term::Op::Sle : term::Op::Ule, low, high));
    }
  }
  if (!plan.loops.empty())
    evidence.unrolled = plan::unrolledClaims(plan, std::ref(resolve), task.budget);
  for (const plan::Claim& claim : plan.loops.empty() ? plan.claims : evidence.unrolled)
    evidence.claimed.push_back(resolve(claim.actual));
  return evidence;
}

/// Keeps of `evidence` what also holds for another schedule of the same case.
static void mergeEvidence(plan::Evidence& evidence, const plan::Evidence& other) {
  std::map<std::pair<std::uint32_t, std::uint64_t>, std::pair<plan::FinalCell, bool>> cells;
  for (const plan::FinalCell& cell : evidence.cells)
    cells[{cell.buffer, cell.index}] = {cell, false};
  for (const plan::FinalCell& cell : other.cells) {
    const auto [entry, isNew] = cells.try_emplace({cell.buffer, cell.index}, cell, false);
    entry->second.second = !isNew && entry->second.first.actual == cell.actual;
  }
  evidence.cells.clear();
  for (auto& [place, entry] : cells) {
    if (!entry.second) entry.first.actual = term::kNone;
    evidence.cells.push_back(entry.first);
  }
  for (std::size_t buffer = 0; buffer < evidence.bufferBytes.size(); ++buffer) {
    evidence.bufferBytes[buffer] =
        std::max(evidence.bufferBytes[buffer], other.bufferBytes[buffer]);
  }
}

std::optional<plan::Evidence> evidenceOf(const Task& task, explore::Session& session,
                                         const explore::Case& chosen,
                                         explore::Precisions& precisions) {
  return explore::untilSettled(precisions, [&] {
    plan::Coverage coverage;
    explore::Context context(session, nullptr, nullptr);
    context.ignoresFaults = true;
    explore::Execution execution(context, task.plan, task.code, chosen, precisions, coverage);
    const auto isEmpty = [&] {
      const term::View view = hasGoals(task) ? resultView(task) : term::View::Ieee;
      return context.premises.checkAssumptions(view).status == solver::Answer::Status::Unsat;
    };
    std::optional<plan::Evidence> all;
    execution.assume();
    if (isEmpty()) return all;
    execution.run([&](explore::World& world) {
      if (!context.gaps.empty()) return false;
      if (isEmpty() || !context.mayHold(context.path)) return true;
      execution.inferSizes();
      plan::Evidence evidence = gatherEvidence(task, context, execution, chosen, world);
      if (all) mergeEvidence(*all, evidence);
      if (!all) all = std::move(evidence);
      return true;
    });
    if (!context.gaps.empty()) throw GaveUp(GaveUp::Reason::Limit, context.gaps[0].message);
    return all;
  });
}

}  // namespace clprove::prove
