#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "term/store.hpp"
#include "term/term_map.hpp"

namespace clprove::term {

/// FMin or FMax, if the choice between floats is one in the absence of NaN.
std::optional<Op> selectedExtremum(const Store& store, Term condition, Term yes, Term no);

/// Which kinds of value a float can have in the real view, where only constants bring in others
/// than numbers.
class Finiteness {
 public:
  enum Kinds : std::uint8_t { kNumber = 1, kPlus = 2, kMinus = 4, kNan = 8, kAny = 15 };

  explicit Finiteness(const Store& store) : store_(store) {}

  /// A union of Kinds. An integer is a number.
  std::uint8_t of(Term term) { return isPlain(term) ? std::uint8_t{kNumber} : analyse(term); }
  bool isFinite(Term term) { return of(term) == kNumber; }
  bool mayBeNan(Term term) { return (of(term) & kNan) != 0; }
  /// Whether comparisons of such terms are a total order.
  bool isOrdered(Term term) { return !mayBeNan(term); }

 private:
  [[nodiscard]] bool isPlain(Term term) const {
    return !store_.has(term, kHasNonFinite) || !store_.type(term).isFloat();
  }
  [[nodiscard]] std::uint8_t known(Term term) const {
    return isPlain(term) ? std::uint8_t{kNumber} : kinds_.get(term);
  }
  [[nodiscard]] bool passesStart(const Node& choice) const;
  [[nodiscard]] std::uint8_t compute(Term term) const;
  std::uint8_t analyse(Term term);

  const Store& store_;
  TermMap<std::uint8_t> kinds_;
  std::vector<Term> stack_;
};

}  // namespace clprove::term
