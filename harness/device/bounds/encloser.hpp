#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "device/bounds/enclosure.hpp"
#include "device/bounds/unordered.hpp"
#include "term/term_map.hpp"

namespace clprove::device {

/// Running error analysis: follows terms on one input and encloses what a device may compute for
/// each, remembering what it has done.
class Encloser {
 public:
  /// Gives the bits of a cell, if they are known.
  using Reader = std::function<std::optional<std::uint64_t>(term::SymbolId, std::uint64_t index)>;

  /// With `fastMath` the compiler may rewrite formulas, so no rounded value has a bound.
  Encloser(const term::Store& store, Reader reader, term::View view, bool fastMath = false);

  Enclosure operator()(term::Term term);

  /// Whether any float so far was other than a single finite number.
  [[nodiscard]] bool hasRounded() const { return hasRounded_; }

 private:
  [[nodiscard]] const Enclosure& known(term::Term term) const { return *values_.get(term); }
  /// An operand that must be enclosed first, or kNone.
  [[nodiscard]] term::Term missingOperand(const term::Node& node) const;
  Enclosure compute(term::Term term);
  Enclosure read(const term::Node& node, std::uint64_t index);
  Enclosure reordered(const term::Node& node);
  /// The operands of the tree of sums, or of products, at `root`.
  Unordered gather(term::Term root, bool product);

  const term::Store& store_;
  Reader reader_;
  term::View view_;
  bool fastMath_;
  bool hasRounded_ = false;
  term::TermMap<std::optional<Enclosure>> values_;
  std::vector<term::Term> pending_;
  std::unordered_map<term::Term, Unordered> sums_;
  std::unordered_map<term::Term, Unordered> products_;
};

}  // namespace clprove::device
