#include "generator.hpp"

#include <fmt/core.h>

#include <array>
#include <string_view>
#include <utility>

#include "grammar.hpp"

namespace clprove::test {
namespace {

constexpr std::uint64_t kInputCells = 16;
constexpr std::uint64_t kOutputCellsEach = 4;
constexpr std::string_view kBodyStart = "  // Generated statements.\n";

constexpr const char* kFrame = R"(typedef struct {{ ushort low; uint high; }} Pair$;
constant uint table$[4] = {{3, 0, 0x80000001, 12}};
uint helper$(uint p, uint q) {{ if (p > q) return p - q; return q >> 1; }}
void swap$(uint* p, uint* q) {{ uint t = *p; *p = *q; *q = t; }}
kernel void kernel$(global const uint* in, global uint* out) {{
  const uint size = {0}, l = get_local_id(0), g = get_global_id(0), group = get_group_id(0);
  local uint tmp[{0}];
  global uint* mine = out + 4 * g;
  uint x = in[g], y = in[g + 8], z = l;
  uint a[4];
  a[0] = x; a[1] = 1; a[2] = y;
  uint4 v = (uint4)(x, y, g, 2);
  Pair$ s = {{7, y}};
  ulong wide = x;
{1}{2}  mine[0] += x + 3u * y + z;
  mine[1] ^= a[0] + a[1] * 3u + a[2] * 5u + a[3] * 7u;
  mine[2] += (v.x ^ v.z) + v.y - v.w + s.low + s.high + (uint)(wide >> 16);
}}
)";

std::string replaced(std::string text, std::string_view from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace

Generated generateKernel(std::uint64_t seed) {
  constexpr std::array<std::pair<unsigned, unsigned>, 4> kShapes{{{2, 2}, {4, 2}, {3, 3}, {8, 4}}};
  const auto [global, local] = kShapes.at(seed % kShapes.size());
  const Body body = randomBody(seed);
  const std::string suffix = std::to_string(seed);
  const term::Scalar cell{term::kI32};
  return {{replaced(fmt::format(kFrame, local, kBodyStart, body.text), "$", suffix),
           "kernel" + suffix,
           global,
           local,
           {{cell, kInputCells}, {cell, kOutputCellsEach * global}}},
          body.mayBeFaulty};
}

Launch withMutant(const Launch& launch, const std::string& name, std::mt19937_64& random) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kChanges{
      {{" + ", " | "},
       {" - ", " ^ "},
       {" ^ ", " + "},
       {" < ", " <= "},
       {" > ", " >= "},
       {" == ", " >= "},
       {" && ", " || "},
       {"(int)", "(uint)"},
       {"(char)", "(uchar)"}}};
  std::string mutant =
      replaced(launch.source.substr(launch.source.find("kernel void")), launch.kernel, name);
  const std::size_t body = mutant.find(kBodyStart);
  for (std::size_t at = std::string::npos; at == std::string::npos;) {
    const auto& [from, to] = kChanges.at(random() % kChanges.size());
    at = mutant.find(from, body + random() % (mutant.size() - body));
    if (at != std::string::npos) mutant.replace(at, from.size(), to);
  }
  Launch both = launch;
  both.source += mutant;
  return both;
}

Memory randomInput(const Launch& launch, std::mt19937_64& random) {
  constexpr std::array<std::uint64_t, 5> kEdges{0, 255, 0x7fffffff, 0x80000000, 0xffffffff};
  Memory memory;
  for (const Buffer& buffer : launch.buffers)
    for (auto& cell : memory.emplace_back(buffer.count)) {
      const auto kind = random() % 4;
      cell = kind < 2 ? random() % 8 : kind == 2 ? kEdges.at(random() % 5) : random() >> 32;
    }
  return memory;
}

}  // namespace clprove::test
