#include "random_terms.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "term/function.hpp"
#include "term/node_table.hpp"

namespace clprove::term::test {
namespace {

constexpr std::size_t kPoolSize = 90;

std::uint64_t edgeBits(Type type, std::uint64_t dice) {
  const std::uint64_t more = dice >> 8;
  const std::uint64_t sign = (dice & 0x80) != 0 ? signBit(type) : 0;
  if (type.isFloat()) {
    switch (dice % 8) {
      case 0: return more * 0x9e3779b97f4a7c15 & type.mask();
      case 1: return sign | (infinityBits(type) - 1 + more % 3);
      case 2: return sign | (more % 2 * smallestNormalBits(type) + more / 2 % 2);
      default: return sign | fromDouble(type, static_cast<double>(more % 9) / 2);
    }
  }
  switch (dice % 8) {
    case 0: return more * 0x9e3779b97f4a7c15 & type.mask();
    case 1: return (signBit(type) - more % 2) & type.mask();
    case 2: return std::uint64_t{1} << more % type.bits();
    case 3: return (-1 - more % 3) & type.mask();
    default: return more % 5 & type.mask();
  }
}

std::uint64_t inRange(const Symbol& symbol, std::uint64_t dice) {
  const Type type = symbol.scalar.type;
  const auto [low, high] = *symbol.range;
  if (dice % 4 < 2) return dice % 4 == 0 ? low : high;
  if (!type.isFloat()) return (low + dice / 4 % (((high - low) & type.mask()) + 1)) & type.mask();
  const double width = toDouble(type, high) - toDouble(type, low);
  return fromDouble(type, toDouble(type, low) + width * static_cast<double>(dice / 4 % 17) / 16);
}

}  // namespace

unsigned seedCount(unsigned usual) {
  const char* effort = std::getenv("CLPROVE_TEST_EFFORT");
  return usual * (effort != nullptr ? std::max(1UL, std::strtoul(effort, nullptr, 10)) : 1);
}

RandomTerms::RandomTerms(unsigned seed, Options options) : random_(seed), options_(options) {
  constexpr std::array kWidths{3U, 4U, 8U, 16U, 32U, 64U};
  const std::size_t narrow = below(kWidths.size() - 1);
  types_ = {kBool, Type::integer(kWidths[narrow]),
            Type::integer(kWidths[narrow + 1 + below(kWidths.size() - narrow - 1)])};
  if (options.floats) types_.insert(types_.end(), {kF32, kF32, below(2) == 0 ? kF16 : kF64});
  for (const Type type : types_) addInputs(type);
  while (pairs.size() < kPoolSize) next();
}

void RandomTerms::addInputs(Type type) {
  const auto add = [&](Term term) { pairs.push_back({term, term}); };
  const std::string name = "v" + std::to_string(pairs.size());
  arrays_.push_back(array(name, type));
  add(store.input(arrays_.back(), 0));
  if (options_.uninitialized) add(scalar(name + "u", type, {}, Symbol::Role::Uninitialized));
  if (type == kBool) return add(store.input(arrays_.back(), 1));
  const auto bound = [&](std::int64_t value) {
    return store.immediate(type.isFloat() ? real(static_cast<double>(value), type)
                                          : integer(value, type));
  };
  const auto low = static_cast<std::int64_t>(below(4)) - 2;
  add(scalar(name + "r", type,
             Symbol::Range{bound(low), bound(low + 1 + static_cast<std::int64_t>(below(2)))}));
}

CellReader RandomTerms::randomInputs(bool finite) {
  return [this, finite, salt = random_()](SymbolId id, std::uint64_t index) {
    const Symbol& symbol = store.symbol(id);
    const std::uint64_t dice = mixHash(mixHash(salt, id), index);
    if (symbol.range) return inRange(symbol, dice);
    const std::uint64_t bits = edgeBits(symbol.scalar.type, dice);
    return finite && symbol.scalar.type.isFloat() && !isFinite(symbol.scalar.type, bits) ? 0 : bits;
  };
}

RandomTerms::Pair RandomTerms::pick(Type type) {
  if (below(type == kBool ? 20 : 4) != 0) {
    for (std::size_t i = below(2) == 0 ? pairs.size() : below(pairs.size()) + 1; i-- > 0;) {
      if (store.type(pairs[i].made) == type && below(3) != 0) return pairs[i];
    }
  }
  std::uint64_t bits = edgeBits(type, random_());
  if (type.isFloat() && options_.tameConstants) {
    constexpr std::array kTame{0.0, 0.0, 1.0, 2.0, -1.0, 0.5, 4.0, HUGE_VAL, -HUGE_VAL};
    bits = fromDouble(type, kTame[below(kTame.size())]);
  }
  const Term constant = store.constant(type, bits);
  return {constant, constant};
}

RandomTerms::Pair RandomTerms::build(Op op, Type type, Pair a, Pair b, Pair c, std::uint8_t aux) {
  pairs.push_back({store.verbatim(op, type, a.verbatim, b.verbatim, c.verbatim, aux),
                   store.make(op, type, a.made, b.made, c.made, aux)});
  return pairs.back();
}

RandomTerms::Pair RandomTerms::comparison(Pair a, Pair b) {
  constexpr std::array kOnFloats{Op::FLt, Op::FLt, Op::FLe, Op::FEq};
  constexpr std::array kOnIntegers{
      Op::Eq,           Op::Eq,  Op::Eq,  Op::Ult,           Op::Ult,
      Op::Slt,          Op::Slt, Op::Slt, Op::SAddOverflows, Op::SSubOverflows,
      Op::SMulOverflows};
  return build(store.type(a.made).isFloat() ? kOnFloats[below(kOnFloats.size())]
                                            : kOnIntegers[below(kOnIntegers.size())],
               kBool, a, b);
}

RandomTerms::Pair RandomTerms::arithmetic(Pair a) {
  using enum Op;
  const Type type = store.type(a.made);
  const auto among = [&](Op first, Op last) {
    const auto base = static_cast<unsigned>(first);
    return static_cast<Op>(base + below(static_cast<unsigned>(last) - base + 1));
  };
  Op op = among(Add, TrailingZeros);
  if (type.isFloat()) {
    if (below(12) == 0) {
      const auto function =
          static_cast<std::uint8_t>(below(2) == 0 ? Function::Exp : Function::Log);
      return build(Call, type, a, {}, {}, function);
    }
    op = below(2) == 0 ? among(FAdd, FMul) : among(FAdd, FRound);
  } else if (below(8) != 0 && type == kBool) {
    op = below(2) == 0 ? And : among(And, Not);
  } else if (below(3) != 0) {
    op = below(2) == 0 ? among(Add, Mul) : among(And, SMax);
  }
  Pair b = info(op).arity > 1 ? pick(type) : Pair{};
  if (b.made != kNone && below(4) == 0) std::swap(a, b);
  return build(op, type, a, b, info(op).arity > 2 ? pick(type) : Pair{},
               op == FRound ? below(5) : 0);
}

RandomTerms::Pair RandomTerms::conversion(Pair a) {
  const Type from = store.type(a.made);
  const Type to = types_[below(types_.size())];
  const bool heads = below(2) == 0;
  if (from.isFloat() != to.isFloat() && from.bits() == to.bits() && heads) {
    return build(Op::Bitcast, to, a, {});
  }
  if (from.isFloat()) {
    if (to == kBool) return build(Op::FIsNan, to, a, {});
    if (to.isFloat()) return build(Op::FToF, to, a, {}, {}, below(5));
    return build(static_cast<Op>(static_cast<unsigned>(Op::FToS) + below(4)), to, a, {});
  }
  if (to.isFloat()) return build(heads ? Op::SToF : Op::UToF, to, a, {}, {}, below(5));
  if (to.bits() > from.bits()) return build(heads ? Op::SExt : Op::ZExt, to, a, {});
  if (to != from) {
    return build(Op::Extract, to, a, {}, {}, heads ? 0 : below(from.bits() - to.bits() + 1));
  }
  if (from == kBool) return a;
  const auto seam = static_cast<std::uint8_t>(1 + below(from.bits() - 1));
  const Pair high =
      build(Op::Extract, Type::integer(from.bits() - seam), heads ? a : pick(from), {}, {}, seam);
  return build(Op::Concat, from, high, build(Op::Extract, Type::integer(seam), a, {}));
}

RandomTerms::Pair RandomTerms::next() {
  const Type type = types_[below(types_.size())];
  const Pair a = pick(type);
  const Pair b = pick(type);
  const auto choose = [&](Pair condition, Pair x, Pair y) {
    if (below(4) == 0) condition = build(Op::And, kBool, pick(kBool), condition);
    return below(3) == 0 ? build(Op::Ite, type, condition, y, x)
                         : build(Op::Ite, type, condition, x, y);
  };
  switch (below(12)) {
    case 0:
    case 1: return comparison(a, b);
    case 2: return choose(pick(kBool), a, b);
    case 3: return choose(comparison(a, b), a, b);
    case 4: return choose(pick(kBool), arithmetic(below(3) == 0 ? arithmetic(a) : a), a);
    case 5:
    case 6: return conversion(a);
    case 7:
      if (type == kI64) {
        const SymbolId symbol = arrays_[below(arrays_.size())];
        pairs.push_back({store.inputAt(symbol, a.verbatim), store.inputAt(symbol, a.made)});
        return pairs.back();
      }
      [[fallthrough]];
    default: return arithmetic(a);
  }
}

}  // namespace clprove::term::test
