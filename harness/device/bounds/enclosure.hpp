#pragma once

#include <cstdint>
#include <optional>

#include "term/numeric/real_range.hpp"
#include "term/store.hpp"

namespace clprove::device {

using term::Format;
using term::RealRange;

/// Every value that a conforming device may compute for a term on one input. Unless `nonFinite` is
/// set, it holds the term's value over the reals too.
struct Enclosure {
  enum class Kind : std::uint8_t {
    Anything,
    Bits,     ///< Exactly `bits`.
    Between,  ///< A float within `range`; a zero has either sign.
    Nan,      ///< Some NaN.
  };
  Kind kind = Kind::Anything;
  /// It rests on a choice of the schedule or the device, for which one was assumed.
  bool chosen = false;
  /// It rests on an infinity or a NaN that is not a constant, where claims over the reals are void.
  bool nonFinite = false;
  std::uint64_t bits = 0;
  RealRange range;  ///< For a float of kind Bits too. An infinite end is a member.

  static Enclosure of(term::Type type, std::uint64_t bits);
  static Enclosure between(RealRange range) { return {.kind = Kind::Between, .range = range}; }
  static Enclosure nan();
  static Enclosure truth(bool value) { return of(term::kBool, value ? 1 : 0); }

  [[nodiscard]] bool isKnown() const { return kind != Kind::Anything; }
  [[nodiscard]] bool hasBits() const { return kind == Kind::Bits; }
  [[nodiscard]] bool isNan() const { return range.low != range.low; }
};

/// What holds both. The flags are left to the caller, here and in `enclose`.
Enclosure either(term::Type type, const Enclosure& a, const Enclosure& b);

/// The result of a node that is no leaf, Ite or Reordered. `operand` is the type of `a`, and unused
/// operands are zero bits. `view` says what Eq means for floats.
Enclosure enclose(const term::Node& node, term::Type operand, term::View view, const Enclosure& a,
                  const Enclosure& b, const Enclosure& c);

}  // namespace clprove::device
