#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <regex>
#include <set>

#include "analysis.hpp"
#include "frontend/builtins/table.hpp"
#include "frontend/source/clang.hpp"
#include "pocl.hpp"
#include "suites.hpp"
#include "term/float_bits.hpp"

namespace clprove::test {
namespace {

using term::Type;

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

bool agree(const Probe& probe, std::uint64_t ours, std::uint64_t theirs) {
  const Type type = probe.result.scalar.type;
  if (ours == theirs || !type.isFloat()) return ours == theirs;
  if (term::isNan(type, ours) || term::isNan(type, theirs))
    return term::isNan(type, ours) && term::isNan(type, theirs);
  if (term::magnitudeBits(type, ours | theirs) == 0) return probe.eitherZero || probe.ulps > 0;
  return static_cast<double>(ours > theirs ? ours - theirs : theirs - ours) <= probe.ulps;
}

PoclProgram buildForPocl(const Launch& launch) {
  return PoclProgram(launch.source, "-DON_POCL " + launch.options.at(0));
}

/// The memory of `groups` groups, with the operands from position `first` on.
Memory memoryFor(const Suite& suite, const Memory& operands, std::size_t first,
                 std::uint64_t groups) {
  const std::size_t items = groups * suite.groupSize();
  Memory memory;
  for (const Cells& cells : operands)
    memory.emplace_back(&cells[first], &cells[first] + items + kMostLanes);
  memory.emplace_back(items);
  memory.emplace_back(items * suite.slots.size());
  return memory;
}

void compareWithPocl(const Suite& suite) {
  std::mt19937_64 random(setting("CLPROVE_TEST_SEED", 1));
  const Memory values = operands(suite.type.scalar.type, random);
  const std::size_t slots = suite.slots.size();
  const std::size_t members = suite.groupSize();
  const std::size_t groups = (values[0].size() - kMostLanes) / members;
  const Launch all = suite.launch(groups);
  const Memory initial = memoryFor(suite, values, 0, groups);
  const Cells expected = buildForPocl(all).run(all, initial).back();

  driver::Compiler compiler;
  const Analysis concrete(compiler, all, {.fixed = initial});
  const Analysis symbolic(compiler, suite.launch(1));
  REQUIRE_MESSAGE(concrete.verdict() == plan::Verdict::Proved, concrete.summary());
  REQUIRE_MESSAGE(symbolic.verdict() == plan::Verdict::Proved, symbolic.summary());

  const Cells ofConcrete = concrete.finalMemory(initial).back();
  Cells ofSymbolic;
  for (std::size_t group = 0; group < groups; ++group) {
    const Cells own = symbolic.finalMemory(memoryFor(suite, values, group * members, 1)).back();
    ofSymbolic.insert(ofSymbolic.end(), own.begin(), own.end());
  }
  std::map<std::string, std::string> firstDisagreement;
  for (std::size_t at = 0; at < expected.size(); ++at) {
    const std::size_t slot = at % slots;
    const Probe& probe = suite.slots[slot];
    if (agree(probe, ofSymbolic[at], expected[at]) && agree(probe, ofConcrete[at], expected[at]))
      continue;
    std::size_t lane = 0;
    while (lane + 1 < probe.lanes && suite.slots[slot - lane - 1].expression == probe.expression)
      ++lane;
    const auto operand = [&](unsigned i) {
      return term::formatValue(suite.type.scalar, values[i][at / slots + lane]);
    };
    const auto result = [&](const Cells& cells) {
      return term::formatValue(probe.result.scalar, cells[at]);
    };
    firstDisagreement.emplace(
        fmt::format("{} on {}", probe.expression, vectorName(suite.type.name, probe.lanes)),
        fmt::format("a = {}, b = {}, c = {}: PoCL {}, symbolic {}, concrete {}", operand(0),
                    operand(1), operand(2), result(expected), result(ofSymbolic),
                    result(ofConcrete)));
  }
  std::string report;
  for (const auto& [probe, results] : firstDisagreement)
    report += fmt::format("\n{}, {}", probe, results);
  CHECK_MESSAGE(firstDisagreement.empty(), report);
}

/// Half of the cells are edge values. None is NaN, whose payload a conversion may change.
Memory randomMemory(const Launch& launch, std::mt19937_64& random) {
  Memory memory;
  for (const Buffer& buffer : launch.buffers) {
    const Type type = buffer.scalar.type;
    const Cells edges = edgeValues(type);
    for (std::uint64_t& cell : memory.emplace_back(buffer.count)) {
      cell = random() % 2 == 0 ? edges[random() % edges.size()] : randomValue(type, random);
      if (type.isFloat() && term::isNan(type, cell)) cell = 0;
    }
  }
  return memory;
}

void compareWithPocl(const Launch& launch) {
  constexpr std::uint64_t kConcreteProofs = 4;
  std::mt19937_64 random(setting("CLPROVE_TEST_SEED", 1));
  PoclProgram program = buildForPocl(launch);
  driver::Compiler compiler;
  const Analysis symbolic(compiler, launch);
  for (std::uint64_t round = 0; round < setting("CLPROVE_TEST_VALUES", 64); ++round) {
    const Memory initial = randomMemory(launch, random);
    const Memory expected = program.run(launch, initial);
    const auto compare = [&](const Analysis& analysis, const char* kind) {
      REQUIRE_MESSAGE(analysis.verdict() == plan::Verdict::Proved, analysis.summary());
      const Memory ours = analysis.finalMemory(initial);
      for (std::size_t buffer = 0; buffer < ours.size(); ++buffer) {
        const auto [our, their] = std::ranges::mismatch(ours[buffer], expected[buffer]);
        if (our == ours[buffer].end()) continue;
        FAIL(fmt::format("input {}, cell {} of buffer {}: PoCL {:#x}, {} {:#x}", round,
                         our - ours[buffer].begin(), buffer, *their, kind, *our));
      }
    };
    compare(symbolic, "symbolic");
    if (round < kConcreteProofs) compare({compiler, launch, {.fixed = initial}}, "concrete");
  }
}

/// Whether compiled code names the built-in among its symbols.
bool calls(const std::string& bitcode, const std::string& name) {
  const std::string symbol = name.starts_with("llvm.") ? name + "."
                             : name.starts_with("__") || name == "printf"
                                 ? name
                                 : fmt::format("_Z{}{}", name.size(), name);
  return bitcode.find(symbol) != std::string::npos;
}

}  // namespace

TEST_CASE("built-ins agree with PoCL") {
  const std::uint64_t seed = setting("CLPROVE_TEST_SEED", 1);
  for (const Suite& suite : suites(seed)) {
    SUBCASE(suite.name.c_str()) { compareWithPocl(suite); }
  }
  for (const Scenario& scenario : scenarios(seed)) {
    SUBCASE(scenario.name.c_str()) { compareWithPocl(scenario.launch); }
  }
}

TEST_CASE("built-ins are all in some comparison with PoCL") {
  std::string bitcode;
  const auto add = [&](const Launch& launch) {
    bitcode += frontend::compile({.text = launch.source, .options = launch.options}, {}).output;
  };
  // This seed gives `float` a width that `cross` takes.
  for (const Suite& suite : suites(1)) add(suite.launch(1));
  for (const Scenario& scenario : scenarios(1)) add(scenario.launch);

  // Annotations mean nothing to a device. The widths of a name share one lowering.
  std::set<std::string> compared{"__requires",  "__assume",       "__assert",         "__ensure",
                                 "llvm.assume", "__clprove_hint", "__clprove_hinting"};
  const std::regex width("^((?:convert_|vload|vstore)[a-z_]*)[0-9]+");
  const auto familyOf = [&](const std::string& name) {
    return std::regex_replace(name, width, "$1");
  };
  const std::vector<std::string> names = frontend::builtins::builtinTable().names();
  for (const std::string& name : names)
    if (calls(bitcode, name)) compared.insert(familyOf(name));
  for (const std::string& name : names) CHECK_MESSAGE(compared.contains(familyOf(name)), name);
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
