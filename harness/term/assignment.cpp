#include "term/assignment.hpp"

#include "term/float_bits.hpp"

namespace clprove::term {
namespace {

std::uint64_t nearestToZero(const Symbol& symbol) {
  if (!symbol.range) return 0;
  const Type type = symbol.scalar.type;
  const std::uint64_t low = symbol.range->low & type.mask();
  const std::uint64_t high = symbol.range->high & type.mask();
  if (!type.isFloat() && !symbol.scalar.isSigned) return low;
  // In two's complement and in IEEE alike, the top bit is the sign.
  if ((low & signBit(type)) == 0) return low;
  return (high & signBit(type)) != 0 ? high : 0;
}

}  // namespace

std::uint64_t Assignment::get(const Store& store, SymbolId symbol, std::uint64_t index) const {
  if (const auto cell = cells.find({symbol, index}); cell != cells.end()) return cell->second;
  if (const auto fill = rest.find(symbol); fill != rest.end()) return fill->second;
  return nearestToZero(store.symbol(symbol));
}

}  // namespace clprove::term
