#include "driver/application/footprint.hpp"

#include <tuple>

#include "explore/grid.hpp"
#include "explore/influence.hpp"
#include "prove/ledger/cases.hpp"
#include "prove/refute/replayer.hpp"

namespace clprove::driver {
namespace {

class TouchRecorder final : public explore::Observer {
 public:
  void access(const Access& access) override {
    if (access.isLocal) return;
    const auto [entry, isNew] = touches_.try_emplace({access.site, access.kind, access.object});
    if (isNew)
      entry->second = {*access.site, access.kind != Access::Kind::Read,
                       access.kind == Access::Kind::Atomic};
    const auto first = static_cast<std::uint64_t>(access.offset);
    entry->second.bytes.add({first, first + access.size});
  }
  void barrier(std::uint32_t /*launch*/, const std::vector<std::uint64_t>& /*workItems*/,
               const Site& /*site*/, bool /*released*/) override {}
  void finish(std::uint32_t /*launch*/, std::uint64_t /*workItem*/) override {}

  std::map<std::string, std::vector<Touch>> byParameter() && {
    std::map<std::string, std::vector<Touch>> all;
    for (auto& [key, touch] : touches_) all[std::get<2>(key)].push_back(std::move(touch));
    return all;
  }

 private:
  std::map<std::tuple<const Site*, Access::Kind, std::string>, Touch> touches_;
};

bool decidesFootprint(const ir::Instruction& instruction, std::size_t operand) {
  switch (instruction.opcode) {
    case ir::Opcode::Load:
    case ir::Opcode::Store:
    case ir::Opcode::Fill:
    case ir::Opcode::Atomic: return operand < 2;
    case ir::Opcode::Branch:
    case ir::Opcode::Copy:
    case ir::Opcode::AsyncCopy: return true;
    default: return false;
  }
}

/// Whether every execution of a launch gives the instruction the same result for the same operands.
bool isDeterminate(const ir::Instruction& instruction) {
  switch (instruction.opcode) {
    case ir::Opcode::Compute:
      return instruction.op != term::Op::Call && instruction.op != term::Op::FToS &&
             instruction.op != term::Op::FToU && !instruction.type.isFloat();
    case ir::Opcode::Move:
    case ir::Opcode::Index:
    case ir::Opcode::Id:
    case ir::Opcode::Undefine:  // To use it would be a fault.
    case ir::Opcode::Subscripted:
    case ir::Opcode::SameObject:
    case ir::Opcode::SpaceOf: return true;
    default: return false;
  }
}

bool hasInvariantFootprint(const ir::Function& function) {
  const std::vector<bool> decides = explore::traceInfluence(function, decidesFootprint).results;
  for (std::size_t pc = 0; pc < function.code.size(); ++pc)
    if (decides[pc] && !isDeterminate(function.code[pc])) return false;
  return true;
}

}  // namespace

Footprint traceFootprint(const prove::Task& task, bool allGroups) {
  explore::Session session(*task.plan.terms, task.settings, task.budget);
  const prove::Cases cases(task, session);
  plan::Witness witness{.dispatch = cases.at(0).dispatch};
  const std::uint64_t groups =
      explore::Grid(task.plan.launches[0].geometry, witness.dispatch.localSizes[0],
                    witness.dispatch.subGroupSize)
          .groupCount();
  if (!allGroups && groups > 2) witness.groups = {0, groups - 1};
  TouchRecorder recorder;
  const prove::Replay replay = prove::replayWitness(task, session, witness, &recorder);
  return {std::move(recorder).byParameter(),
          witness.groups.empty() && replay.meetsAssumptions && !prove::firstError(replay.faults),
          cases.count() == 1 && !cases.omission() && hasInvariantFootprint(*task.code[0])};
}

}  // namespace clprove::driver
