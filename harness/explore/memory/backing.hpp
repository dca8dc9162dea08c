#pragma once

#include <cstdint>
#include <span>

#include "explore/context.hpp"
#include "plan/field_bounds.hpp"
#include "term/layout.hpp"

namespace clprove::explore {

/// What an object holds before it is written: known bytes, or the cells of a symbol.
struct Backing {
  /// No object has more bytes than this.
  static constexpr std::uint64_t kLargest = std::uint64_t{1} << 40;

  Backing(Context& owner, const term::Layout& element, std::uint64_t byteCount,
          term::SymbolId source, std::span<const std::uint8_t> known = {});

  /// See plan::Buffer::bounds.
  void bound(const std::array<term::Term, 2>& ends) {
    bounds_ = ends;
    isPlainInput_ = false;
  }

  void bound(const plan::BoundedFields& fields) {
    fields_.emplace(fields);
    isPlainInput_ = false;
  }

  /// Cell `index` of `layout.cell()`. Each `instance` of an uninitialised object has its own.
  [[nodiscard, gnu::always_inline]] Value cell(std::uint64_t instance, std::uint64_t index) const {
    if (!isPlainInput_) return specialCell(instance, index);
    if (context.relevance.skips(symbol, index)) return context.relevance.placeholder();
    return {0, context.terms.input(symbol, index)};
  }
  /// Whether one term can stand for the cell at a symbolic index.
  [[nodiscard]] bool isIndexable() const { return bytes_.empty() && !hasPadding_; }
  [[nodiscard]] term::Term cellAt(std::uint64_t instance, term::Term index) const;

  Context& context;
  const term::Layout& layout;
  std::uint64_t size;  ///< In bytes: at least the true size.
  term::SymbolId symbol;
  term::Type cellType;
  unsigned cellShift;

 private:
  [[nodiscard]] Value specialCell(std::uint64_t instance, std::uint64_t index) const;
  [[nodiscard]] term::Term boundedInput(term::Term index) const;

  std::span<const std::uint8_t> bytes_;
  std::optional<std::array<term::Term, 2>> bounds_;
  std::optional<plan::BoundedFields> fields_;
  bool isPlainInput_ = false;
  bool hasPadding_ = false;  ///< Uninitialised, but for padding, which may be copied anywhere.
};

}  // namespace clprove::explore
