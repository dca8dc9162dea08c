#include "prove/tiny_kernels.hpp"

#include <fmt/core.h>

#include <array>
#include <vector>

#include "prove/dice.hpp"

namespace clprove::testing {

namespace {

std::string condition(Dice& dice) {
  return dice.among(
      {"g == 0", "g != 0", "l == 1", "g == 1", "v == 0", "v > 1", "in[g] > 0", "in[0] == 1"});
}

std::string atomic(Dice& dice) {
  const std::string cell =
      dice.among({"&cell[0]", "&cell[0]", "&cell[1]", "&shared", "&cell[v & 1]"});
  const std::string value = dice.among({"1", "1", "g", "g + 1", "v", "in[g]", "0"});
  const std::string op = dice.among({"add", "add", "sub", "xchg", "max", "or", "inc", "cmpxchg"});
  const std::string use = dice.among({"v = ", "v += ", ""});
  if (op == "inc") return fmt::format("{}atomic_inc({});", use, cell);
  return fmt::format("{}atomic_{}({}, {}{});", use, op, cell, op == "cmpxchg" ? "0, " : "", value);
}

std::string synchronisation(Dice& dice) {
  const std::string acquire = dice.among({"acquire", "acquire", "seq_cst", "relaxed"});
  const std::string release = dice.among({"release", "release", "seq_cst", "relaxed"});
  const std::string load = fmt::format("atomic_load_explicit(flag, memory_order_{})", acquire);
  const auto store = [&](int value) {
    return fmt::format("atomic_store_explicit(flag, {}, memory_order_{});", value, release);
  };
  switch (dice.below(4)) {
    case 0:
      return fmt::format(
          "{{ while (atomic_exchange_explicit(flag, 1, memory_order_{})) {{}} v += out[7]++; {} }}",
          acquire, dice.below(6) == 0 ? "" : store(0));
    case 1:
      return fmt::format("{{ if (g == 1) {{ out[6] = 5; {} }} else if ({}) v += out[6]; }}",
                         store(1), load);
    case 2:
      return fmt::format(
          "{{ if (g == 1) {{ out[6] = 5; {} }} else {{ while (!{}) {{}} v += out[6]; }} }}",
          store(1), load);
    default:
      return fmt::format(
          "{{ int seen = atomic_or(&cell[1], 0), guess; do {{ guess = seen; seen = "
          "atomic_cmpxchg(&cell[1], guess, {}); }} while (seen != guess); }}",
          dice.among({"guess + g + 1", "guess + in[g]", "2 * guess + g"}));
  }
}

std::string statement(Dice& dice) {
  const unsigned kind = dice.below(16);
  if (kind < 6) return atomic(dice);
  if (kind < 8) return synchronisation(dice);
  if (kind < 10) {
    return fmt::format("barrier({});", dice.among({"CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE",
                                                   "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"}));
  }
  if (kind < 13) {
    return dice.among({"out[4 + (v & 3)] = g;", "out[4 + (v & 3)] = v;", "out[4 + g] = v;",
                       "v += out[4 + (g ^ 1)];", "v += shared;", "v += cell[0];", "out[4] = 1;",
                       "__assert(v != 3);", "__assert(v < 4);"});
  }
  const std::string test = condition(dice);
  return fmt::format("if ({}) {{ {} }}", test, statement(dice));
}

/// An atomic, and then a write or an assertion that is safe only by what the atomic returns.
std::string claim(Dice& dice) {
  const std::string key = dice.among({"0", "0", "1", "k", "k", "(g & 1)"});
  const std::string cell = fmt::format("&{}[{}]", dice.among({"cell", "cell", "shared"}), key);
  const std::string row = dice.below(6) == 0 ? "0" : key;
  const auto onResult = [&](const std::string& call, const std::vector<std::string>& uses) {
    const std::string use = dice.among(uses);
    return fmt::format("{{ int r = atomic_{}, row = 12 * {}; {} }}",
                       fmt::format(fmt::runtime(call), cell), row, use);
  };
  const std::string own = "out[row] = g + 1;";
  switch (dice.below(8)) {
    case 0:
    case 1:
      return onResult(dice.among({"inc({})", "inc({})", "add({}, 2)", "dec({})", "add({}, g & 1)"}),
                      {"out[row + r] = g;", "out[row + 3 + r] = g;", "out[row + r / 2] = g;",
                       "out[2 - r] = g;", "if (r == 0) " + own, "if (r < 2) " + own, "v = r;",
                       "__assert(r < 2);", "__assert(r < 3);"});
    case 2:
      return onResult(
          dice.among({"add({}, in[g])", "add({}, in[g])", "add({}, in[g] - 1)"}),
          {"if (in[g] > 0) out[row + r] = g;", "if (in[g] > 0) out[row + r + in[g] - 1] = g;",
           "out[row + r] = g;", "if (in[g] > 0) out[row + r + v] = g;", "__assert(r <= 3);"});
    case 3:
      return onResult(dice.among({"cmpxchg({}, 0, 1)", "cmpxchg({}, 0, g)", "cmpxchg({}, 0, in[g])",
                                  "cmpxchg({}, g & 1, 2)", "xchg({}, 1)", "xchg({}, g)"}),
                      {"if (r == 0) " + own, "if (r == 0) " + own, "if (r != 1) " + own,
                       "if (r == 0 && in[g]) " + own});
    case 4:
      return onResult(dice.among({"or({}, 1)", "or({}, 1 << k)", "xor({}, 1)", "max({}, 1)",
                                  "max({}, g)", "and({}, 2)"}),
                      {"if (r == 0) " + own, "if ((r & 1) == 0) " + own, "if (r < g) " + own});
    case 5:
      return dice.among({"if (l == 0) cell[0] = 0;", "if (g == 0) cell[k] = 0;",
                         "if (l == 0) shared[0] = 0;", "atomic_xchg(cell, 0);"});
    case 6: return "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";
    default:
      return dice.among(
          {"if (in[g] > 0) out[atomic_inc(cell)] = g; else out[2 - atomic_inc(cell + 1)] = g;",
           "{ if (in[g] > 0) out[atomic_inc(cell)] = g; out[3 - atomic_inc(cell + 1)] = g; }",
           "{ barrier(CLK_LOCAL_MEM_FENCE); __assert(v < shared[0]); }"});
  }
}

}  // namespace

TinyKernel tinyClaimingKernel(std::uint64_t seed, const std::string& name) {
  Dice dice(seed);
  constexpr std::array<std::array<unsigned, 2>, 4> kShapes{{{2, 2}, {2, 1}, {3, 3}, {3, 1}}};
  const auto [global, local] = kShapes[dice.below(kShapes.size())];
  std::string body;
  for (unsigned count = 1 + dice.below(global == 2 ? 3 : 2); count > 0; --count) {
    const std::string step = claim(dice);
    const bool isGuarded = step.find("barrier") == std::string::npos && dice.below(3) == 0;
    body += fmt::format("  {}{}\n", isGuarded ? "if (in[g] != 1) " : "", step);
  }
  return {
      fmt::format("kernel void {}(global const int* in, global const int* key, global int* cell, "
                  "global int* out) {{\n"
                  "  local int shared[2];\n"
                  "  int g = get_global_id(0), l = get_local_id(0), k = key[g], v = 0;\n"
                  "  if (l == 0) shared[0] = shared[1] = 0;\n"
                  "  barrier(CLK_LOCAL_MEM_FENCE);\n"
                  "{}}}\n",
                  name, body),
      fmt::format("--kernel {} --global {} --local {} --buffer in=3 --buffer key=3 --buffer cell=2 "
                  "--buffer out=24 --arg in=0..2 --arg key=0..1 --arg cell={}",
                  name, global, local, dice.below(4) == 0 ? "0..1" : "0")};
}

TinyKernel tinyConcurrentKernel(std::uint64_t seed, const std::string& name) {
  Dice dice(seed);
  constexpr std::array<std::array<unsigned, 2>, 6> kShapes{
      {{2, 2}, {2, 1}, {3, 3}, {3, 1}, {2, 2}, {4, 2}}};
  const auto [global, local] = kShapes[dice.below(kShapes.size())];
  std::string body;
  for (unsigned count = 1 + dice.below(global == 2 ? 5 : global == 3 ? 3 : 2); count > 0; --count)
    body += "  " + statement(dice) + "\n";
  return {fmt::format("kernel void {}(global const int* in, global int* cell, global atomic_int* "
                      "flag, global int* out) {{\n"
                      "  local int shared;\n"
                      "  int g = get_global_id(0), l = get_local_id(0), v = 0;\n"
                      "  if (l == 0) shared = 0;\n"
                      "  barrier(CLK_LOCAL_MEM_FENCE);\n"
                      "{}  out[g] = v;\n}}\n",
                      name, body),
          fmt::format("--std CL2.0 --kernel {} --global {} --local {} --buffer in=4 --buffer "
                      "cell=2 --buffer flag=1 --buffer out=8 "
                      "--arg in=0..2 --arg cell=0 --arg flag=0 --arg out=0",
                      name, global, local)};
}

TinyKernel tinyIndexingKernel(std::uint64_t seed, const std::string& name) {
  Dice dice(seed);
  const auto index = [&] {
    if (dice.below(3) != 0) return std::string("g");
    return dice.among({"g + 1", "g ^ 1", "g ^ 4", "23 - g", "l", "g / 2", "(g + 4) % 24", "2 * g",
                       "l * 6 + group", "group * 3 + l", "group == 4 ? l : g",
                       "g - l + (in[g] & 3)", "in[g] == 77 ? 0 : g", "g == 23 ? 24 : g"});
  };
  const std::string guard = dice.among({"1", "1", "g < n", "l == 0", "group != 2", "in[g] > 0"});
  const std::string target = index();
  const std::string source = index();
  const std::string value = dice.among({"in[{}]", "in[{}] + 1", "out[{}] + 1", "1 + 0 * ({})"});
  const std::string assignment =
      fmt::format("if ({}) out[{}] = {};", guard, target, fmt::format(fmt::runtime(value), source));
  const std::string wait = dice.among({"", "barrier(CLK_GLOBAL_MEM_FENCE);",
                                       "if (group < 5) barrier(0);", "if (g < 22) barrier(0);"});
  const std::string after =
      dice.among({"", "", "atomic_inc(&out[24]);", "if (g == 9) out[24] = 2;"});
  const unsigned referenceItems = dice.below(5) == 0 ? 23 : 24;
  return {fmt::format("kernel void {0}(global const int* in, global int* out, int n) {{\n"
                      "  int g = get_global_id(0), l = get_local_id(0), group = get_group_id(0);\n"
                      "  {1}\n  {2}\n  {3}\n}}\n"
                      "void {0}_ref(global const int* in, global int* out, int n) {{\n"
                      "  for (int g = 0; g < {4}; g++) {{\n    int l = g % 4, group = g / 4;\n    "
                      "{1}\n    {3}\n  }}\n}}\n",
                      name, assignment, wait, after, referenceItems),
          fmt::format("--kernel {} --global 24 --local 4 --buffer in=24 --buffer out=25", name)};
}

TinyKernel tinyLoopingKernel(std::uint64_t seed, const std::string& name) {
  return {fmt::format("kernel void {}(global int* a, int n) {{\n  for (int i = get_global_id(0); i "
                      "{} n; i += {}) a[i] = i;\n}}\n",
                      name, seed % 2 == 0 ? "<" : "<=", 2 + seed % 3),
          "--global 3 --arg n=0..2000 --buffer a=n"};
}

TinyKernel tinyMergingKernel(std::uint64_t seed, const std::string& name) {
  Dice dice(seed);
  const auto usually = [&](const std::string& right, const std::string& wrong) {
    return dice.below(8) == 0 ? wrong : right;
  };
  const std::string first = usually("a < middle", "a <= middle");
  const std::string second = usually("b < end", "b <= end");
  const std::string start = usually("a", "a / 2");
  const std::string step = dice.among({"out[to++] = in[b] < in[a] ? in[b++] : in[a++];",
                                       "if (in[a] == in[b]) out[to++] = in[a++]; else b++;",
                                       "{ out[to] = in[a]; if (in[b++] > 0) to += 2; }"});
  const std::string rest = dice.among({"", "while (b < end && to < end) out[to++] = in[b++];",
                                       "while (a < middle) out[to++] = in[a++];"});
  return {fmt::format("kernel void {}(global const int* in, global int* out) {{\n"
                      "  uint a = 6 * get_global_id(0), middle = a + 3, b = middle, end = a + 6;\n"
                      "  uint to = {};\n  while ({} && {}) {}\n  {}\n}}\n",
                      name, start, first, second, step, rest),
          fmt::format("--kernel {} --global 2 --local 1 --buffer in=12 --buffer out=12", name)};
}

TinyKernel tinyTicketKernel(std::uint64_t seed, const std::string& name) {
  Dice dice(seed);
  const std::string use =
      dice.among({"out[t] = in[g];", "out[g] = in[t];", "out[g] = in[g];", "out[t] = in[t];"});
  const std::string claim = dice.among(
      {"out[0] == in[0]", "out[0] + out[1] + out[2] == in[0] + in[1] + in[2]", "next[0] == 3"});
  return {fmt::format("kernel void {}(global const uint* in, global int* next, global uint* out) "
                      "{{\n  int g = get_global_id(0), t = atomic_inc(next);\n  {}\n}}\n",
                      name, use),
          fmt::format("--kernel {} --global 3 --local 1 --buffer in=3 --buffer next=1 --buffer "
                      "out=3 --arg next=0 --arg in=0..3 --ensure '{}'",
                      name, claim)};
}

}  // namespace clprove::testing
