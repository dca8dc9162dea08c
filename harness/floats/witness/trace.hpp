#pragma once

#include <span>
#include <vector>

#include "floats/shapes.hpp"
#include "term/evaluate.hpp"
#include "term/term_map.hpp"
#include "term/tolerance.hpp"

namespace clprove::floats {

/// Where a device's value parted from the exact one.
struct Origin {
  enum class Event : std::uint8_t { Rounding, Underflow, Overflow, Domain };
  Term term = kNone;  ///< kNone if they did not part at an operation.
  Event event = Event::Rounding;
};

/// Runs terms on one input twice: as a nominal device does, and in more precision and range than
/// any device has. That stands for the exact value in a search, and proves nothing.
class Trace {
 public:
  Trace(const Store& store, std::span<const Term> roots);

  [[nodiscard]] std::size_t size() const { return steps_.size(); }
  void run(const term::CellReader& read);

  /// An integer or a condition is given as its bits.
  [[nodiscard]] long double onDevice(Term term) const { return deviceValue(at(term)); }
  [[nodiscard]] long double wide(Term term) const { return at(term).wide; }
  /// The greatest size of a float on the way that is a number.
  [[nodiscard]] long double scale() const;

  /// The operation that most of the term's error comes from.
  [[nodiscard]] Origin blame(Term term) const;
  /// The one that made its infinity or NaN from numbers, if one did.
  [[nodiscard]] Origin originOfSpecial(Term term) const;

 private:
  struct Step {
    Term term = kNone;
    std::array<std::uint32_t, 3> sources{};
    std::uint64_t bits = 0;
    long double wide = 0;
  };

  [[nodiscard]] const Step& at(Term term) const { return steps_[places_.get(term)]; }
  [[nodiscard]] long double deviceValue(const Step& step) const;
  [[nodiscard]] long double widely(const Step& step, std::array<long double, 3> x) const;
  [[nodiscard]] Origin eventAt(const Step& step) const;

  const Store& store_;
  std::vector<Step> steps_;
  term::TermMap<std::uint32_t> places_;
};

/// Whether a device's value misses the exact one by more than the tolerance.
bool exceeds(long double device, long double exact, term::Tolerance tolerance);
/// Whether overflow, underflow or a domain error has made a number of the type into something else.
/// For a term that is no float, whether overflow or a domain error has changed it.
bool isSpoiled(const Store& store, const Trace& trace, Term term, long double exact);

}  // namespace clprove::floats
