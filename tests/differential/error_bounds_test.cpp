// No run on PoCL may exceed a proved error bound, or give NaN where finiteness was proved.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "float_kernels.hpp"
#include "pocl.hpp"
#include "prove/checks.hpp"
#include "term/float_bits.hpp"

namespace clprove::test {
namespace {

constexpr unsigned kFunctionsInProgram = 20;
constexpr unsigned kRowsOfInput = 2048;
constexpr unsigned kRowWidth = FloatFunction::kRow;

struct Promises {
  std::optional<term::Tolerance> bound;
  bool isFinite = false;
};

std::string floatPrelude(const std::string& type) {
  return fmt::format(
      "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
      "{0} through_half({0} v) {{\n  ushort bits;\n  vstore_half(v, 0, (__private half*)&bits);\n"
      "  return vload_half(0, (__private half*)&bits);\n}}\n",
      type);
}

Promises promisesOf(const FloatFunction& function, const std::string& name,
                    const std::string& type) {
  const std::string source =
      floatPrelude(type) + function.source +
      fmt::format(
          "__kernel void k(__global const {0}* x, __global {0}* y) {{ *y = {1}(x); }}\n"
          "void ref(__global const {0}* x, __global {0}* y) {{ *y = {1}(x); }}\n",
          type, name);
  driver::Compiler compiler;
  const auto prove = [&](const std::string& flags) {
    const testing::Check check(
        compiler, source,
        fmt::format(
            "--global 1 --buffer x={} --buffer y=1 --arg x={:a}..{:a} --disable non-finite {}",
            kRowWidth, function.low, function.high, flags));
    const Fuel fuel(check.budget, 1 << 19);
    return check.prove();
  };
  Promises promises{prove("--against ref --rtol 1e300 --atol 1e300").errorBound,
                    prove("--ensure isfinite(y[0])").verdict == plan::Verdict::Proved};
  // A tighter one takes smaller boxes.
  if (const auto first = promises.bound) {
    const auto tighter = prove(fmt::format("--against ref --rtol {:a} --atol {:a}",
                                           std::max(first->relative, 1e-6), first->absolute / 8))
                             .errorBound;
    if (tighter) promises.bound = tighter;
  }
  return promises;
}

/// Rows at the ends of the range, constant or nearly so, and scattered by value or by size.
std::vector<double> rowsFor(const FloatFunction& function, term::Type type,
                            std::mt19937_64& random) {
  const auto uniform = [&] { return std::uniform_real_distribution(0.0, 1.0)(random); };
  const auto draw = [&](std::uint64_t style) {
    if (style == 0) return random() % 2 == 0 ? function.low : function.high;
    const double value = std::lerp(function.low, function.high, uniform());
    return style == 1   ? value
           : style == 2 ? std::round(value)
                        : std::ldexp(value, -static_cast<int>(random() % (style == 3 ? 24 : 160)));
  };
  std::vector<double> cells;
  for (unsigned row = 0; row < kRowsOfInput; ++row) {
    const double level = draw(random() % 5);
    for (unsigned i = 0; i < kRowWidth; ++i) {
      const double nearLevel =
          level * (1 + std::ldexp(static_cast<double>(random() % (1 + row % 5)),
                                  -static_cast<int>(term::fractionBits(type))));
      const double value =
          row % 4 == 0 ? nearLevel : draw(row % 4 == 1 ? random() % 5 : row / 4 % 5);
      cells.push_back(term::toDouble(
          type, term::fromDouble(type, std::clamp(value, function.low, function.high))));
    }
  }
  return cells;
}

struct BoundCounts {
  std::uint64_t bounds = 0;
  std::uint64_t finite = 0;
  std::uint64_t tight = 0;  ///< Bounds of which a run took more than a tenth.
};

void holdAgainstRun(const FloatFunction& function, const Promises& promises,
                    std::span<const double> inputs, term::Type type,
                    std::span<const std::uint64_t> outputs, BoundCounts& tally) {
  long double worst = 0;
  for (unsigned row = 0; row < kRowsOfInput; ++row) {
    const std::span cells = inputs.subspan(row * kRowWidth, kRowWidth);
    const double value = term::toDouble(type, outputs[row]);
    const long double exact = function.exact(cells);
    const auto& bound = promises.bound;
    // The exact value is itself off by some thousandths of a double's bound.
    const long double allowed =
        bound ? (bound->absolute + bound->relative * std::abs(exact)) * (1 + 0x1p-7) : 0;
    const bool isWithin = !bound || value == exact || std::abs(value - exact) <= allowed ||
                          (std::isnan(exact) && std::isnan(value));
    if (isWithin && (!promises.isFinite || std::isfinite(value))) {
      if (allowed > 0) worst = std::max(worst, std::abs(value - exact) / allowed);
      continue;
    }
    std::string shown;
    for (const double cell : cells) shown += fmt::format(" {}", cell);
    FAIL_CHECK(fmt::format("on{} PoCL gives {}, the exact value is {} and the bound {}", shown,
                           value, exact, allowed));
    return;
  }
  tally.tight += worst > 0.1 ? 1 : 0;
}

void tryFloatProgram(std::uint64_t firstSeed, BoundCounts& tally) {
  const bool isDouble = firstSeed / kFunctionsInProgram % 4 == 3;
  const std::string typeName = isDouble ? "double" : "float";
  const term::Type type = isDouble ? term::kF64 : term::kF32;
  std::mt19937_64 random(firstSeed);
  std::vector<FloatFunction> functions;
  std::vector<double> inputs;
  std::string source = floatPrelude(typeName);
  std::string calls;
  for (unsigned i = 0; i < kFunctionsInProgram; ++i) {
    source +=
        functions.emplace_back(makeFloatFunction(firstSeed + i, fmt::format("f{}", i), typeName))
            .source;
    calls +=
        fmt::format("  y[{0} + g] = f{1}(x + ({0} + g) * {2});\n", i * kRowsOfInput, i, kRowWidth);
    const std::vector<double> rows = rowsFor(functions.back(), type, random);
    inputs.insert(inputs.end(), rows.begin(), rows.end());
  }
  source += fmt::format(
      "__kernel void k(__global const {0}* x, __global {0}* y) {{\n  int g = "
      "get_global_id(0);\n{1}}}\n",
      typeName, calls);
  Memory initial{{}, Cells(kFunctionsInProgram * kRowsOfInput)};
  for (const double input : inputs) initial[0].push_back(term::fromDouble(type, input));
  const Launch launch{
      source, "k", kRowsOfInput, 1, {{{type}, initial[0].size()}, {{type}, initial[1].size()}}};
  const Memory results =
      PoclProgram(source, firstSeed / kFunctionsInProgram % 4 == 1 ? "-cl-denorms-are-zero" : "")
          .run(launch, initial);

  for (unsigned i = 0; i < kFunctionsInProgram; ++i) {
    INFO("seed ", firstSeed + i, ", from ", functions[i].low, " to ", functions[i].high, "\n",
         functions[i].source);
    const Promises promises = promisesOf(functions[i], fmt::format("f{}", i), typeName);
    tally.bounds += promises.bound ? 1 : 0;
    tally.finite += promises.isFinite ? 1 : 0;
    holdAgainstRun(functions[i], promises, std::span(inputs).subspan(i * kRowsOfInput * kRowWidth),
                   type, std::span(results[1]).subspan(i * kRowsOfInput), tally);
  }
}

}  // namespace

TEST_CASE("error bounds and finiteness that are proved of generated functions hold on PoCL") {
  const std::uint64_t count = setting("CLPROVE_TEST_KERNELS", 4 * kFunctionsInProgram);
  const std::uint64_t first =
      setting("CLPROVE_TEST_SEED", 1) / kFunctionsInProgram * kFunctionsInProgram;
  BoundCounts tally;
  for (std::uint64_t seed = first; seed < first + count; seed += kFunctionsInProgram)
    tryFloatProgram(seed, tally);
  MESSAGE("of ", count, ": ", tally.bounds, " bounds, ", tally.tight,
          " of them within ten times a run's error, and ", tally.finite, " finite");
  CHECK(tally.bounds > count / 3);
  CHECK(tally.finite > count / 3);
  CHECK(tally.tight > count / 10);
}

}  // namespace clprove::test
