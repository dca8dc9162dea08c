#include <doctest/doctest.h>

#include "cli/workspace.hpp"
#include "contains.hpp"

using clprove::test::Workspace;

namespace {

constexpr const char* kRows = R"(
kernel void k(global const int* in, global const int* col, global int* out, int rows, int cols) {
  int r = get_global_id(0);
  if (r < rows)
    for (int c = 0; c < cols; c++) out[r * cols + c] = in[col[c]];
})";

}  // namespace

TEST_CASE_FIXTURE(Workspace, "a launch, a table and the needed sizes follow the scalars") {
  write("k.cl", kRows);
  const std::string flags = "k.cl --local 64 --arg rows=1..40000 --arg cols=1..50000 --global ";
  const auto report = check(flags + "'roundup(rows,64)' --arg col=0..cols-1");
  CHECK(report.verdict == "proved");
  CHECK(report.assumes("out has at least cols * rows elements"));
  CHECK(report.assumes("in has at least cols elements"));
  CHECK(check(flags + "'ceildiv(rows,64)*64' --arg col=0..cols --buffer in=cols").kinds ==
        "out-of-bounds");
}

TEST_CASE_FIXTURE(Workspace, "a device runs the ends of a range and the sizes around a group") {
  write("k.cl",
        "kernel void k(global int* a, int n) { if (get_global_id(0) < n) a[get_global_id(0)] *= 3; "
        "}");
  const Completion done = run(
      "check k.cl --global 'roundup(n,32)' --local 32 --arg n=1..5000 --buffer a=n --device cpu");
  CHECK(done.exitCode == 0);
  CHECK(done.output ==
        doctest::Contains("on a device: n=1; n=2; n=3; n=5; n=31; n=32; n=33; n=67; n=5000"));
}

TEST_CASE_FIXTURE(Workspace, "a claim for every size says what its sum lacks") {
  write("k.cl", R"(
kernel void k(global const int* a, global int* out, int n) {
  *out = 0;
  for (int i = 0; i < n; i++) *out += i == 700 ? 0 : a[i];
}
int total(global const int* a, int n) { int s = 0; while (n > 0) s += a[--n]; return s; })");
  CHECK(run("check k.cl --global 1 --arg n=0..1000000 --buffer a=n --ensure '*out == total(a, n)'")
            .output == doctest::Contains("lacks a[700]"));
}

TEST_CASE_FIXTURE(Workspace, "open sizes that make no sense are refused") {
  write("k.cl", kRows);
  refuses("k.cl --global 'rows-9' --arg rows=1..9", "is never 1 or more");
  refuses("k.cl --global 4 --arg rows=1..cols --arg cols=1..rows", "in a circle");
  write("image.cl", R"(
kernel void k(write_only image2d_t out, global const int2* at) { write_imagei(out, at[0], 0); })");
  refuses("image.cl --global 1", "--buffer out=WxH");
}

TEST_CASE_FIXTURE(Workspace, "a counterexample from a huge launch is small, and replays") {
  write("k.cl", R"(
kernel void k(global int* out, int n) {
  int i = get_global_id(0);
  if (i < n) out[i == 900000001 ? n : i] = 0;
})");
  CHECK(check("k.cl --global 'roundup(n,256)' --local 256 --arg n=1..2e9 --buffer out=n "
              "--report-dir r")
            .kinds == "out-of-bounds");
  CHECK(clprove::readFile(path("r/k.cex.json")).size() < 20000);
  const auto replay = run("replay r/k.cex.json");
  CHECK(replay.exitCode == 1);
  CHECK(replay.output.find("out[900000002]") != std::string::npos);
}
