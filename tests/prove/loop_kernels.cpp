#include "prove/loop_kernels.hpp"

#include <fmt/core.h>

#include <random>
#include <vector>

namespace clprove::testing {
namespace {

class LoopGrammar {
 public:
  explicit LoopGrammar(std::uint64_t seed) : random_(seed) {}

  LoopKernel kernel() {
    const unsigned local = 1 + pick(4);
    const bool follows = pick(2) == 0;
    type_ = oneOf({"int", "int", "uint", "long", "size_t", "short"});
    std::string body;
    for (unsigned parts = 1 + pick(2); parts > 0; --parts) body += "  {\n    " + part() + "\n  }\n";
    const std::string global =
        follows ? fmt::format("roundup({},{})", oneOf({"n", "m", "ceildiv(n,2)"}), local)
                : std::to_string(local * (1 + pick(3)));
    return {fmt::format("kernel void k(global const int* in, global int* a, global int* b, global "
                        "const int* at, int n, int m) {{\n"
                        "  local int t[16], carry;\n  typedef {} T;\n"
                        "  T g = get_global_id(0), G = get_global_size(0), l = get_local_id(0), L "
                        "= get_local_size(0);\n{}}}\n",
                        type_, body),
            fmt::format("--global {}{} --buffer in=n*m --buffer a=n*m --buffer b=n*m --buffer at=n "
                        "--arg at=0..{}",
                        global, follows || pick(4) != 0 ? fmt::format(" --local {}", local) : "",
                        slip("n-1", {"n"}))};
  }

  PlantedFault planted() {
    const std::string far = std::to_string(1000 + pick(1 << 20));
    const std::string flags =
        "--global 256 --local 64 --arg m=1..INT_MAX --arg n=1..INT_MAX --buffer a=n --buffer b=n*2";
    const auto make = [&](const std::string& body, const std::string& right,
                          const std::string& wrong, const std::string& more = "") {
      const std::string form =
          "kernel void k(global int* a, global int* b, int n, int m) {{\n  local int t[64];\n  "
          "long g = get_global_id(0), l = get_local_id(0);\n  " +
          body + "\n}}\n";
      return PlantedFault{fmt::format(fmt::runtime(form), right),
                          fmt::format(fmt::runtime(form), wrong), flags + more};
    };
    const std::string stride =
        oneOf({"for (long i = g; i < n; i += 256)", "for (long i = n - 1 - g; i >= 0; i -= 256)",
               "for (long j = 0, i = g; i < n; i = g + ++j * 256)"});
    const std::string chunks = "for (long c = 0; c * 64 < n; c++) {{ ";
    switch (pick(11)) {
      case 0: return make(stride + " a[{}] = i;", "i", "i == " + far + " ? n : i");
      case 1: return make(stride + " a[{}] = i;", "i", "i - (i == " + far + ")");
      case 2: return make(stride + " a[i] = 100 / {};", "(i + 1)", "(i - " + far + ")");
      case 3:
        return make(stride + " {{ int v; if ({}) v = 1; a[i] = v; }}", "i < n", "i != " + far);
      case 4:
        return make(chunks +
                        "t[l] = c; barrier(CLK_LOCAL_MEM_FENCE); int v = t[63 - l]; {} "
                        "barrier(CLK_LOCAL_MEM_FENCE); }}",
                    "", "if (c != " + far + ")");
      case 5:
        return make(chunks + "if ({}) break; barrier(CLK_LOCAL_MEM_FENCE); }}", "c == " + far,
                    "c == " + far + " + l / 63");
      case 6:
        return make(
            "for ({} i = g; i < n; i += " + std::to_string(256 * (1 + pick(9))) + ") a[i] = 1;",
            "long", "int");
      case 7: return make(stride + " b[{} + 1] = i;", "2 * i", "2 * (int)i");
      case 8: return make(stride + " a[({})i] = i;", "uint", oneOf({"char", "short"}));
      case 9:
        return make("if (g == 0) for ({} r = 0; r < m; r++) b[(r + n) / 2] = 0;", "uint", "int",
                    " --assume m<=n");
      default: return make("if (g == 0) for (int i = 0; i {} n; i++) a[0] = i;", "<", "<=");
    }
  }

 private:
  unsigned pick(std::size_t count) { return random_() % count; }
  std::string oneOf(const std::vector<std::string>& texts) { return texts[pick(texts.size())]; }
  std::string slip(const std::string& right, const std::vector<std::string>& wrong) {
    return pick(14) == 0 ? oneOf(wrong) : right;
  }
  std::string below() { return slip("<", {"<="}); }
  std::string barrier() {
    return slip("barrier(CLK_LOCAL_MEM_FENCE);",
                {"", "barrier(CLK_GLOBAL_MEM_FENCE);", "if (l < n) barrier(CLK_LOCAL_MEM_FENCE);",
                 "if (m > 1) barrier(CLK_LOCAL_MEM_FENCE);"});
  }
  std::string output() { return outputs_++ % 2 == 0 ? "a" : slip("b", {"a"}); }

  /// Each `i` below the end comes up once in the launch.
  std::string shared(const std::string& end, const std::string& body) {
    const std::string step = slip("G", {"L", "G - 1 + (G == 1)", "G + 1"});
    switch (pick(9)) {
      case 0:
        return fmt::format("for (long i = {} - {} - (long)g; i >= {}; i -= {}) {}", end,
                           slip("1", {"0"}), slip("0", {"-1"}), step, body);
      case 1:
        return fmt::format(
            "T c = ({0} + G - 1) / G; for (T i = g * c; i {1} min((T)(g * c + c + {2}), (T)({0})); "
            "i++) {3}",
            end, below(), slip("0", {"1"}), body);
      case 2:
        return fmt::format("T i = g; while (1) {{ if (!(i {} {})) break; {} i += {}; }}", below(),
                           end, body, step);
      case 3:
        return fmt::format(
            "T i = g; for (; i + {0} < {1}; i += {2}) {{ {3} i += G; {3} }} if (i {4} {1}) {3}",
            slip("G", {"0"}), end, step, body, below());
      case 4:
        return fmt::format("T i = g; if ({}) do {{ {} i += {}; }} while (i {} {});",
                           slip("i < " + end, {"1"}), body, step, below(), end);
      case 5:
        return fmt::format(
            "for (global const int* p = in + g; p {} in + {}; p += {}) {{ T i = p - in; {} }}",
            below(), end, step, body);
      case 6:
        return fmt::format(
            "for (T j = 0; j != {} + {}; j++) {{ if (j % G != {}) continue; T i = j; {} }}", end,
            slip("0", {"1"}), slip("g", {"l"}), body);
      default:
        return fmt::format("for (T i = {}; i {} {}; i += {}) {}", slip("g", {"l"}), below(), end,
                           step, body);
    }
  }

  std::string cell() {
    return slip(oneOf({"i * m + j", "j * n + i", "(n - 1 - i) * m + j"}),
                {"i * n + j", "i + j", "j * m + i", "(n - i) * m + j"});
  }

  std::string row() {
    const std::string out = output();
    switch (pick(9)) {
      case 0:
        return fmt::format("for (T j = 0; j {} m; j++) {}[{}] += j + i;", below(), out, cell());
      case 1:
        return fmt::format("for (T j = m; j-- > {};) {}[{}] = i;", slip("0", {"0 && (j -= 1, 1)"}),
                           out, cell());
      case 2:
        return fmt::format(
            "{{ int s{}; for (T j = {}; j < m; j++) {{ if (in[{}] == 3) break; s = j; }} {}[i] = "
            "in[s]; }}",
            slip(" = 0", {"", " = m", " = -1"}), slip("0", {"1"}), cell(), out);
      case 3:
        return fmt::format(
            "{{ T w = i * m + {}; for (T j = 0; j < m; j++) if (in[j] > 0) {}[w{}] = i; }}",
            slip("0", {"1"}), out, slip("++", {" += 2", " += 1"}));
      case 4:
        return fmt::format(
            "{{ int lo = 0, hi = n + {}; while (lo < hi) {{ int mid = (lo + hi) / 2; if (at[mid] < "
            "i) lo = mid + 1; else hi = mid; }} {}[i] = in[{}]; }}",
            slip("0", {"1"}), out, slip("min(lo, n - 1)", {"lo"}));
      case 5:
        return fmt::format(
            "{{ int s = 0; for (T j = at[i]; j {} at[n - 1]; j++) s += in[at[j + {}] * m]; {}[i] = "
            "s; }}",
            below(), slip("1", {"2"}), out);
      case 6:
        return fmt::format(
            "{{ int p[4]; T c = min(m, {}); for (T j = {}; j < c; j++) p[j] = j; for (T j = 0; j "
            "{} c; j++) {}[i * m + p[j]] = i; }}",
            slip("4", {"5"}), slip("0", {"1"}), below(), out);
      case 7:
        return fmt::format(
            "{{ for (T j = 1; j {} m; j *= 2) {}[i * m + j] = in[i * m + j - {}]; }}", below(), out,
            slip("1", {"2"}));
      default:
        return fmt::format("{}({} + at[i] * m{});", slip("atomic_inc", {"++*"}), out,
                           slip("", {" + m"}));
    }
  }

  std::string together() {
    const std::string out = output();
    const std::string result =
        fmt::format("if (l == {} && get_group_id(0) {} n) {}[get_group_id(0)] = ", slip("0", {"l"}),
                    below(), out);
    const std::string end = " barrier(CLK_LOCAL_MEM_FENCE);";
    switch (pick(6)) {
      case 0:
        return fmt::format(
                   "int s = 0; for (T c = {}; c < n; c += L) {{ {} t[l] = c + l {} n ? in[c + l] : "
                   "0; {} for (T j = 0; j {} L; j++) s += t[j]; {} }} {}s;",
                   slip("0", {"l"}), slip("", {"if (c + l < n)"}), below(), barrier(), below(),
                   barrier(), result) +
               end;
      case 1:
        return fmt::format(
                   "int s = 0; for (T c = 0; c < n; c += L) {{ T k = min((T)L, (T)(n - c)); if (l "
                   "< k) t[l] = in[c + l]; {} for (T j = 0; j < {}; j++) s += t[j]; {} }} {}s;",
                   barrier(), slip("k", {"L"}), barrier(), result) +
               end;
      case 2:
        return fmt::format(
                   "t[l] = g; for (T d = L / 2; d > 0; d /= 2) {{ {} if (l {} d) t[l] += t[l + d]; "
                   "}} {} {}t[0];",
                   barrier(), below(), barrier(), result) +
               end;
      case 3:
        return fmt::format(
                   "if (l == {}) carry = 0; {} for (T c = 0; c < m; c++) {{ int v = carry; {} if "
                   "(l == L - 1) carry = v + in[c]; {} }} {}carry;",
                   slip("0", {"1"}), barrier(), barrier(), barrier(), result) +
               end;
      case 4:
        return fmt::format(
                   "int s = 0; t[l] = 0; for (T c = 0; c < m; c++) {{ {} s += t[c % 2 * L + (l + "
                   "1) % L]; t[(c + {}) % 2 * L + l] = s; }} {}s;",
                   barrier(), slip("1", {"0"}), result)
                   .insert(0, "if (L > 8) return; ") +
               end;
      default:
        return fmt::format(
                   "for (T j = l; j < {}; j += L) t[j] = at[j % n]; {} int s = in[t[in[0] & 7] + "
                   "{}]; {}s;",
                   slip("8", {"7"}), barrier(), slip("0", {"1"}), result) +
               end;
    }
  }

  std::string part() {
    switch (pick(6)) {
      case 0: {
        const std::string index = slip(oneOf({"i", "i % m * n + i / m", "n * m - 1 - i"}),
                                       {"i % m * m + i / m", "i / 2", "i % n * n + i / m"});
        return shared("n * m", fmt::format("{}[{}] = in[i] + i;", output(), index));
      }
      case 1:
      case 2: return together();
      default: return shared("n", row());
    }
  }

  std::mt19937_64 random_;
  std::string type_;
  unsigned outputs_ = 0;
};

}  // namespace

LoopKernel loopKernel(std::uint64_t seed) { return LoopGrammar(seed).kernel(); }

PlantedFault plantedFault(std::uint64_t seed) { return LoopGrammar(seed).planted(); }

}  // namespace clprove::testing
