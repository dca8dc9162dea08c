#include "prove/refute/explain/cells.hpp"

#include <algorithm>

#include "term/assignment.hpp"

namespace clprove::prove {

std::string cellName(const plan::Plan& plan, term::SymbolId symbol, std::uint64_t index) {
  const term::Symbol& named = plan.terms->symbol(symbol);
  for (const plan::Buffer& buffer : plan.buffers) {
    if (buffer.contents != symbol || !buffer.fixed.empty()) continue;
    const std::uint64_t offset = index * named.scalar.type.bytes();
    return buffer.name + buffer.element.describe(static_cast<std::int64_t>(offset));
  }
  return named.isArray ? named.name + "[" + std::to_string(index) + "]" : named.name;
}

std::optional<std::string> productName(const plan::Plan& plan, std::vector<term::Term> factors) {
  using term::Op;
  constexpr std::size_t kMostFactors = 4;
  const term::Store& store = *plan.terms;
  std::vector<term::Assignment::Cell> cells;
  while (!factors.empty()) {
    if (cells.size() + factors.size() > kMostFactors) return std::nullopt;
    const term::Term factor = factors.back();
    const term::Node& node = store.node(factor);
    factors.pop_back();
    switch (node.op) {
      case Op::Input:
        if (store.symbol(node.c).role != term::Symbol::Role::Input) return std::nullopt;
        cells.emplace_back(node.c, store.immediate(factor));
        break;
      case Op::Mul:
      case Op::FMul: factors.insert(factors.end(), {node.a, node.b}); break;
      case Op::ZExt:
      case Op::SExt:
      case Op::FToF:
      case Op::SToF:
      case Op::UToF: factors.push_back(node.a); break;
      default: return std::nullopt;
    }
  }
  std::sort(cells.begin(), cells.end());
  std::string name;
  for (const auto& [symbol, index] : cells)
    name += (name.empty() ? "" : " * ") + cellName(plan, symbol, index);
  return name;
}

}  // namespace clprove::prove
