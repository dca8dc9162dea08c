#include "frontend/lower/lifetimes.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "ir/live_sets.hpp"
#include "ir/passes/effects.hpp"

namespace clprove::frontend {

namespace {

using ir::Opcode;
using ir::Reg;
using term::Op;
using Edges = std::multimap<Reg, Reg>;

bool endsScope(const ir::Instruction& instruction) {
  return instruction.opcode == Opcode::Reset && instruction.aux == kEndOfScope;
}

std::set<Reg> reach(const Edges& edges, std::set<Reg> found) {
  for (std::vector pending(found.begin(), found.end()); !pending.empty();) {
    const auto [first, last] = edges.equal_range(pending.back());
    pending.pop_back();
    for (auto edge = first; edge != last; ++edge) {
      if (found.insert(edge->second).second) pending.push_back(edge->second);
    }
  }
  return found;
}

/// A private object whose scope ends somewhere.
struct Mortal {
  std::set<Reg> holders;  ///< The registers that may name it, anywhere in the function.
  /// If its address may be in memory: a flag that is set from the end of a life to the next start.
  Reg hasEnded = ir::kNoReg;
};

class Expiry {
 public:
  Expiry(ir::Graph& graph, const std::set<Reg>& loaded) : graph_(graph), loaded_(loaded) {}

  void run() {
    findMortals();
    std::vector<bool> isHolder(graph_.function.registers.size());
    for (const auto& entry : mortals_) {
      for (const Reg holder : entry.second.holders) isHolder[holder] = true;
    }
    const std::vector<std::vector<Reg>> liveOnEntry = ir::liveOnEntry(graph_, isHolder);
    for (ir::Block& block : graph_.blocks) {
      std::set<Reg> live;
      for (const ir::BlockId next : ir::successors(block.terminator())) {
        live.insert(liveOnEntry[next].begin(), liveOnEntry[next].end());
      }
      rewrite(block, isHolder, std::move(live));
    }
    site_ = 0;
    for (const auto& entry : mortals_) setFlag(entry.second, false);
    std::vector<ir::Instruction>& first = graph_.blocks[0].code;
    first.insert(first.begin(), added_.begin(), added_.end());
  }

 private:
  void findMortals() {
    Edges sources;
    std::set<Reg> used;
    std::set<Reg> stored;
    for (const ir::Block& block : graph_.blocks) {
      for (const ir::Instruction& in : block.code) {
        if (endsScope(in)) mortals_.try_emplace(in.immediate);
        if (in.opcode == Opcode::AddressOf) stored.insert(in.operands[0]);
        for (const std::size_t at : ir::objectOperands(in)) used.insert(in.operands[at]);
        if (in.type != term::kI32) continue;
        for (const Reg source : ir::copiedOperands(in)) sources.emplace(in.result, source);
      }
    }
    // A constant serves as a number too, so only the copies that end as objects count.
    const std::set<Reg> objects = reach(sources, std::move(used));
    Edges copies;
    for (const auto& [to, from] : sources) {
      if (objects.contains(to)) copies.emplace(from, to);
    }
    const std::set<Reg> inMemory = reach(sources, std::move(stored));
    const std::set<Reg> fromMemory = reach(copies, loaded_);
    for (auto& [object, mortal] : mortals_) {
      const Reg name = graph_.constant(term::kI32, object);
      mortal.holders = reach(copies, {name});
      mortal.holders.erase(name);
      if (!inMemory.contains(name)) continue;
      mortal.holders.insert(fromMemory.begin(), fromMemory.end());
      mortal.hasEnded = graph_.newRegister(term::kBool);
    }
  }

  /// Works backward, from the holders that are `live` after the block.
  void rewrite(ir::Block& block, const std::vector<bool>& isHolder, std::set<Reg> live) {
    std::vector<ir::Instruction> code;
    for (auto in = block.code.rbegin(); in != block.code.rend(); ++in) {
      addAfter(*in, live);
      std::move(added_.rbegin(), added_.rend(), std::back_inserter(code));
      added_.clear();
      live.erase(in->result);
      for (const Reg operand : in->operands) {
        if (isHolder[operand]) live.insert(operand);
      }
      if (!endsScope(*in)) code.push_back(std::move(*in));
    }
    std::reverse(code.begin(), code.end());
    block.code = std::move(code);
  }

  void addAfter(const ir::Instruction& in, const std::set<Reg>& live) {
    site_ = in.site;
    if (in.opcode == Opcode::ObjectOf && loaded_.contains(in.result)) {
      for (const auto& [object, mortal] : mortals_) {
        if (mortal.hasEnded != ir::kNoReg) expire(in.result, object, mortal.hasEnded);
      }
    }
    if (in.opcode != Opcode::Reset || !mortals_.contains(in.immediate)) return;
    const Mortal& mortal = mortals_.at(in.immediate);
    setFlag(mortal, endsScope(in));
    if (!endsScope(in)) return;
    for (const Reg holder : live) {
      if (mortal.holders.contains(holder))
        expire(holder, in.immediate, graph_.constant(term::kBool, 1));
    }
  }

  void setFlag(const Mortal& mortal, bool hasEnded) {
    if (mortal.hasEnded == ir::kNoReg) return;
    added_.push_back(
        graph_.move(mortal.hasEnded, graph_.constant(term::kBool, hasEnded ? 1 : 0), site_));
  }

  /// Makes the holder uninitialised where it names the object and the condition holds.
  void expire(Reg holder, std::uint64_t object, Reg condition) {
    const auto compute = [&](Op op, Reg result, std::vector<Reg> operands) {
      added_.push_back({.opcode = Opcode::Compute,
                        .result = result,
                        .operands = std::move(operands),
                        .type = graph_.typeOf(result),
                        .site = site_,
                        .op = op});
      return result;
    };
    const Reg nothing = graph_.newRegister(term::kI32);
    added_.push_back({.opcode = Opcode::Undefine,
                      .result = nothing,
                      .type = term::kI32,
                      .site = site_,
                      .immediate = danglingPointerTo(object)});
    const Reg name = graph_.constant(term::kI32, object);
    const Reg namesIt = compute(Op::Eq, graph_.newRegister(term::kBool), {holder, name});
    const Reg dangles = compute(Op::And, graph_.newRegister(term::kBool), {namesIt, condition});
    compute(Op::Ite, holder, {dangles, nothing, holder});
  }

  std::uint32_t danglingPointerTo(std::uint64_t object) {
    std::vector<ir::Variable>& variables = graph_.function.variables;
    const auto [entry, isNew] = variables_.try_emplace(object, variables.size());
    if (isNew) {
      const ir::Variable& target = graph_.function.objects[object].variable;
      variables.push_back({"a pointer that has outlived " + target.name, target.declared});
    }
    return entry->second;
  }

  ir::Graph& graph_;
  const std::set<Reg>& loaded_;
  std::map<std::uint64_t, Mortal> mortals_;
  std::map<std::uint64_t, std::uint32_t> variables_;
  std::vector<ir::Instruction> added_;
  std::uint32_t site_ = 0;
};

}  // namespace

void expirePointers(ir::Graph& graph, const std::set<Reg>& loaded) { Expiry(graph, loaded).run(); }

}  // namespace clprove::frontend
