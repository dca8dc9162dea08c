#include "term/function.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <limits>
#include <string>

#include "term/float_bits.hpp"

namespace clprove::term {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

std::vector<std::uint64_t> samples(Type type) {
  std::vector<std::uint64_t> values{1, infinityBits(type) - 1, smallestNormalBits(type)};
  for (const double value : {0.0, 0x1p-14, 0.3, 0.5, 0.999, 1.0, 1.5, 2.0, 3.0, 90.0, kInfinity})
    values.push_back(fromDouble(type, value));
  for (std::size_t i = values.size(); i-- > 0;) values.push_back(values[i] | signBit(type));
  return values;
}

bool within(Type type, Bounds<std::uint64_t> bounds, std::uint64_t bits) {
  const double value = toDouble(type, bits);
  return toDouble(type, bounds.low) <= value && value <= toDouble(type, bounds.high);
}

std::uint64_t flushed(Type type, std::uint64_t bits) {
  return isDenormal(type, bits) ? bits & signBit(type) : bits;
}

/// Describes the first operands on which the nominal value breaks a fact or its enclosure.
std::string counterexample(Function function, Type type) {
  const auto facts = ieeeFacts(function, type);
  for (const std::uint64_t a : samples(type))
    for (const std::uint64_t b : samples(type)) {
      const std::uint64_t value = evaluateFunction(function, type, type, a, b, 0);
      const std::uint64_t ofFlushed =
          evaluateFunction(function, type, type, flushed(type, a), flushed(type, b), 0);
      const auto enclosure = ieeeEnclosure(function, type, a, b);
      bool holds = !enclosure || (within(type, *enclosure, value) &&
                                  (type == kF64 || within(type, *enclosure, flushed(type, value))));
      for (const auto& fact : facts)
        if (within(type, fact.first, a) && (!fact.second || within(type, *fact.second, b)))
          holds &= within(type, fact.result, value) && within(type, fact.result, ofFlushed);
      if (!holds)
        return std::string(name(function)) + " in " + std::to_string(type.bits()) + " bits of " +
               std::to_string(toDouble(type, a)) + ", " + std::to_string(toDouble(type, b));
    }
  return {};
}

double single(Function function, double a, double b = 0) {
  return toDouble(
      kF32, evaluateFunction(function, kF32, kF32, fromDouble(kF32, a), fromDouble(kF32, b), 0));
}

}  // namespace

TEST_CASE("range facts hold for nominal values, also with denormals flushed") {
  for (unsigned i = 0; i < kFunctionCount; ++i)
    for (const Type type : {kF16, kF32, kF64}) {
      const std::string broken = counterexample(static_cast<Function>(i), type);
      CHECK_MESSAGE(broken.empty(), broken);
    }
}

TEST_CASE("range facts leave room for the allowed error") {
  const std::uint64_t one = fromDouble(kF32, 1);
  const auto sine = ieeeFacts(Function::Sin, kF32).at(0);
  CHECK(within(kF32, sine.result, one + 4));
  CHECK(!within(kF32, sine.result, one + 16));
  CHECK(!within(kF32, sine.first, infinityBits(kF32)));

  const std::uint64_t eight = fromDouble(kF32, 8);
  const auto logarithm = ieeeEnclosure(Function::Log2, kF32, fromDouble(kF32, 256), 0).value();
  CHECK(within(kF32, logarithm, eight - 3));
  CHECK(within(kF32, logarithm, eight + 3));
  CHECK(!within(kF32, logarithm, eight + 16));
  CHECK(!ieeeEnclosure(Function::Log2, kF32, fromDouble(kF32, -1), 0));
}

TEST_CASE("nominal values follow the special cases of OpenCL") {
  CHECK(single(Function::Sinpi, 1e6) == 0);
  CHECK(std::signbit(single(Function::Sinpi, -3)));
  CHECK(single(Function::Cospi, 2.5) == 0);
  CHECK(single(Function::Tanpi, 0.5) == kInfinity);
  CHECK(single(Function::Tanpi, 1.5) == -kInfinity);
  CHECK(std::isnan(single(Function::Powr, 0, 0)));
  CHECK(std::isnan(single(Function::Powr, -2, 2)));
  CHECK(evaluateFunction(Function::Rootn, kF32, kF32, fromDouble(kF32, -8), 3, 0) ==
        fromDouble(kF32, -2));
  CHECK(evaluateFunction(Function::Unspecified, kI32, kI32, 7, 8, 9) == 7);
}

}  // namespace clprove::term
