#include <doctest/doctest.h>

#include <algorithm>

#include "contains.hpp"
#include "support/text.hpp"
#include "workspace.hpp"

using namespace clprove;
using test::Report;

namespace {

class Inferring : public test::Workspace {
 public:
  Report infer(const std::string& body, const std::string& flags = "--global 256 --local 64") {
    source_ = "__kernel void k(" + body + "\n";
    write("k.cl", source_);
    return check("k.cl --infer " + flags);
  }

  /// The line that a proof prints, which must give a proof by itself.
  std::string lineFor(const std::string& body,
                      const std::string& flags = "--global 256 --local 64") {
    const Report report = infer(body, flags);
    REQUIRE_MESSAGE(report.verdict == "proved", report.text);
    const std::size_t start = report.text.find("// check: ");
    REQUIRE(start != std::string::npos);
    std::string line = report.text.substr(start, report.text.find('\n', start) - start);
    CHECK(report.json == Contains("\"checkLine\": \"// check: "));
    write("pasted.cl", line + "\n" + source_);
    CHECK_MESSAGE(check("pasted.cl").verdict == "proved", line);
    return line;
  }

 private:
  std::string source_;
};

bool has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

constexpr const char* kPitched =
    R"(__global float* out, __global const float* in, int w, int h, int pitch,
    int first, int unused) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < w && y < h) out[y * pitch + x] = in[first + y * w + x] + unused;
})";

}  // namespace

TEST_CASE_FIXTURE(Inferring, "a stride covers a row, and what is not needed is dropped") {
  const std::string line = lineFor(kPitched, "--global 32,32 --local 8,8");
  CHECK(has(line, "pitch=w.."));
  CHECK(has(line, "--arg first=0.."));
  CHECK(has(line, "--buffer 'out="));
  CHECK(!has(line, "--arg h="));
  CHECK(!has(line, "unused"));
  CHECK(std::ranges::any_of(infer(kPitched, "--global 32,32 --local 8,8").assumptions,
                            [](const std::string& text) {
                              return has(text, "<= pitch <=") && text.ends_with("(inferred)");
                            }));
}

TEST_CASE_FIXTURE(Inferring, "strides nest in the order of the axes") {
  const std::string line = lineFor(R"(__global int* out, int plane, int row, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x < w && y < h) out[z * plane + y * row + x] = z; })",
                                   "--global 16,16,4 --local 4,4,1");
  CHECK(has(line, "h*row"));
}

TEST_CASE_FIXTURE(Inferring, "divisors, alignment, tables and capacities are inferred") {
  CHECK(
      has(lineFor("__global int* out, int d) { out[get_global_id(0)] = 7 / d; }"), "--arg d=1.."));
  CHECK(has(lineFor(R"(__global char* raw, ulong at) {
    ((__global float4*)(raw + at))[get_global_id(0)] = 0; })"),
            "--assume 'at % 16 == 0'"));
  CHECK(has(
      lineFor(R"(__global float* out, __global const float* x, __global const int* index, int n) {
    out[get_global_id(0)] = x[index[get_global_id(0)]]; })",
              "--global 256 --arg n=1..1000 --buffer x=n"),
      "index=0..n-1"));
  CHECK(has(lineFor(R"(__global float* out, int n) {
    float own[24]; for (int i = 0; i < n; i++) own[i] = i;
    out[get_global_id(0)] = own[n - 1]; })"),
            "--arg n=1..24"));
  CHECK(has(lineFor(R"(__global float* out, int n) {
    __builtin_assume(n % 64 == 0); if (get_global_id(0) < n) out[get_global_id(0)] = 0; })"),
            "n % 64 == 0"));
}

TEST_CASE_FIXTURE(Inferring, "a sub-group size is inferred") {
  CHECK(has(lineFor(R"(__global int* out) {
    out[get_group_id(0) * 2 + get_sub_group_id()] = sub_group_reduce_add((int)get_global_id(0)); })",
                    "--global 256 --local 64 --std CL2.0"),
            "--sub-group-size 32"));
}

TEST_CASE_FIXTURE(Inferring, "a result is proved for the sizes that the launch covers") {
  const std::string kernel = R"(__global int* out, __global const int* in, int n) {
    int i = get_global_id(0); if (i < n) out[i] = FACTOR * in[i]; }
    void twice(__global int* out, __global const int* in, int n) {
      for (int i = 0; i < n; i++) out[i] = in[i] + in[i]; })";
  CHECK(has(lineFor(kernel, "--global 256 --local 64 --against twice -DFACTOR=2"), "..256"));
  CHECK(infer(kernel, "--global 256 --local 64 --against twice -DFACTOR=3").kinds ==
        Contains("wrong-result"));
}

TEST_CASE_FIXTURE(Inferring, "no race is inferred away") {
  for (const char* body : {
           // One work-item, or one group, would do no harm.
           "__global int* a, int n) { if (get_global_id(0) < n) a[0] = get_global_id(0); }",
           "__global int* a, int n) { if (get_global_id(0) < n) a[get_local_id(0)] = "
           "get_global_id(0); }",
           "__global int* a, int n) { a[get_global_id(0) % n] = get_global_id(0); }",
           "__global int* a, int shift) { a[get_global_id(0)] = a[get_global_id(0) + shift] + 1; }",
           // The barrier at the end of the loop is missing.
           R"(__global int* a, int n) { __local int t[64]; int l = get_local_id(0), s = 0;
              for (int i = 0; i < n; i += 64) { t[l] = i + l; barrier(CLK_LOCAL_MEM_FENCE); s += t[63 - l]; }
              a[get_global_id(0)] = s; })",
           // A guard lets one more in than a row holds.
           R"(__global int* a, int w) { int x = get_local_id(0);
              if (x <= w) a[get_group_id(0) * w + x] = x; })",
           // Only late rounds, or one value of a switch, meet.
           R"(__global int* a, int n) { for (int i = 0; i < n; i++)
              a[i == 5000 ? 0 : get_global_id(0)] = get_global_id(0); })",
           "__global int* a, int mode) { a[mode == -7 ? 0 : get_global_id(0)] = get_global_id(0); "
           "}",
       }) {
    CHECK_MESSAGE(infer(body).kinds == Contains("data-race"), std::string(body));
  }
}

TEST_CASE_FIXTURE(Inferring, "no guess contradicts what the user assumes") {
  for (const std::string condition : {"n % 256 == 0", "n < 0"}) {
    CHECK(infer("__global int* a, int n) { int i = get_global_id(0); if (i < n) a[i] = 1; }",
                "--global 64 --assume '" + condition + "'")
              .verdict == "proved");
  }
}

TEST_CASE_FIXTURE(Inferring, "no other fault is inferred away") {
  CHECK(
      infer(
          R"(__global int* a, int n) { __local int t[64]; int i = get_global_id(0), l = get_local_id(0);
                 t[l] = i; barrier(CLK_LOCAL_MEM_FENCE); a[i] = i + 1 < n ? t[l + 1] : 0; })")
          .kinds == Contains("out-of-bounds"));
  CHECK(infer(R"(__global int* a, __global int* b) { int i = get_global_id(0);
                 a[i] = i; sub_group_barrier(CLK_GLOBAL_MEM_FENCE); b[i] = a[i ^ 31]; })",
              "--global 64 --local 32 --std CL2.0")
            .kinds == Contains("data-race"));
  CHECK(infer("__global int* a, int n) { if (get_global_id(0) <= n) a[get_global_id(0)] = 0; }",
              "--global 256 --local 64 --buffer a=n")
            .kinds == Contains("out-of-bounds"));
  CHECK(infer(R"(__global int* a, int n) { if (get_global_id(0) >= n) return;
                 barrier(CLK_LOCAL_MEM_FENCE); a[get_global_id(0)] = 0; })")
            .kinds == Contains("barrier-divergence"));
  CHECK(infer(R"(__global int* bins, __global const uint* x) {
                 uint v = x[get_global_id(0)]; if (v <= 256) atomic_inc(&bins[v]); })",
              "--global 256 --buffer bins=256")
            .kinds == Contains("out-of-bounds"));
}

TEST_CASE_FIXTURE(Inferring,
                  "a value that no host passes is named first, with all that need a range") {
  write("k.cl", std::string("__kernel void k(") + kPitched);
  const Report report = check("k.cl --global 16,16");
  CHECK(report.text.starts_with("error: with pitch = "));
  CHECK(report.text == Contains("input: pitch = "));
  for (const char* part : {"pitch=", "--arg first=0..", "--infer"})
    CHECK(report.text == Contains(part));

  write("k.cl", R"(__kernel void k(__global int* a, int stride) {
    a[get_local_id(0) * stride] = get_global_id(0); })");
  CHECK(check("k.cl --global 16 --local 8").text == Contains("a fault remains"));
}

TEST_CASE_FIXTURE(Inferring, "one cause is one finding, whatever its lanes") {
  const auto count = [&](const std::string& body, const std::string& flags) {
    write("k.cl", "__kernel void k(" + body);
    return splitWords(check("k.cl --global 8 " + flags).kinds).size();
  };
  CHECK(count(R"(__global float* a) { int i = get_global_id(0);
    a[4 * i] = 0;
    a[4 * i + 1] = 0;
    a[4 * i + 2] = 0; })",
              "--buffer a=28") == 1);
  CHECK(count(R"(__global int4* a) { int i = get_global_id(0);
    a[i / 2].x = i;
    a[i / 2].y = i; })",
              "") == 1);
  CHECK(count(R"(__global float* a, __global float* b) { int i = get_global_id(0);
    a[i] = 0;
    b[i] = 0; })",
              "--buffer a=7 --buffer b=7") == 2);
}

TEST_CASE_FIXTURE(Inferring, "a witness shows the fields of a struct, and not its bytes") {
  write("k.cl", R"(typedef struct { float w; int k; char c; } P;
    __kernel void k(__global const P* p) { __assert(p->k != -70000 || p->c != 3); })");
  CHECK(check("k.cl --global 1").text == Contains("input: p[0].k = -70000, p[0].c = 3\n"));
}
