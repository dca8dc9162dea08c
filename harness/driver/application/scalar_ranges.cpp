#include "driver/application/scalar_ranges.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "term/float_bits.hpp"
#include "term/layout.hpp"

namespace clprove::driver {
namespace {

__extension__ using Wide = __int128;

/// An input, with its value in each launch.
struct Counter {
  term::Term term = term::kNone;
  bool isSigned = false;
  std::vector<Wide> values;
};

/// An integer's value; for a float, a number in the same order.
Wide rankOf(term::Scalar scalar, std::uint64_t bits) {
  if (scalar.type.isFloat()) {
    const Wide magnitude = term::magnitudeBits(scalar.type, bits);
    return (bits & term::signBit(scalar.type)) != 0 ? -1 - magnitude : magnitude;
  }
  return scalar.isSigned ? Wide{term::signExtend(bits, scalar.type.bits())} : Wide{bits};
}

term::Symbol::Range boundsOf(const Series& series) {
  const auto [low, high] = std::ranges::minmax(
      series.values, {}, [&](std::uint64_t bits) { return rankOf(series.scalar, bits); });
  return {low, high};
}

std::optional<term::Term> asFunctionOf(const Counter& counter, const Series& series,
                                       term::Store& store) {
  const auto valueAt = [&](std::size_t at) { return rankOf(series.scalar, series.values[at]); };
  const std::vector<Wide>& counts = counter.values;
  const std::size_t other =
      std::ranges::find_if(counts, [&](Wide count) { return count != counts[0]; }) - counts.begin();
  const Wide slope = (valueAt(other) - valueAt(0)) / (counts[other] - counts[0]);
  // Modulo the width of the type, as the term computes it.
  const term::Type type = series.scalar.type;
  const auto factor = static_cast<std::uint64_t>(slope);
  const std::uint64_t start = series.values[0] - factor * static_cast<std::uint64_t>(counts[0]);
  for (std::size_t at = 0; at < counts.size(); ++at)
    if (((start + factor * static_cast<std::uint64_t>(counts[at])) & type.mask()) !=
        series.values[at])
      return std::nullopt;
  const term::Term scaled =
      store.binary(term::Op::Mul, store.resize(counter.term, type, counter.isSigned),
                   store.constant(type, factor & type.mask()));
  return store.binary(term::Op::Add, scaled, store.constant(type, start & type.mask()));
}

/// The integer itself or, if it goes in strides, the number of them.
Counter counterFor(const Series& series, term::Store& store) {
  const term::Symbol::Range bounds = boundsOf(series);
  const auto distanceOf = [&](std::uint64_t bits) {
    return (bits - bounds.low) & series.scalar.type.mask();
  };
  std::uint64_t stride = 0;
  for (const std::uint64_t bits : series.values) stride = std::gcd(stride, distanceOf(bits));
  term::Symbol symbol{.name = series.name, .scalar = series.scalar, .range = bounds};
  if (stride > 1) symbol.range = {0, distanceOf(bounds.high) / stride};
  Counter counter{store.input(store.addSymbol(symbol)), series.scalar.isSigned};
  counter.values.reserve(series.values.size());
  for (const std::uint64_t bits : series.values)
    counter.values.push_back(stride > 1 ? distanceOf(bits) / stride : rankOf(series.scalar, bits));
  return counter;
}

term::Term generaliseOne(const Series& series, std::vector<Counter>& counters, term::Store& store) {
  const term::Type type = series.scalar.type;
  const term::Symbol::Range bounds = boundsOf(series);
  if (bounds.low == bounds.high) return store.constant(type, bounds.low);
  if (type.isFloat()) {
    term::Symbol symbol{.name = series.name, .scalar = series.scalar};
    // Between the two zeros alone, a range would be taken for one value.
    const bool isBounded = term::isFinite(type, bounds.low) && term::isFinite(type, bounds.high) &&
                           (term::magnitudeBits(type, bounds.low | bounds.high) != 0);
    if (isBounded) symbol.range = bounds;
    return store.input(store.addSymbol(symbol));
  }
  for (const Counter& counter : counters)
    if (const auto term = asFunctionOf(counter, series, store)) return *term;
  return asFunctionOf(counters.emplace_back(counterFor(series, store)), series, store).value();
}

}  // namespace

bool isBelow(term::Scalar scalar, std::uint64_t a, std::uint64_t b) {
  return rankOf(scalar, a) < rankOf(scalar, b);
}

std::string describe(const Series& series) {
  const term::Symbol::Range bounds = boundsOf(series);
  std::string text = fmt::format("{} = {}", series.name, formatValue(series.scalar, bounds.low));
  if (bounds.high != bounds.low) text += ".." + formatValue(series.scalar, bounds.high);
  return text;
}

std::vector<term::Term> generalise(std::span<const Series> all, term::Store& store) {
  std::vector<Counter> counters;
  std::vector<term::Term> terms;
  terms.reserve(all.size());
  for (const Series& series : all) terms.push_back(generaliseOne(series, counters, store));
  return terms;
}

}  // namespace clprove::driver
