#include "prove/decompositions.hpp"

#include <fmt/core.h>

#include <map>
#include <random>
#include <vector>

namespace clprove::testing {
namespace {

constexpr const char* kParameters =
    "(global const T* in, global const T* w, global T* out, int n, int m)";

class Decomposer {
 public:
  explicit Decomposer(std::uint64_t seed) : random_(seed) {}

  Decomposition make() {
    local_ = 2 << pick(3);
    const unsigned family = pick(8);
    isFloat_ = family > 3 && pick(2) == 0;
    operation_ = family > 4 || isFloat_ ? "add" : oneOf({"add", "add", "xor", "or", "min", "max"});
    family < 4    ? total()
    : family == 4 ? rows()
    : family == 5 ? scan()
    : family == 6 ? stencil()
                  : product();
    const std::map<std::string, std::pair<std::string, std::string>> operations{
        {"add", {"((a) + (b))", "0"}},
        {"xor", {"((a) ^ (b))", "0"}},
        {"or", {"((a) | (b))", "0"}},
        {"min", {"min(a, b)", "INT_MAX"}},
        {"max", {"max(a, b)", "INT_MIN"}}};
    const auto& [join, none] = operations.at(operation_);
    const std::string prelude = fmt::format(
        "typedef {} T;\n#define JOIN(a, b) {}\n#define NONE {}\n#define L {}\n#define TERM(i) "
        "({})\n"
        "#define SYNC barrier(CLK_LOCAL_MEM_FENCE)\n",
        isFloat_ ? "float" : "int", join, none, local_,
        oneOf({"in[i]", "in[i]", "in[i] * w[i]", "in[i] > 0 ? w[i] : NONE",
               isFloat_ ? "in[i] * in[i]" : "in[i] - (i)"}));
    return {fmt::format("{}kernel void k{} {{\n  local T t[L * L + 2], u[L * L];\n  int l = "
                        "get_local_id(0), g = get_global_id(0), G = get_global_size(0), "
                        "h = get_group_id(0);\n  T s = NONE;\n  // body\n  {}\n}}\n",
                        prelude, kParameters, body_),
            fmt::format("void ref{} {{\n  {}\n}}\n", kParameters, reference_),
            "--kernel k --against ref " + flags_};
  }

 private:
  unsigned pick(std::size_t count) { return random_() % count; }
  std::string oneOf(const std::vector<std::string>& all) { return all[pick(all.size())]; }

  /// `id` is one of `count` that share the indices below n.
  std::string walk(const std::string& id, const std::string& count, const std::string& base) {
    const std::string form = oneOf(
        {"for (int i = {0}; i < n; i += {1}) s = JOIN(s, TERM({2}i));",
         "for (int i = n - 1 - {0}; i >= 0; i -= {1}) s = JOIN(TERM({2}i), s);",
         R"(int c = (n + {1} - 1) / {1};
  for (int i = {0} * c; i < min(n, {0} * c + c); i++) s = JOIN(s, TERM({2}i));)",
         R"(int c = n / {1}; for (int i = 0; i < c; i++) s = JOIN(s, TERM({2}{0} * c + i));
  if ({0} < n % {1}) s = JOIN(s, TERM({2}c * {1} + {0}));)",
         R"(int i = {0};
  for (; i + {1} < n; i += 2 * {1}) s = JOIN(s, JOIN(TERM({2}i), TERM({2}i + {1})));
  if (i < n) s = JOIN(s, TERM({2}i));)",
         R"(for (int b = 3 * {0}; b < n; b += 3 * {1})
    for (int i = b; i < b + 3; i++) if (i < n) s = JOIN(s, TERM({2}i));)",
         "for (int b = 0; b < n; b += {1}) s = JOIN(s, b + {0} < n ? TERM({2}b + {0}) : NONE);"});
    return fmt::format(fmt::runtime(form), id, count, base) + "\n  ";
  }

  /// Leaves the group's value in the first work-item's `s`.
  std::string gather() {
    return "t[l] = s; " +
           oneOf({"for (int d = L / 2; d > 0; d /= 2) { SYNC; if (l < d) t[l] = JOIN(t[l], t[l + "
                  "d]); } if (l == 0) s = t[0];",
                  "for (int d = 1; d < L; d *= 2) { SYNC; if (l % (2 * d) == 0) t[l] = JOIN(t[l], "
                  "t[l + d]); } if (l == 0) s = t[0];",
                  "for (int d = 1; d < L; d *= 2) { SYNC; s = JOIN(s, t[l ^ d]); SYNC; t[l] = s; }",
                  "SYNC; if (l == 0) for (int j = 1; j < L; j++) s = JOIN(s, t[j]);"}) +
           "\n  ";
  }

  void total() {
    const bool follows = pick(4) == 0;
    body_ = follows ? "if (g < n) s = TERM(g);\n  " : walk("g", "G", "");
    body_ += (pick(3) == 0 ? "" : gather() + "if (l == 0) ") + "atomic_" + operation_ + "(out, s);";
    reference_ = "for (int i = 0; i < n; i++) *out = JOIN(*out, TERM(i));";
    flags_ = fmt::format(
        "--global {} --local {} --buffer in=n --buffer w=n --buffer out=1",
        follows ? fmt::format("roundup(n,{})", local_) : std::to_string(local_ * (1 + pick(3))),
        local_);
  }

  void rows() {
    body_ = walk("l", "L", "h * n + ") + gather() + "if (l == 0) out[h] = s;";
    reference_ =
        "for (int r = 0; r < m; r++) { T s = NONE; for (int i = 0; i < n; i++) s = JOIN(s, TERM(r "
        "* n + i)); out[r] = s; }";
    flags_ = fmt::format("--global m*{0} --local {0} --buffer in=m*n --buffer w=m*n --buffer out=m",
                         local_);
  }

  void scan() {
    body_ = "for (int b = 0; b < n; b += L) { t[l] = b + l < n ? TERM(b + l) : 0;\n  " +
            oneOf({"for (int d = 1; d < L; d *= 2) { SYNC; T v = l >= d ? t[l - d] : 0; SYNC; t[l] "
                   "+= v; }",
                   "SYNC; if (l == 0) for (int j = 1; j < L; j++) t[j] += t[j - 1];"}) +
            "\n  SYNC; if (b + l < n) out[b + l] = s + t[l]; s += t[L - 1]; SYNC; }";
    reference_ =
        oneOf({"T s = 0; for (int i = 0; i < n; i++) out[i] = s += TERM(i);",
               "for (int i = 0; i < n; i++) out[i] = TERM(i) + (i > 0 ? out[i - 1] : 0);"});
    flags_ =
        fmt::format("--global {0} --local {0} --buffer in=n --buffer w=n --buffer out=n", local_);
  }

  void stencil() {
    body_ =
        oneOf({"for (int j = l; j < L + 2; j += L) t[j] = in[clamp(h * L + j - 1, 0, n - 1)];",
               "t[l + 1] = in[min(g, n - 1)]; if (l == 0) t[0] = in[max(g - 1, 0)]; if (l == L - "
               "1) t[L + 1] = in[min(g + 1, n - 1)];"}) +
        "\n  SYNC; if (g < n) { for (int j = 0; j < 3; j++) s += w[j] * t[l + j]; out[g] = s; }";
    reference_ =
        "for (int i = 0; i < n; i++) out[i] = w[0] * in[max(i - 1, 0)] + w[1] * in[i] + w[2] * "
        "in[min(i + 1, n - 1)];";
    flags_ = fmt::format(
        "--global roundup(n,{0}) --local {0} --buffer in=n --buffer w=3 --buffer out=n", local_);
  }

  void product() {
    local_ = std::min(local_, 4U);
    body_ =
        "int y = get_local_id(1), r = get_global_id(1);\n  for (int b = 0; b < n; b += L) {"
        " t[y * L + l] = r < m && b + l < n ? in[r * n + b + l] : 0; u[y * L + l] = g < m && b + y "
        "< n ? w[(b + y) * m + g] : 0;\n  SYNC; for (int j = 0; j < " +
        oneOf({"L", "min(L, n - b)"}) +
        "; j++) s += t[y * L + j] * u[j * L + l]; SYNC; }\n  if (r < m && g < m) out[r * m + g] = "
        "s;";
    reference_ =
        "for (int r = 0; r < m; r++) for (int c = 0; c < m; c++) { out[r * m + c] = 0; for (int i "
        "= 0; i < n; i++) out[r * m + c] += in[r * n + i] * w[i * m + c]; }";
    flags_ = fmt::format(
        "--global roundup(m,{0}),roundup(m,{0}) --local {0},{0} --buffer in=m*n --buffer w=m*n "
        "--buffer out=m*m",
        local_);
  }

  std::mt19937_64 random_;
  unsigned local_ = 0;
  bool isFloat_ = false;
  std::string operation_;
  std::string body_;
  std::string reference_;
  std::string flags_;
};

}  // namespace

Decomposition decomposition(std::uint64_t seed) { return Decomposer(seed).make(); }

std::string mutantOf(const std::string& kernel, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const std::string rare = std::to_string(2 + random() % 30);
  const std::map<std::string, std::vector<std::string>> changes{
      {" < ", {" <= ", " + 1 < "}},
      {" > ", {" >= ", " - 1 > "}},
      {" >= ", {" > "}},
      {" + ", {" - ", " + 1 + "}},
      {" - ", {" + "}},
      {" += ", {" = ", " += 1 + ", " += 2 * "}},
      {" == ", {" <= ", " != "}},
      {" && ", {" || "}},
      {" * ", {" + "}},
      {" 0", {" 1"}},
      {" 1", {" 0", " 2"}},
      {" 2", {" 1", " 3"}},
      {" n", {" (n - 1)", " (n - (n == " + rare + "))", " min(n, " + rare + ")"}},
      {"TERM(", {"(n == " + rare + ") + TERM("}},
      {"JOIN(s", {"JOIN(NONE", "JOIN(JOIN(s, s)"}}};
  std::vector<std::pair<std::size_t, const std::string*>> places;
  for (const auto& entry : changes) {
    for (std::size_t at = kernel.find("// body");
         (at = kernel.find(entry.first, at + 1)) != std::string::npos;)
      places.emplace_back(at, &entry.first);
  }
  const auto [at, token] = places[random() % places.size()];
  const std::vector<std::string>& others = changes.at(*token);
  return std::string(kernel).replace(at, token->size(), others[random() % others.size()]);
}

}  // namespace clprove::testing
