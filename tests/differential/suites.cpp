#include "suites.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

namespace clprove::test {
namespace {

/// Groups of this shape have one whole sub-group and one partial.
constexpr plan::Extent kGroupSize{3, 2, 2};

// Besides these and the kernel's variables, probes may use the types T of the operands and U of
// unsigned integers like them. PoCL has no `half` arithmetic, so it holds a half in a double.
constexpr const char* kPreamble = R"(
#define TAME(x) (fabs(x) < 100 && fabs(x) > 0x1p-20f ? (x) : (T)0.75f)
#define SIZE(x) fabs(TAME(x))
#define MEMBERS (get_local_size(0) * get_local_size(1) * get_local_size(2))
#define RANK (get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)))
#define SUB_SIZE 8
#define SUB_RANK (RANK % SUB_SIZE)
#define SUB_MEMBERS min(MEMBERS - (RANK - SUB_RANK), (size_t)SUB_SIZE)
#ifdef ON_POCL
ushort halfBits(double x) { ushort bits; vstore_half(x, 0, (half*)&bits); return bits; }
double halfOf(ushort bits) { return vload_half(0, (half*)&bits); }
#endif
)";

constexpr const char* kKernel = R"(
kernel void probe(global const {0}* as, global const {0}* bs, global const {0}* cs,
                  global {1}* globalCell, global ulong* out) {{
  size_t i = get_group_id(0) * MEMBERS + RANK;
  out += i * {2};
  globalCell += i;
  local {1} localCell[{3}];
  double16 storage[2];
  double* scratch = (double*)storage;
{4}}}
)";

std::string variableType(const NumberType& type, unsigned lanes) {
  return type.name == "half" ? "EITHER(half, double)" : vectorName(type.name, lanes);
}

std::string loadOperand(const NumberType& type, unsigned lanes, const char* name) {
  if (type.name == "half") return fmt::format("EITHER({0}s[i], vload_half(i, {0}s))", name);
  return lanes == 1 ? fmt::format("{}s[i]", name) : fmt::format("vload{}(0, {}s + i)", lanes, name);
}

/// Appends the probe's slots, and returns the statement that fills them.
std::string record(const Probe& probe, std::vector<Probe>& slots) {
  const std::string value =
      probe.definition.empty()
          ? probe.expression
          : fmt::format("EITHER(({}), ({}))", probe.expression, probe.definition);
  const std::string bits = probe.result.name == "half"
                               ? "EITHER(as_ushort, halfBits)"
                               : "as_" + integerLike(probe.result, false).name;
  std::string text = fmt::format("{{ {} r = {};", variableType(probe.result, probe.lanes), value);
  for (unsigned lane = 0; lane < probe.lanes; ++lane) {
    text += fmt::format(" out[{}] = {}(r{});", slots.size(), bits,
                        probe.lanes == 1 ? "" : fmt::format(".s{:x}", lane));
    slots.push_back(probe);
  }
  return text + " }\n";
}

Suite makeSuite(const std::string& family, const NumberType& type, const char* standard,
                const std::map<unsigned, std::vector<Probe>>& probesByLanes,
                const plan::Extent& group = {1, 1, 1}) {
  Suite suite{.name = family + " of " + type.name,
              .type = type,
              .options = {fmt::format("-cl-std={}", standard)},
              .group = group};
  std::string body;
  for (const auto& [lanes, probes] : probesByLanes) {
    body += fmt::format("{{ typedef {} T; typedef {} U;\n", variableType(type, lanes),
                        vectorName(integerLike(type, false).name, lanes));
    for (const char* name : {"a", "b", "c"})
      body += fmt::format("T {} = {};\n", name, loadOperand(type, lanes, name));
    for (const Probe& probe : probes) body += record(probe, suite.slots);
    body += "}\n";
  }
  suite.source = std::string(kEither) + kPreamble;
  if (group == kGroupSize)
    suite.source += "EITHER(__attribute__((intel_reqd_sub_group_size(SUB_SIZE))), )";
  suite.source += fmt::format(kKernel, type.name, type.name == "half" ? "ushort" : type.name,
                              suite.slots.size(), suite.groupSize(), body);
  return suite;
}

}  // namespace

Launch Suite::launch(std::uint64_t groups) const {
  const std::uint64_t items = groups * groupSize();
  const Buffer operand{type.scalar, items + kMostLanes};
  return {.source = source,
          .kernel = "probe",
          .buffers = {operand,
                      operand,
                      operand,
                      {type.scalar, items},
                      {{term::kI64}, items * slots.size()}},
          .grid = plan::Geometry{3, {groups * group[0], group[1], group[2]}, group},
          .options = options};
}

std::vector<Suite> suites(std::uint64_t seed) {
  constexpr std::array kWidths{8U, 16U, 2U, 4U, 3U};
  std::vector<Suite> all;
  std::uint64_t turn = seed + 3;
  for (const NumberType& type : numberTypes()) {
    const unsigned width = kWidths.at(++turn % kWidths.size());
    // Pointers are generic in one version and not in the other, and only 3.0 has `ctz`.
    all.push_back(makeSuite("functions", type, type.scalar.type.isFloat() ? "CL1.2" : "CL3.0",
                            {{1, probesFor(type, 1)}, {width, probesFor(type, width)}}));
    if (type.scalar.type.bits() < 32) continue;
    all.push_back(makeSuite("atomics", type, "CL3.0", {{1, atomicProbes(type)}}));
    if (type.name != "int" && type.name != "ulong" && type.name != "float") continue;
    all.push_back(
        makeSuite("collectives", type, "CL3.0", {{1, collectiveProbes(type)}}, kGroupSize));
    all.push_back(makeSuite("non-uniform functions", type, "CL3.0", {{1, nonUniformProbes(type)}},
                            kGroupSize));
  }
  all.push_back(makeSuite("functions", halfType(), "CL1.2", {{1, probesFor(halfType(), 1)}}));
  return all;
}

}  // namespace clprove::test
