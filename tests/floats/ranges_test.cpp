#include <doctest/doctest.h>

#include <cmath>
#include <random>

#include "term/evaluate.hpp"
#include "term/float_bits.hpp"
#include "term/numeric/image.hpp"

using namespace clprove::term;

namespace {

class RangeDrawer {
 public:
  double number() {
    constexpr std::array kEdges{0.0, 1.0,   -1.0,   0.5,  -0.5,  2.0,      -2.0,
                                3.0, 1e-39, -1e-39, 3e38, -3e38, 1.5707964};
    if (random_() % 2 == 0) return static_cast<float>(kEdges[random_() % kEdges.size()]);
    return static_cast<float>(std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(random_),
                                         static_cast<int>(random_() % 12) - 4));
  }

  FloatRange range() {
    const double a = number();
    const double b = random_() % 4 == 0 ? a : number();
    return {{std::min(a, b), std::max(a, b)},
            random_() % 16 == 0,
            random_() % 8 == 0,
            random_() % 8 == 0};
  }

  FloatRange wholeNumbers() {
    const auto low = static_cast<double>(random_() % 9) - 4;
    return FloatRange::of({low, low + (random_() % 4 == 3 ? 2 : 0)});
  }

  double member(const FloatRange& range) {
    const auto [low, high] = range.numbers;
    const std::array<double, 9> candidates{
        low, high, 0.0, -0.0, NAN, HUGE_VAL, -HUGE_VAL, std::round(high), number()};
    const double wish = candidates[random_() % candidates.size()];
    if (range.contains(wish)) return wish;
    return static_cast<float>(
        std::lerp(low, high, std::uniform_real_distribution(0.0, 1.0)(random_)));
  }

 private:
  std::mt19937_64 random_{1};
};

}  // namespace

TEST_CASE(
    "the range of each operation holds its nominal value on members of its operands' ranges") {
  std::vector<Node> nodes;
  for (const Op op : {Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::FSqrt, Op::FNeg, Op::FAbs,
                      Op::Fma, Op::FMulAdd, Op::FMin, Op::FMax, Op::FRound})
    nodes.push_back({op, kF32, 0, 0, 1, 2, 3});
  for (std::uint8_t function = 0; function < static_cast<std::uint8_t>(Function::Imprecise);
       ++function)
    nodes.push_back({Op::Call, kF32, 0, function, 1, 2});
  RangeDrawer draw;
  for (const Node& node : nodes) {
    const bool hasInteger = node.op == Op::Call && takesInteger(Function{node.aux});
    unsigned bounded = 0;
    for (int round = 0; round < 400; ++round) {
      const std::array ranges{draw.range(), hasInteger ? draw.wholeNumbers() : draw.range(),
                              draw.range()};
      const FloatRange result = deviceResult(node, kF32, ranges[0], ranges[1], ranges[2]);
      bounded += result.numbers.isFinite() ? 1 : 0;
      for (int sample = 0; sample < 12; ++sample) {
        const double a = draw.member(ranges[0]);
        const double b = hasInteger ? std::round(draw.member(ranges[1])) : draw.member(ranges[1]);
        const double c = draw.member(ranges[2]);
        const std::uint64_t second =
            hasInteger ? static_cast<std::uint32_t>(static_cast<int>(b)) : fromDouble(kF32, b);
        const double value =
            toDouble(kF32, evaluateOp(node.op, kF32, kF32, node.aux, fromDouble(kF32, a), second,
                                      fromDouble(kF32, c)));
        const std::string what(node.op == Op::Call ? name(Function{node.aux}) : info(node.op).name);
        REQUIRE_MESSAGE(result.contains(value), what, "(", a, ", ", b, ", ", c, ") = ", value,
                        " from ", ranges[0].low(), " to ", ranges[0].high());
      }
    }
    CHECK((bounded > 20 || std::isinf(allowedUlps(node))));
  }
}

TEST_CASE("a comparison narrows a range to no less than the values that pass it") {
  RangeDrawer draw;
  unsigned narrowed = 0;
  for (int round = 0; round < 20'000; ++round) {
    const FloatRange x = draw.range();
    const FloatRange y =
        round % 8 == 0 ? FloatRange::only(round % 16 == 0 ? HUGE_VAL : -HUGE_VAL) : draw.range();
    const double a = draw.member(x);
    const double b = round % 8 == 0 ? (y.mayBePlus ? HUGE_VAL : -HUGE_VAL) : draw.member(y);
    for (const Op op : {Op::FEq, Op::FLt, Op::FLe}) {
      const bool outcome =
          evaluateOp(op, kBool, kF32, 0, fromDouble(kF32, a), fromDouble(kF32, b), 0) != 0;
      REQUIRE(testResult(op, x, y).value_or(outcome) == outcome);
      REQUIRE(constrain(op, outcome, true, x, y).contains(a));
      REQUIRE(constrain(op, outcome, false, y, x).contains(b));
      narrowed += constrain(op, outcome, true, x, y) != x ? 1 : 0;
    }
  }
  CHECK(narrowed > 5'000);
}

TEST_CASE("images are as narrow as doubles allow") {
  const RealRange e = imageOf(Function::Exp, FloatRange::only(1), {}).numbers;
  CHECK(e == RealRange{0x1.5bf0a8b145769p+1, 0x1.5bf0a8b14576ap+1});
  CHECK(imageOf(Function::Sin, FloatRange::of({1, 2}), {}).numbers.high == 1);
  CHECK(imageOf(Function::Log, FloatRange::only(0), {}) == FloatRange::only(-HUGE_VAL));
}
