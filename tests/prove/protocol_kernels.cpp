#include "prove/protocol_kernels.hpp"

#include <fmt/core.h>

#include <array>
#include <regex>

#include "prove/dice.hpp"

namespace clprove::testing {

namespace {

std::string orderAndScope(Dice& dice, const std::vector<std::string>& orders) {
  const std::string order = dice.among(orders);
  return fmt::format("memory_order_{}, memory_scope_{}", order,
                     dice.below(10) == 0 ? "work_group" : "device");
}

std::string litmusStatement(Dice& dice, unsigned item) {
  const std::string cell = dice.among({"x", "x", "x + 1", "x + 1", "x + 1", "x", "&near"});
  const std::string forLoad = orderAndScope(dice, {"relaxed", "acquire", "seq_cst"});
  const std::string forStore = orderAndScope(dice, {"relaxed", "release", "seq_cst"});
  const std::string forUpdate =
      orderAndScope(dice, {"relaxed", "relaxed", "acquire", "release", "acq_rel", "seq_cst"});
  const unsigned value = 1 + dice.below(2) + item % 2;
  switch (dice.below(14)) {
    case 0:
    case 1:
    case 2: return fmt::format("v = 4 * v + atomic_load_explicit({}, {});", cell, forLoad);
    case 3:
    case 4:
    case 5: return fmt::format("atomic_store_explicit({}, {}, {});", cell, value, forStore);
    case 6:
    case 7: {
      const std::string use = dice.among({"v = 4 * v + ", ""});
      const std::string kind = dice.among({"fetch_add", "exchange", "fetch_or"});
      return fmt::format("{}atomic_{}_explicit({}, {}, {});", use, kind, cell,
                         dice.below(3) == 0 ? 0 : value, forUpdate);
    }
    case 8: {
      const std::string kind = dice.among({"strong", "weak"});
      return fmt::format(
          "{{ int e = {}; v = 2 * v + atomic_compare_exchange_{}_explicit({}, &e, {}, "
          "memory_order_{}, memory_order_relaxed); v = 4 * v + e; }}",
          value % 2, kind, cell, value, dice.among({"relaxed", "acq_rel"}));
    }
    case 9:
    case 10: {
      const std::string flags =
          dice.among({"GLOBAL", "GLOBAL", "LOCAL", "LOCAL_MEM_FENCE | CLK_GLOBAL"});
      return fmt::format("atomic_work_item_fence(CLK_{}_MEM_FENCE, {});", flags,
                         orderAndScope(dice, {"acquire", "release", "acq_rel", "seq_cst"}));
    }
    case 11:
      return item == 0
                 ? fmt::format("out[4] = 7; atomic_store_explicit({}, 3, {});", cell, forStore)
                 : fmt::format("if (atomic_load_explicit({}, {}) == 3) v += out[4];", cell,
                               forLoad);
    case 12:
      return fmt::format("while (atomic_load_explicit({}, {}) == {}) {{}}", cell, forLoad, value);
    default: return fmt::format("if (in[g] > 0) atomic_store_explicit({}, 2, {});", cell, forStore);
  }
}

/// What a group does while it alone may.
std::string section(Dice& dice) {
  return dice.among({"out[0] += mine;", "out[0] += mine;", "out[0] += in[g]; out[1] ^= g;",
                     "out[0] = 2 * out[0] + mine;", "out[0] = max(out[0], mine);", "out[0] = mine;",
                     "out[4 + g] = mine; out[0] += mine;", "out[4 + g] = out[0]; out[0] += mine;",
                     "if (g != 1) out[0] += mine;", "out[0] += part[g];", "out[0] += part[0];",
                     "out[0] += part[(g + 1) % n];", "out[4 + out[1]++] = g; out[0] += mine;",
                     "__assert(g != 0 || out[1] < 2); out[1]++; out[0] += mine;"});
}

std::string protocol(Dice& dice) {
  const std::string acquire =
      orderAndScope(dice, {"acquire", "acquire", "acquire", "seq_cst", "relaxed"});
  const std::string release =
      orderAndScope(dice, {"release", "release", "release", "seq_cst", "relaxed"});
  const std::string both =
      orderAndScope(dice, {"acq_rel", "acq_rel", "seq_cst", "release", "acquire"});
  const std::string body = section(dice);
  const std::string unlock = fmt::format("{} atomic_store_explicit(x, 0, {});", body, release);
  const std::string gather = dice.among(
      {"for (int i = 0; i < n; i++) out[0] += part[i];",
       "for (int i = 0; i < n; i++) out[0] += part[i];",
       "for (int i = 1; i < n; i++) out[0] += part[i]; out[0] += mine;", "out[0] = part[0];"});
  switch (dice.below(8)) {
    case 0:
      return fmt::format(
          "int t = atomic_fetch_add_explicit(x, 1, memory_order_relaxed); while "
          "(atomic_load_explicit(x + 1, {}) != t) {{}} {} atomic_store_explicit(x + 1, t + 1, {});",
          acquire, body, release);
    case 1:
      return fmt::format("while (atomic_exchange_explicit(x, 1, {})) {{}} {}", acquire, unlock);
    case 2:
      return fmt::format(
          "for (int e = 0; !atomic_compare_exchange_weak_explicit(x, &e, g + 1, "
          "memory_order_acquire, memory_order_relaxed); e = 0) {{}} {}",
          unlock);
    case 3:
      return fmt::format(
          "while (atomic_load_explicit(x, memory_order_relaxed) || atomic_exchange_explicit(x, 1, "
          "{})) {{}} {}",
          acquire, unlock);
    case 4:
    case 5:
      return fmt::format("if (atomic_fetch_add_explicit(x, 1, {}) == n - {}) {{ {} }}", both,
                         dice.below(5) == 0 ? 2 : 1, gather);
    case 6:
      return fmt::format(
          "atomic_fetch_add_explicit(x, 1, {}); while (atomic_load_explicit(x, {}) != {}) {{}} "
          "out[4 + g] = part[(g + 1) % n]; if (g == 0) {{ {} }}",
          release, acquire, dice.below(5) == 0 ? "n - 1" : "n", gather);
    default:
      return fmt::format(
          "while (atomic_load_explicit(x, {}) != g) {{}} {} "
          "atomic_store_explicit(x, g + 1, {});",
          acquire, body, release);
  }
}

std::string mostly(Dice& dice, const std::string& order) {
  return "memory_order_" + (dice.below(8) == 0 ? "relaxed" : order);
}

/// One round of a barrier or of a lock, in which `$` stands for its number from 1, and `@` for what
/// the group does in it.
std::string oneRound(Dice& dice) {
  const std::string acquire = mostly(dice, "acquire");
  const std::string release = mostly(dice, "release");
  const std::string both = mostly(dice, "acq_rel");
  const std::string isShortOf = dice.among({"<", "<", "<", "!="});
  switch (dice.below(7)) {
    case 6:
      return fmt::format(
          "@ atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, {}, memory_scope_device); "
          "atomic_fetch_add_explicit(x, 1, memory_order_relaxed); while "
          "(atomic_fetch_add_explicit(x, 0, memory_order_relaxed) {} $ * n) {{}} "
          "atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, {}, memory_scope_device);",
          release, isShortOf, acquire);
    case 0:
      return fmt::format(
          "@ atomic_fetch_add_explicit(x, 1, {}); while (atomic_load_explicit(x, {}) {} $ * n - "
          "{}) {{}}",
          release, acquire, isShortOf, dice.below(6) == 0 ? "($ - 1)" : "0");
    case 1: {
      const std::string sense = dice.among({"$", "$ % 2", "$ % 2", "1"});
      const std::string reset = "atomic_store_explicit(x, 0, memory_order_relaxed);";
      const bool isLate = dice.below(5) == 0;
      return fmt::format(
          "@ if (atomic_fetch_add_explicit(x, 1, {0}) == n - 1) {{ {1} atomic_store_explicit(x + "
          "1, "
          "{2}, {3}); {4} }} else while (atomic_load_explicit(x + 1, {5}) != {2}) {{}}",
          both, isLate ? "" : reset, sense, release, isLate ? reset : "", acquire);
    }
    case 2:
      return fmt::format(
          "@ atomic_store_explicit(x + g, $, $ == 1 ? memory_order_release : {}); do v = "
          "atomic_load_explicit(x + (g + 1) % n, {}); while (v {} $); {}",
          release, acquire, isShortOf, dice.among({"", "", "out[4 + g] += v;"}));
    case 3:
      return fmt::format(
          "if (g == 0) {{ @ atomic_store_explicit(x, $, {}); }} else if (g == 1) {{ while "
          "(atomic_load_explicit(x, {}) {} $) {{}} @ }} else if ($ == 1) {}",
          release, acquire, isShortOf,
          dice.among({"atomic_store_explicit(x, 2, memory_order_relaxed);",
                      "atomic_fetch_add_explicit(x, 1, memory_order_relaxed);",
                      "v = atomic_fetch_or_explicit(x, 0, memory_order_acq_rel);",
                      "out[7] = atomic_load_explicit(x, memory_order_acquire);"}));
    case 4:
      return fmt::format("while (atomic_exchange_explicit(x, 1, {})) {{}} @ {}", acquire,
                         dice.below(4) == 0
                             ? "atomic_fetch_add_explicit(x, 0, memory_order_release); "
                               "atomic_store_explicit(x, 0, memory_order_relaxed);"
                             : "atomic_store_explicit(x, 0, " + release + ");");
    default:
      return fmt::format(
          "v = atomic_fetch_add_explicit(x, 1, memory_order_relaxed); while "
          "(atomic_load_explicit(x "
          "+ 1, {}) != v) {{}} @ atomic_store_explicit(x + 1, v + 1, {});",
          acquire, release);
  }
}

/// The two sides of a hand-over through `x`, by orders or by fences.
struct Relay {
  std::string fence(const std::string& order) {
    return usesFences
               ? fmt::format(
                     "atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, {}, memory_scope_device); ",
                     mostly(dice, order))
               : "";
  }
  std::string orderOf(const std::string& order) {
    return usesFences ? "memory_order_relaxed" : mostly(dice, order);
  }
  std::string signal(unsigned value, bool releases) {
    const std::string before = releases ? fence("release") : "";
    const std::string kind = dice.among({"store", "store", "exchange", "fetch_add", "fetch_or"});
    return fmt::format("{}atomic_{}_explicit(x, {}, {}); ", before, kind, value,
                       releases ? orderOf("release") : "memory_order_relaxed");
  }
  std::string await(bool acquires) {
    const std::string order = acquires ? orderOf("acquire") : "memory_order_relaxed";
    const std::string look =
        dice.among({"atomic_load_explicit(x, {})", "atomic_load_explicit(x, {})",
                    "atomic_fetch_add_explicit(x, 0, {})",
                    "(v = 1, atomic_compare_exchange_strong_explicit(x, &v, 1, {}, "
                    "memory_order_relaxed), v)"});
    const std::string isShort = dice.among({"== 0", "== 0", "< 1", "% 2 == 0"});
    return fmt::format("while ({} {}) {{}} {}", fmt::format(fmt::runtime(look), order), isShort,
                       acquires ? fence("acquire") : "");
  }

  Dice& dice;
  bool usesFences;
};

std::string flagsOfGroups(const std::string& name, unsigned groups, unsigned local = 1) {
  return fmt::format(
      "--std CL2.0 --kernel {} --global {} --local {} --buffer in=4 --buffer x=3 --buffer part=4 "
      "--buffer out=8 --arg in=0..2 --arg x=0 --arg out=0 --arg part=0",
      name, groups * local, local);
}

std::string sourceOfGroups(const std::string& name, const std::string& body) {
  return fmt::format(
      "kernel void {}(global const int* in, global atomic_int* x, global int* part, global int* "
      "out) {{\n  int g = get_group_id(0), n = get_num_groups(0), mine = in[g], v;\n{}}}\n",
      name, body);
}

}  // namespace

TinyKernel tinyTwoRoundKernel(std::uint64_t seed, const std::string& name) {
  Dice dice(seed);
  const std::string steps = oneRound(dice);
  const bool isLock = !steps.starts_with('@') && !steps.starts_with("if");
  const std::array<std::string, 3> work{
      isLock ? "out[0] += mine;" : "part[g] = mine;",
      isLock ? dice.among({"out[1] += mine;", "out[0] ^= g;", "out[1] = out[0];"})
             : dice.among({"out[g] = part[(g + 1) % n];", "out[g] = part[0];", ""}),
      dice.among({"", "", isLock ? "" : "part[g] = 0;", "out[4 + g] += out[(g + 1) % n];"})};
  std::string body;
  for (unsigned at = 0; at < 2; ++at) {
    const std::string numbered =
        std::regex_replace(steps, std::regex("[$]"), std::to_string(at + 1));
    body += fmt::format("  {}\n", std::regex_replace(numbered, std::regex("@"), work[at]));
  }
  const unsigned groups = isLock || dice.below(2) == 0 ? 2 : 3;
  return {sourceOfGroups(name, body + "  " + work[2] + "\n"), flagsOfGroups(name, groups)};
}

TinyKernel tinyTwoSetKernel(std::uint64_t seed, const std::string& name) {
  Dice dice(seed);
  const std::string set = dice.among({"g / 2", "g % 2"});
  if (dice.below(4) == 0) {
    const std::string count = dice.among(
        {"2", "2", "1", "1 + atomic_fetch_add_explicit(x + 1, 1, memory_order_relaxed)"});
    return {sourceOfGroups(
                name, fmt::format("  if (g < 2) {{ part[g] = mine; atomic_fetch_add_explicit(x, 1, "
                                  "memory_order_release); return; }}\n"
                                  "  for (v = {}; atomic_load_explicit(x, memory_order_acquire) < "
                                  "v;) {{}}\n  out[g] = part[{}];\n",
                                  count, dice.among({"g - 2", "g - 2", "3 - g", "v - 1"}))),
            flagsOfGroups(name, 4)};
  }
  const std::string cell = dice.among({"s", "s", "s", "s", "0", "g % 2"});
  const std::string work = fmt::format(
      fmt::runtime(
          dice.among({"out[{0}] += mine;", "out[{0}] = mine;", "out[4 + g] = out[{0}]++;",
                      "out[4 + g] = mine; out[{0}] += mine;", "out[{0}] += mine;",
                      "out[{0}] = part[g ^ 1];", "out[{0}] = part[g ^ 2];",
                      "out[4 + g] = mine; if (s) out[4] = 1;", "out[s ? g : g + 1] = mine;"})),
      cell);
  const std::string first = mostly(dice, "acq_rel");
  const std::string steps =
      dice.below(2) == 0
          ? fmt::format("if (atomic_fetch_add_explicit(x + s, 1, {}) == 1) {{ {} }}", first, work)
          : fmt::format(
                "while (atomic_exchange_explicit(x + s, 1, {})) {{}} {} "
                "atomic_store_explicit(x + s, 0, memory_order_release);",
                first, work);
  const bool readsPart = work.find("part") != std::string::npos;
  return {sourceOfGroups(name, fmt::format("  int s = {};\n  {}{}\n", set,
                                           readsPart ? "part[g] = mine; " : "", steps)),
          flagsOfGroups(name, 4) +
              dice.among({"", "", " --ensure 'out[0] + out[1] == in[0] + in[1] + in[2] + in[3]'"})};
}

TinyKernel tinyRelayKernel(std::uint64_t seed, const std::string& name) {
  Dice dice(seed);
  Relay relay{dice, dice.below(2) == 0};
  const bool isAtomic = dice.below(4) == 0;
  const std::string give =
      isAtomic ? "atomic_store_explicit(x + 1, 1, memory_order_relaxed); " : "part[0] = 1; ";
  const std::string take = isAtomic
                               ? "__assert(atomic_load_explicit(x + 1, memory_order_relaxed)); "
                               : "out[0] = part[0]; ";
  std::array<std::string, 3> parties;
  const unsigned trips = dice.below(6) == 0 ? 2 : 1;
  parties[0] = fmt::format("for (int i = 0; i < {}; i++) {{ {}if (i == 0) {{ {}}} }} ", trips, give,
                           relay.signal(1, true));
  if (dice.below(3) == 0) parties[0] += relay.signal(3, dice.below(2) == 0);
  if (dice.below(3) == 0) parties[1] = relay.fence("release");
  parties[1] += relay.await(true) + take;
  const bool passesOn = dice.below(2) == 0;
  if (dice.below(4) != 0) parties[2] = relay.await(passesOn);
  parties[2] += dice.among({"",
                            "for (int i = 0; i < 2; i++) out[1] += atomic_load_explicit(x + 2, "
                            "memory_order_relaxed); "});
  if (dice.below(6) != 0) parties[2] += relay.signal(3, passesOn);
  const unsigned first = dice.below(3);
  std::string body;
  for (unsigned group = 0; group < 3; ++group)
    body += fmt::format("  if (g == {}) {{ {}}}\n", group, parties[(first + group) % 3]);
  return {sourceOfGroups(name, body), flagsOfGroups(name, 3)};
}

TinyKernel tinyGroupWaitKernel(std::uint64_t seed, const std::string& name) {
  Dice dice(seed);
  const auto barrier = [&](const std::string& flags) {
    return dice.below(10) == 0 ? "" : fmt::format("barrier(CLK_{}_MEM_FENCE);", flags);
  };
  const bool isLock = dice.below(2) == 0;
  const std::string acquire = mostly(dice, "acquire");
  const std::string attempt = isLock ? fmt::format("!atomic_exchange_explicit(x, 1, {})", acquire)
                                     : fmt::format("atomic_load_explicit(x, {}) == g", acquire);
  std::string body = "  local int has, failed;\n  int l = get_local_id(0);\n  v = 0;\n";
  body +=
      dice.among({"", "  if (l == 0) has = failed = 0;\n", "  if (l == 0) has = 1, failed = 0;\n"});
  body += "  do {\n    " + barrier("LOCAL");
  body += fmt::format("\n    if (l == 0) {{ has = {}; {} }}\n    ", attempt,
                      dice.among({"", "", "", "if (!has) failed = 1;", "if (!has) part[g] = 1;",
                                  "if (!has) v = 1;"}));
  body += barrier(dice.below(6) == 0 ? "LOCAL" : "LOCAL_MEM_FENCE | CLK_GLOBAL");
  body += dice.among({"", "", "", "\n    if (l == 1) v = min(v + 1, 2);"});
  body += "\n  } while (!has);\n  if (l == 1) out[0] = 2 * out[0] + mine;\n  ";
  body += dice.among({"", "out[4 + 2 * g + l] = v; ", "if (l == 0) part[2 + g] = failed; "});
  body += barrier("GLOBAL");
  const std::string next = isLock ? "0" : "g + 1";
  body += fmt::format("\n  if (l == 0) atomic_store_explicit(x, {}, {});\n", next,
                      mostly(dice, "release"));
  return {sourceOfGroups(name, body), flagsOfGroups(name, 2, 2)};
}

TinyKernel tinyLitmusKernel(std::uint64_t seed, const std::string& name) {
  Dice dice(seed);
  constexpr std::array<std::array<unsigned, 2>, 5> kShapes{
      {{2, 1}, {2, 1}, {2, 2}, {3, 1}, {3, 3}}};
  const auto [global, local] = kShapes[dice.below(kShapes.size())];
  const std::string barrier =
      dice.among({"", "", "", "barrier(CLK_LOCAL_MEM_FENCE);", "barrier(CLK_GLOBAL_MEM_FENCE);"});
  std::string body;
  for (unsigned half = 0; half < 2; ++half) {
    for (unsigned item = 0; item < global; ++item) {
      body += fmt::format("  if (g == {}) {{ {}", item, litmusStatement(dice, item));
      if (global == 2 && dice.below(2) == 0) body += " " + litmusStatement(dice, item);
      body += " }\n";
    }
    if (half == 0) body += "  " + barrier + "\n";
  }
  return {
      fmt::format("kernel void {}(global const int* in, global atomic_int* x, global int* out) {{\n"
                  "  local atomic_int near;\n"
                  "  int g = get_global_id(0), v = 0;\n"
                  "  if (get_local_id(0) == 0) atomic_init(&near, 0);\n"
                  "  barrier(CLK_LOCAL_MEM_FENCE);\n"
                  "{}  out[g] = v;\n}}\n",
                  name, body),
      fmt::format("--std CL2.0 --kernel {} --global {} --local {} --buffer in=4 --buffer x=2 "
                  "--buffer out=5 --arg in=0..2 --arg x=0 --arg out=0",
                  name, global, local)};
}

TinyKernel tinyProtocolKernel(std::uint64_t seed, const std::string& name) {
  Dice dice(seed);
  const unsigned groups = dice.below(3) == 0 ? 2 : 3;
  const unsigned local = groups == 2 ? 2 : 1;
  const std::string start = dice.among(
      {"if (l == 0) part[g] = mine;", "if (l == 0) part[g] = mine;",
       "if (l == get_local_size(0) - 1) part[g] = mine;", "if (l == 0 && g != 1) part[g] = mine;"});
  const std::string flags = dice.among({"LOCAL", "GLOBAL", "GLOBAL"});
  const std::string steps = protocol(dice);
  const std::string sum = groups == 2 ? "in[0] + in[1]" : "in[0] + in[1] + in[2]";
  return {
      fmt::format("kernel void {}(global const int* in, global atomic_int* x, global int* part, "
                  "global int* out) {{\n"
                  "  int g = get_group_id(0), n = get_num_groups(0), l = get_local_id(0);\n"
                  "  int mine = in[g];\n  {}\n  barrier(CLK_{}_MEM_FENCE);\n"
                  "  if (l == 0) {{ {} }}\n}}\n",
                  name, start, flags, steps),
      fmt::format(
          "--std CL2.0 --kernel {} --global {} --local {} --buffer in=4 --buffer x=2 "
          "--buffer part=3 --buffer out=8 --arg in=0..2 --arg x=0 --arg out=0 --arg part=0{}",
          name, groups * local, local,
          dice.below(2) == 0 ? "" : " --ensure 'out[0] == " + sum + "'")};
}

TinyKernel tinyHandoverKernel(std::uint64_t seed, const std::string& name) {
  Dice dice(seed);
  const std::string pair = dice.among({"from = 0, to = 1", "from = 8, to = 7", "from = 8, to = 0"});
  const std::string release = orderAndScope(dice, {"release", "release", "relaxed"});
  const std::string acquire = orderAndScope(dice, {"acquire", "acquire", "relaxed"});
  return {fmt::format("kernel void {}(global atomic_int* x, global int* out) {{\n"
                      "  int g = get_group_id(0), {};\n"
                      "  if (g == from) {{ out[0] = 1; atomic_store_explicit(x, 1, {}); }}\n"
                      "  if (g == to && atomic_load_explicit(x, {})) out[1] = out[0];\n}}\n",
                      name, pair, release, acquire),
          fmt::format(
              "--std CL2.0 --kernel {} --global 9 --local 1 --buffer x=1 --buffer out=2 --arg x=0",
              name)};
}

}  // namespace clprove::testing
