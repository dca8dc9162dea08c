#include "prove/refute/explain/cells.hpp"

#include <algorithm>

#include "plan/field_bounds.hpp"
#include "plan/open_sizes.hpp"
#include "term/evaluate.hpp"

namespace clprove::prove {

namespace {

/// The field that a cell is a part of, or none for padding. Nothing if the cell is a whole field.
std::optional<std::vector<plan::NamedValue>> fieldsAround(const plan::Plan& plan,
                                                          const term::Assignment& inputs,
                                                          const term::Assignment::Cell& cell) {
  const auto buffer = std::ranges::find(plan.buffers, cell.first, &plan::Buffer::contents);
  if (buffer == plan.buffers.end() || buffer->element.fields.empty()) return std::nullopt;
  const term::Layout& layout = buffer->element;
  const unsigned width = layout.cell().type.bytes();
  const std::uint64_t within = cell.second * width % layout.size;
  for (const term::Field& field : layout.fields) {
    if (within < field.offset || within >= field.offset + field.scalar.type.bytes()) continue;
    if (field.scalar == layout.cell()) return std::nullopt;
    const std::uint64_t first = cell.second - (within - field.offset) / width;
    std::uint64_t bits = 0;
    for (unsigned part = 0; part * width < field.scalar.type.bytes(); ++part)
      bits |= plan::boundedCell(plan, inputs, {cell.first, first + part}) << (8 * width * part);
    return std::vector<plan::NamedValue>{
        {cellName(plan, cell.first, first), term::formatValue(field.scalar, bits)}};
  }
  return std::vector<plan::NamedValue>();
}

}  // namespace

std::string cellName(const plan::Plan& plan, term::SymbolId symbol, std::uint64_t index) {
  const term::Symbol& named = plan.terms->symbol(symbol);
  for (const plan::Buffer& buffer : plan.buffers) {
    if (buffer.contents != symbol || !buffer.fixed.empty()) continue;
    const std::uint64_t offset = index * named.scalar.type.bytes();
    return buffer.name + buffer.element.describe(static_cast<std::int64_t>(offset));
  }
  return named.isArray ? named.name + "[" + std::to_string(index) + "]" : named.name;
}

std::vector<plan::NamedValue> describeInputs(const plan::Plan& plan,
                                             const term::Assignment& inputs) {
  const auto show = [&](term::SymbolId id, std::uint64_t bits) {
    const term::Scalar scalar = plan.terms->symbol(id).scalar;
    const auto buffer = std::ranges::find(plan.buffers, id, &plan::Buffer::contents);
    if (buffer != plan.buffers.end() && buffer->bounds)
      bits = term::Evaluator(*plan.terms, inputs)(plan::withinBounds(
          *plan.terms, plan.terms->constant(scalar.type, bits), scalar.isSigned, *buffer->bounds));
    return term::formatValue(scalar, bits);
  };
  std::vector<plan::NamedValue> values;
  for (const bool arrays : {false, true}) {
    for (const auto& [cell, bits] : inputs.cells) {
      const term::Symbol& symbol = plan.terms->symbol(cell.first);
      if (symbol.isArray != arrays) continue;
      const std::vector<plan::NamedValue> shown =
          fieldsAround(plan, inputs, cell)
              .value_or(std::vector<plan::NamedValue>{
                  {cellName(plan, cell.first, cell.second),
                   show(cell.first, plan::boundedCell(plan, inputs, cell))}});
      for (const plan::NamedValue& value : shown) {
        if (values.empty() || values.back().name != value.name) values.push_back(value);
      }
    }
  }
  for (const auto& [id, bits] : inputs.rest) {
    const term::Symbol& symbol = plan.terms->symbol(id);
    if (!symbol.isArray && inputs.cells.contains({id, 0})) continue;
    values.push_back({symbol.isArray ? "the rest of " + symbol.name : symbol.name, show(id, bits)});
  }
  return values;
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
