#include "explore/memory/backing.hpp"

#include <bit>
#include <cstring>
#include "plan/open_sizes.hpp"

namespace clprove::explore {

namespace {

/// Cells of different instances, and of the padding of different objects, get different indices.
constexpr unsigned kInstanceShift = 32;

bool isSingleValued(const term::Symbol& symbol) {
  return symbol.range && symbol.range->low == symbol.range->high;
}

}  // namespace

Backing::Backing(Context& owner, const term::Layout& element, std::uint64_t byteCount,
                 term::SymbolId source, std::span<const std::uint8_t> known)
    : context(owner),
      layout(element),
      size(byteCount),
      symbol(source),
      cellType(element.cell().type),
      cellShift(std::countr_zero(cellType.bytes())),
      bytes_(known) {
  if (!bytes_.empty()) return;
  const term::Symbol& description = context.terms.symbol(symbol);
  isPlainInput_ = description.role == term::Symbol::Role::Input && !isSingleValued(description) &&
                  !context.isReplay();
  for (std::uint32_t at = 0;
       description.role == term::Symbol::Role::Uninitialized && at < layout.size;
       at += cellType.bytes()) {
    hasPadding_ = hasPadding_ || layout.isPadding(at);
  }
}

term::Term Backing::boundedInput(term::Term index) const {
  term::Store& terms = context.terms;
  const auto raw = [&](term::Term at) {
    if (!terms.isConstant(at)) return terms.inputAt(symbol, at);
    if (!context.isReplay()) return terms.input(symbol, terms.immediate(at));
    return terms.constant(cellType,
                          context.witness->inputs.get(terms, symbol, terms.immediate(at)));
  };
  if (fields_) return fields_->cell(index, raw);
  return plan::withinBounds(terms, raw(index), terms.symbol(symbol).scalar.isSigned, *bounds_);
}

Value Backing::specialCell(std::uint64_t instance, std::uint64_t index) const {
  const std::uint64_t offset = index << cellShift;
  if (!bytes_.empty()) {
    Value value;
    if (offset + cellType.bytes() <= bytes_.size()) {
      std::memcpy(&value.bits, &bytes_[offset], cellType.bytes());
    }
    return value;
  }
  const term::Symbol& description = context.terms.symbol(symbol);
  if (description.role == term::Symbol::Role::Input) {
    if (isSingleValued(description)) return {description.range->low};
    if (!bounds_ && !fields_) return {context.witness->inputs.get(context.terms, symbol, index)};
    return context.value(boundedInput(context.number(index)));
  }
  const std::uint64_t name = (instance << kInstanceShift) + index;
  if (hasPadding_ && layout.isPadding(offset % layout.size)) {
    const term::SymbolId padding = context.session.symbol(
        {"padding" + std::to_string(symbol), {cellType}, term::Symbol::Role::Choice, true});
    return {0, context.terms.input(padding, name)};
  }
  return {0, context.terms.input(symbol, name)};
}

term::Term Backing::cellAt(std::uint64_t instance, term::Term index) const {
  term::Store& terms = context.terms;
  const term::Symbol& description = terms.symbol(symbol);
  if (isSingleValued(description)) return terms.constant(cellType, description.range->low);
  index = terms.binary(term::Op::Add, index, context.number(instance << kInstanceShift));
  return bounds_ || fields_ ? boundedInput(index) : terms.inputAt(symbol, index);
}

}  // namespace clprove::explore
