#include "prove/tiny_kernels.hpp"

#include <fmt/core.h>

#include <array>
#include <random>
#include <vector>

namespace clprove::testing {

namespace {

/// Draws without the standard distributions, which differ between libraries.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}
  unsigned below(unsigned bound) { return engine_() % bound; }
  std::string among(const std::vector<std::string>& choices) {
    return choices[below(choices.size())];
  }

 private:
  std::mt19937_64 engine_;
};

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

}  // namespace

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

}  // namespace clprove::testing
