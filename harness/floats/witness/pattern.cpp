#include "floats/witness/pattern.hpp"

#include <algorithm>
#include <cmath>

#include "solver/core/logic.hpp"
#include "term/assignment.hpp"
#include "term/float_bits.hpp"
#include "term/node_table.hpp"
#include "term/numeric/real_range.hpp"

namespace clprove::floats {

namespace {

constexpr double kModest = 100;
/// Salts for what a symbol's cells share; a cell's own is its index.
constexpr std::uint64_t kStyleSalt = ~std::uint64_t{0};
constexpr std::uint64_t kLevelSalt = kStyleSalt - 1;
constexpr std::uint64_t kDetailSalt = kStyleSalt - 2;

double fraction(std::uint64_t noise) { return static_cast<double>(noise >> 11) * 0x1p-53; }

}  // namespace

std::uint64_t Pattern::noise(term::SymbolId id, std::uint64_t salt) const {
  return term::mixHash(term::mixHash(seed_, std::uint64_t{id} << 32 | round_), salt);
}

std::uint64_t Pattern::drawFloat(term::SymbolId id, std::uint64_t index) const {
  const term::Symbol& symbol = store_.symbol(id);
  const Type type = symbol.scalar.type;
  const term::Format format(type);
  term::RealRange range =
      term::RealRange::around(reach_ == Reach::Finite ? format.largest : kModest);
  if (symbol.range)
    range = meet({toDouble(type, symbol.range->low), toDouble(type, symbol.range->high)},
                 term::RealRange::around(format.largest));
  if (range.isEmpty()) return symbol.range->low;
  if (reach_ == Reach::Anything && !symbol.range && noise(id, kDetailSalt) % 4 != 0) {
    constexpr std::array<double, 3> kSpecials{NAN, HUGE_VAL, -HUGE_VAL};
    if (round_ < kSpecials.size() || noise(id, index) % 4 == 0)
      return fromDouble(type, kSpecials[round_ % kSpecials.size()]);
  }
  const auto uniform = [&](std::uint64_t bits) {
    return std::lerp(range.low, range.high, fraction(bits));
  };
  // Unless a range says so, nothing is tiny but zero.
  const double least =
      std::max(range.least(),
               symbol.range || reach_ == Reach::Finite ? 4 * format.smallestNormal : 1 / kModest);
  const auto ofAnySize = [&](std::uint64_t bits) {
    const double size = std::exp2(
        std::lerp(std::log2(least), std::log2(std::max(least, range.magnitude())), fraction(bits)));
    return range.high <= 0 || (range.low < 0 && bits % 2 == 0) ? -size : size;
  };
  const std::uint64_t own = noise(id, index);
  const std::uint64_t shared = noise(id, kLevelSalt);
  double value = 0;
  switch (round_ < kStyles ? round_ : noise(id, kStyleSalt) % kStyles) {
    case 0: value = range.high; break;
    case 1: value = range.low; break;
    case 2: value = 0; break;
    case 3: value = 1; break;
    case 4: value = reach_ == Reach::Modest && !symbol.range ? -1 : -0.0; break;
    case 5: value = uniform(shared); break;
    case 6: value = ofAnySize(shared); break;
    case 7: value = static_cast<double>(own % 4) - 1; break;
    case 8: value = own % 2 == 0 ? range.low : range.high; break;
    case 9: value = (index % 16 == shared % 4) == (shared % 8 < 4) ? range.high : range.low; break;
    case kScattered: value = uniform(own); break;
    case 11: value = ofAnySize(own); break;
    default:
      value = uniform(shared) *
              (1 + format.epsilon * static_cast<double>(own % (2U << noise(id, kDetailSalt) % 10)));
  }
  return fromDouble(type, std::clamp(value, range.low, range.high));
}

std::uint64_t Pattern::drawInteger(term::SymbolId id, std::uint64_t index) const {
  const term::Symbol& symbol = store_.symbol(id);
  const Type type = symbol.scalar.type;
  const std::uint64_t nearZero = term::Assignment{}.get(store_, id, 0);
  const std::uint64_t own = noise(id, index);
  const bool isModest = reach_ == Reach::Modest && !symbol.range;
  std::uint64_t bits = nearZero;
  switch (round_ < 2 ? round_ : noise(id, kStyleSalt) % 6) {
    case 0: break;
    case 1: bits = symbol.range ? symbol.range->high : 1; break;
    case 2: bits = nearZero + own % 2; break;
    case 3: bits = nearZero + own % 100; break;
    case 4: bits = isModest ? own % 4 : (std::uint64_t{1} << own % type.bits()) + 1; break;
    default: {
      const std::uint64_t span =
          symbol.range ? (symbol.range->high - symbol.range->low + 1) & type.mask() : 0;
      bits = isModest ? own % 16 : span == 0 ? own : symbol.range->low + own % span;
    }
  }
  return solver::isInRange(symbol, bits & type.mask()) ? bits & type.mask() : nearZero;
}

std::uint64_t Pattern::operator()(term::SymbolId id, std::uint64_t index) const {
  const term::Symbol& symbol = store_.symbol(id);
  if (symbol.role != term::Symbol::Role::Input) return term::Assignment{}.get(store_, id, index);
  return symbol.scalar.type.isFloat() ? drawFloat(id, index) : drawInteger(id, index);
}

}  // namespace clprove::floats
