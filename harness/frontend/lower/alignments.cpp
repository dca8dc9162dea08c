#include "frontend/lower/alignments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "ir/passes/effects.hpp"

namespace clprove::frontend {

void Alignments::raise(ir::Object& object, std::size_t number) {
  const auto raised = static_cast<std::uint32_t>(std::gcd<std::uint64_t>(object.size, kWidest));
  if (raised > object.alignment) declared_[number] = std::exchange(object.alignment, raised);
}

void Alignments::noteReliance(ir::Function& function) const {
  std::map<std::size_t, std::uint32_t> needed;
  std::uint32_t neededOfAny = 1;
  std::vector<bool> isNamed(function.objects.size());
  for (const ir::Instruction& in : function.code) {
    const std::uint32_t wanted = in.opcode == ir::Opcode::AddressOf ? kWidest : in.alignment;
    for (const std::size_t position : ir::objectOperands(in)) {
      const auto object = function.registers[in.operands[position]].constant;
      std::uint32_t& most = object ? needed[*object] : neededOfAny;
      most = std::max(most, wanted);
    }
    for (const ir::Reg source : ir::copiedOperands(in)) {
      const auto object = function.registers[source].constant;
      if (object && *object < isNamed.size()) isNamed[*object] = true;
    }
  }
  for (const auto& [number, alignment] : declared_) {
    if (std::max(needed[number], isNamed[number] ? neededOfAny : 1) <= alignment) continue;
    const ir::Object& object = function.objects[number];
    const std::string text =
        fmt::format("the compiler aligns {} to {} bytes, which only __align__({}) would ensure",
                    object.variable.name, object.alignment, object.alignment);
    if (std::ranges::count(function.assumptions, text) == 0) function.assumptions.push_back(text);
  }
}

}  // namespace clprove::frontend
