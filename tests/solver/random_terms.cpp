#include "random_terms.hpp"

#include <map>

#include "solver/core/logic.hpp"

namespace clprove::solver {

std::uint64_t randomBits(Random& random, Type type) {
  const std::uint64_t top = term::signBit(type);
  const auto small = static_cast<std::int64_t>(random() % 19) - 9;
  if (random() % 4 == 0) return random() & type.mask();
  if (!type.isFloat())
    return pick<std::uint64_t>(random,
                               {0, 1, ~0ULL, top, top - 1, top + 1, type.bits(),
                                static_cast<std::uint64_t>(small), random() >> random() % 64}) &
           type.mask();
  const std::uint64_t infinity = term::infinityBits(type);
  const std::uint64_t normal = term::smallestNormalBits(type);
  const std::uint64_t power = term::fromDouble(
      type, pick<double>(random, {0.5, 1, 128, 256, 0x1p31, 0x1p32, 0x1p63, 0x1p64}));
  return pick<std::uint64_t>(
             random, {0, 1, normal - 1, normal, infinity - 1, infinity, infinity + 1, power,
                      power - 1, power + 1, term::fromDouble(type, static_cast<double>(small) / 2),
                      term::fromDouble(type, static_cast<double>(random() % 4000) / 7)}) ^
         (random() & top);
}

std::vector<Signature> integerSignatures(Type type) {
  using enum Op;
  std::vector<Signature> all;
  for (const Op op : {Add, Sub, Mul, UDiv, SDiv, URem, SRem, And, Or, Xor, Shl, LShr, AShr, UMin,
                      UMax, SMin, SMax, UMulHigh, SMulHigh})
    all.push_back({op, type, {type, type}});
  for (const Op op : {Not, PopCount, LeadingZeros, TrailingZeros})
    all.push_back({op, type, {type}});
  for (const Op op : {Eq, Ult, Slt, SAddOverflows, SSubOverflows, SMulOverflows})
    all.push_back({op, kBool, {type, type}});
  all.push_back({Ite, type, {kBool, type, type}});
  if (type.bits() <= 32) {
    for (const Op op : {ZExt, SExt}) all.push_back({op, type == kI32 ? kI64 : kI32, {type}});
    all.push_back({Concat, Type::integer(2 * type.bits()), {type, type}});
  }
  if (type.bits() > 8)
    for (const std::uint8_t from : {0, 5}) all.push_back({Extract, kI8, {type}, from});
  return all;
}

std::vector<Signature> floatSignatures(Type type) {
  using enum Op;
  std::vector<Signature> all;
  for (const Op op : {FAdd, FSub, FMul, FDiv, FMin, FMax}) all.push_back({op, type, {type, type}});
  for (const Op op : {FSqrt, FNeg, FAbs}) all.push_back({op, type, {type}});
  for (const Op op : {Fma, FMulAdd}) all.push_back({op, type, {type, type, type}});
  for (const Op op : {Eq, FEq, FLt, FLe}) all.push_back({op, kBool, {type, type}});
  all.push_back({FIsNan, kBool, {type}});
  all.push_back({Ite, type, {kBool, type, type}});
  all.push_back({Bitcast, Type::integer(type.bits()), {type}});
  all.push_back({Bitcast, type, {Type::integer(type.bits())}});
  for (std::uint8_t rounding = 0; rounding < 5; ++rounding)
    all.push_back({FRound, type, {type}, rounding});
  for (std::uint8_t rounding = 0; rounding < 4; ++rounding) {
    all.push_back({FToF, type == kF32 ? kF16 : kF32, {type}, rounding});
    for (const Op op : {SToF, UToF})
      all.push_back({op, type, {std::array{kI32, kI8, kI64, kI32}[rounding]}, rounding});
  }
  for (const Op op : {FToS, FToU, FToSSat, FToUSat})
    for (const Type to : {kI8, kI32, kI64}) all.push_back({op, to, {type}});
  return all;
}

Term randomCondition(Random& random, Bench& bench, const std::vector<Signature>& signatures,
                     unsigned steps) {
  term::Store& store = bench.store;
  std::map<std::uint8_t, Terms> pools;
  const auto operand = [&](Type type) {
    Terms& pool = pools[type.code()];
    if (random() % 6 == 0) return store.constant(type, randomBits(random, type));
    if (pool.empty() || random() % 8 == 0) {
      const std::uint64_t low = (random() % 9 - 4) & type.mask();
      const bool isRanged = !type.isFloat() && type != kBool && random() % 2 == 0;
      const term::SymbolId symbol =
          isRanged ? bench.array(type, {{low, (low + random() % 12) & type.mask()}})
                   : bench.array(type);
      pool.push_back(store.input(symbol, 0));
      const Terms& indices = pools[kI32.code()];
      if (!indices.empty() && random() % 3 == 0)
        pool.push_back(bench.at(symbol, pick(random, indices)));
    }
    return random() % 2 == 0 ? pool.back() : pick(random, pool);
  };
  Term last = term::kNone;
  for (unsigned step = 0; step < steps; ++step) {
    const Signature signature = pick(random, signatures);
    std::array<Term, 3> operands{};
    for (std::size_t i = 0; i < signature.operands.size(); ++i)
      operands[i] = operand(signature.operands[i]);
    last = store.make(signature.op, signature.result, operands[0], operands[1], operands[2],
                      signature.aux);
    pools[signature.result.code()].push_back(last);
  }
  return random() % 2 == 0 ? bench.less(last, operand(store.type(last)))
                           : store.eq(last, operand(store.type(last)));
}

term::Assignment randomInput(Random& random, const term::Store& store, Term condition,
                             bool isTame) {
  term::Assignment input;
  return cellsRead(store, {condition}, [&](term::SymbolId id, std::uint64_t index) {
    const term::Symbol& symbol = store.symbol(id);
    const Type type = symbol.scalar.type;
    std::uint64_t bits = isTame && type.isFloat()
                             ? term::fromDouble(type, static_cast<double>(random() % 33) / 4 - 4)
                             : randomBits(random, type);
    while (!isInRange(symbol, bits)) bits = (random() % 24 - 4) & type.mask();
    return input.cells.try_emplace({id, index}, bits).first->second;
  });
}

}  // namespace clprove::solver
