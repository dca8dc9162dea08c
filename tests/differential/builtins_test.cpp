#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>
#include <map>
#include <random>

#include "analysis.hpp"
#include "pocl.hpp"
#include "probes.hpp"
#include "term/float_bits.hpp"

namespace clprove::test {
namespace {

using term::Type;

constexpr unsigned kMostLanes = 16;

Cells edgeValues(Type type) {
  const std::uint64_t sign = term::signBit(type);
  if (!type.isFloat()) {
    Cells edges{0, 1, 2, 7, 127, 128, 255, type.bits(), sign - 1, sign, sign + 1, sign / 2};
    edges.insert(edges.end(), {~0ULL, ~1ULL, ~128ULL, 0x8000, 0x1000001, 0x20000000000001});
    for (auto& edge : edges) edge &= type.mask();
    return edges;
  }
  const std::uint64_t infinity = term::infinityBits(type);
  const std::uint64_t normal = term::smallestNormalBits(type);
  Cells edges{0,
              sign,
              1,
              sign | (normal - 1),
              normal,
              infinity - 1,
              infinity,
              sign | infinity,
              infinity | normal / 2};
  for (const double value : {1.0, -1.0, 0.5, -1.5, 2.5, -1e-10, 127.5, 65520.0, 0x1p31, -0x1p63})
    edges.push_back(term::fromDouble(type, value));
  return edges;
}

std::uint64_t randomValue(Type type, std::mt19937_64& random) {
  const std::uint64_t bits = random();
  if (!type.isFloat()) return term::signExtend(bits, 1 + random() % type.bits()) & type.mask();
  if (random() % 4 != 0)
    return term::fromDouble(type, std::ldexp(static_cast<double>(static_cast<std::int64_t>(bits)),
                                             static_cast<int>(random() % 40) - 80));
  // Signalling NaNs are optional in OpenCL.
  return term::isNan(type, bits & type.mask()) ? 0 : bits & type.mask();
}

/// The operands `a`, `b` and `c`: every pair of edge values, then random ones.
Memory operands(Type type, std::mt19937_64& random) {
  const Cells edges = edgeValues(type);
  Memory memory(3);
  for (const std::uint64_t a : edges)
    for (const std::uint64_t b : edges) {
      memory[0].push_back(a);
      memory[1].push_back(b);
      memory[2].push_back(edges[random() % edges.size()]);
    }
  for (Cells& cells : memory)
    for (std::uint64_t i = setting("CLPROVE_TEST_VALUES", 64) + kMostLanes; i > 0; --i)
      cells.push_back(randomValue(type, random));
  return memory;
}

/// A kernel in which work-item i tries probes on the operands from position i on.
struct Suite {
  std::string source;
  std::vector<Probe> slots;  ///< What a work-item writes, a lane each.
};

Suite makeSuite(const NumberType& type, std::initializer_list<unsigned> widths) {
  Suite suite;
  suite.source = fmt::format(
      "#define TAME(x) (fabs(x) < 100 && fabs(x) > 0x1p-20f ? (x) : (T)0.75f)\n"
      "#define SIZE(x) fabs(TAME(x))\n"
      "kernel void probe(global const {0}* as, global const {0}* bs, global const {0}* cs,\n"
      "                  global ulong* out) {{\n"
      "  size_t i = get_global_id(0);\n"
      "  out += i * SLOTS;\n"
      "  double16 storage[2];\n"
      "  double* scratch = (double*)storage;\n",
      type.name);
  for (const unsigned lanes : widths) {
    suite.source += fmt::format("{{ typedef {} T; typedef {} U;\n", vectorName(type.name, lanes),
                                vectorName(integerLike(type, false).name, lanes));
    for (const char* name : {"a", "b", "c"})
      suite.source += lanes == 1 ? fmt::format("T {0} = {0}s[i];\n", name)
                                 : fmt::format("T {0} = vload{1}(0, {0}s + i);\n", name, lanes);
    for (const Probe& probe : probesFor(type, lanes)) {
      suite.source += fmt::format("{{ {} r = {};", vectorName(probe.result.name, probe.lanes),
                                  probe.expression);
      for (unsigned lane = 0; lane < probe.lanes; ++lane) {
        suite.source += fmt::format(" out[{}] = as_{}(r{});", suite.slots.size(),
                                    integerLike(probe.result, false).name,
                                    probe.lanes == 1 ? "" : fmt::format(".s{:x}", lane));
        suite.slots.push_back(probe);
      }
      suite.source += " }\n";
    }
    suite.source += "}\n";
  }
  suite.source = fmt::format("#define SLOTS {}\n{}}}\n", suite.slots.size(), suite.source);
  return suite;
}

bool agree(const Probe& probe, std::uint64_t ours, std::uint64_t theirs) {
  const Type type = probe.result.scalar.type;
  if (ours == theirs || !type.isFloat()) return ours == theirs;
  if (term::isNan(type, ours) || term::isNan(type, theirs))
    return term::isNan(type, ours) && term::isNan(type, theirs);
  if (term::magnitudeBits(type, ours | theirs) == 0) return probe.eitherZero || probe.ulps > 0;
  return static_cast<double>(ours > theirs ? ours - theirs : theirs - ours) <= probe.ulps;
}

void compareWithPocl(const NumberType& type, unsigned width) {
  std::mt19937_64 random(setting("CLPROVE_TEST_SEED", 1));
  const Suite suite = makeSuite(type, {1, width});
  const std::size_t slots = suite.slots.size();
  const auto launchOf = [&](std::uint64_t items) {
    const Buffer operand{type.scalar, items + kMostLanes};
    return Launch{suite.source,
                  "probe",
                  items,
                  1,
                  {operand, operand, operand, {{term::kI64}, items * slots}}};
  };
  Memory initial = operands(type.scalar.type, random);
  const std::size_t items = initial[0].size() - kMostLanes;
  initial.emplace_back(items * slots);
  const Cells expected = PoclProgram(suite.source).run(launchOf(items), initial).back();

  driver::Compiler compiler;
  const Analysis concrete(compiler, launchOf(items), {.fixed = initial});
  const Analysis symbolic(compiler, launchOf(1));
  REQUIRE_MESSAGE(concrete.verdict() == plan::Verdict::Proved, concrete.summary());
  REQUIRE_MESSAGE(symbolic.verdict() == plan::Verdict::Proved, symbolic.summary());

  const Cells concreteResults = concrete.finalMemory(initial).back();
  std::map<std::string, std::string> firstDisagreement;
  for (std::size_t item = 0; item < items; ++item) {
    Memory own;
    for (unsigned i = 0; i < 3; ++i)
      own.emplace_back(&initial[i][item], &initial[i][item] + kMostLanes + 1);
    own.emplace_back(slots);
    const Cells symbolicResults = symbolic.finalMemory(own).back();
    for (std::size_t slot = 0; slot < slots; ++slot) {
      const Probe& probe = suite.slots[slot];
      const std::uint64_t theirs = expected[item * slots + slot];
      const std::uint64_t ofConcrete = concreteResults[item * slots + slot];
      if (agree(probe, symbolicResults[slot], theirs) && agree(probe, ofConcrete, theirs)) continue;
      std::size_t lane = 0;
      while (lane + 1 < probe.lanes && suite.slots[slot - lane - 1].expression == probe.expression)
        ++lane;
      const auto operand = [&](unsigned i) { return term::formatValue(type.scalar, own[i][lane]); };
      const auto result = [&](std::uint64_t bits) {
        return term::formatValue(probe.result.scalar, bits);
      };
      firstDisagreement.emplace(
          fmt::format("{} on {}", probe.expression, vectorName(type.name, probe.lanes)),
          fmt::format("a = {}, b = {}, c = {}: PoCL {}, symbolic {}, concrete {}", operand(0),
                      operand(1), operand(2), result(theirs), result(symbolicResults[slot]),
                      result(ofConcrete)));
    }
  }
  std::string report;
  for (const auto& [probe, values] : firstDisagreement)
    report += fmt::format("\n{}, {}", probe, values);
  CHECK_MESSAGE(firstDisagreement.empty(), report);
}

}  // namespace

TEST_CASE("built-ins agree with PoCL") {
  // Each type is tried as a scalar and in one vector width; another seed pairs them differently.
  constexpr std::array kWidths{8U, 16U, 2U, 4U, 3U};
  std::uint64_t turn = setting("CLPROVE_TEST_SEED", 1) + 3;
  for (const NumberType& type : numberTypes()) {
    const unsigned width = kWidths.at(++turn % kWidths.size());
    SUBCASE(type.name.c_str()) { compareWithPocl(type, width); }
  }
}

TEST_CASE("sampled image reads agree with PoCL") {
  std::string source =
      "kernel void sample(read_only image2d_t image, global const float* at, global float* out) {\n"
      "  float2 p = vload2(0, at);\n";
  std::vector<std::string> reads;
  const auto addRead = [&](const char* coordinates, const char* addressing, const char* filter,
                           const char* position) {
    reads.push_back(fmt::format("CLK_NORMALIZED_COORDS_{} | CLK_ADDRESS_{} | CLK_FILTER_{}",
                                coordinates, addressing, filter));
    source += fmt::format(
        "  {{ const sampler_t s = {}; vstore4(read_imagef(image, s, {}), {}, out); }}\n",
        reads.back(), position, reads.size() - 1);
  };
  for (const char* addressing : {"CLAMP", "CLAMP_TO_EDGE"}) {
    addRead("FALSE", addressing, "NEAREST", "convert_int2_sat(p)");
    for (const char* filter : {"NEAREST", "LINEAR"}) addRead("FALSE", addressing, filter, "p");
  }
  for (const char* addressing : {"CLAMP", "CLAMP_TO_EDGE", "REPEAT", "MIRRORED_REPEAT"})
    for (const char* filter : {"NEAREST", "LINEAR"})
      addRead("TRUE", addressing, filter, "p * 0.25f");
  source += "}\n";

  const term::Scalar real{term::kF32};
  const Launch launch{
      source, "sample", 1, 1, {{real, 32, {4, 2, 1}}, {real, 2}, {real, 4 * reads.size()}}};
  driver::Compiler compiler;
  const Analysis analysis(compiler, launch);
  REQUIRE_MESSAGE(analysis.verdict() == plan::Verdict::Proved, analysis.summary());

  // On a grid of quarters and whole colors, filtering rounds nothing.
  Memory initial{{}, {}, Cells(4 * reads.size())};
  for (int i = 1; i <= 32; ++i) initial[0].push_back(term::fromDouble(term::kF32, i * i));
  PoclProgram program(source);
  for (int x = -22; x < 38; ++x) {
    const int y = x * 7 % 19;
    initial[1] = {term::fromDouble(term::kF32, x / 4.0), term::fromDouble(term::kF32, y / 4.0)};
    const Cells ours = analysis.finalMemory(initial).back();
    const Cells theirs = program.run(launch, initial).back();
    for (std::size_t i = 0; i < ours.size(); ++i)
      REQUIRE_MESSAGE(term::toDouble(term::kF32, ours[i]) == term::toDouble(term::kF32, theirs[i]),
                      fmt::format("{} at {}, {}", reads[i / 4], x / 4.0, y / 4.0));
  }
}

}  // namespace clprove::test
