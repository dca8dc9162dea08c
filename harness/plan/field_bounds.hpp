#pragma once

#include <functional>
#include <vector>

#include "plan/plan.hpp"
#include "term/evaluate.hpp"
#include "term/intervals.hpp"

namespace clprove::plan {

/// The contents of a buffer some of whose fields are bounded. A field of the buffer's symbol that
/// lies outside its bounds stands for the nearer one, so no question needs a premise for each
/// element.
class BoundedFields {
 public:
  using Reader = std::function<term::Term(term::Term)>;

  /// `resolve` puts the terms of the bounds into the form that a run has for them.
  BoundedFields(term::Store& terms, term::Intervals& intervals, const Buffer& buffer,
                const Reader& resolve);

  /// The cell at a 64-bit index. `raw` gives the symbol's cell at an index.
  [[nodiscard]] term::Term cell(term::Term index, const Reader& raw) const;
  /// `value`, which lies at this byte of the contents, in a form that shows the bounds if it is a
  /// bounded field.
  [[nodiscard]] term::Term field(term::Term address, term::Term value) const;

 private:
  [[nodiscard]] term::Term number(std::uint64_t bits) const;
  [[nodiscard]] term::Term withoutMultiples(term::Term sum, std::uint64_t modulus) const;
  [[nodiscard]] term::Term remainder(term::Term position, std::uint64_t modulus) const;
  [[nodiscard]] term::Term isIn(const FieldBound& bound, term::Term place, unsigned unit,
                                unsigned piece) const;
  [[nodiscard]] term::Term clamp(const FieldBound& bound, term::Term value) const;

  term::Store& terms_;
  term::Intervals& intervals_;
  std::uint32_t elementSize_;
  term::Type cellType_;
  std::vector<FieldBound> bounds_;
};

/// The bits that a cell of the buffer has on these inputs.
std::uint64_t boundedCell(const Plan& plan, const Buffer& buffer, const term::CellReader& inputs,
                          std::uint64_t index);
/// Likewise, for a cell of any symbol.
std::uint64_t boundedCell(const Plan& plan, const term::Assignment& inputs,
                          term::Assignment::Cell cell);

}  // namespace clprove::plan
