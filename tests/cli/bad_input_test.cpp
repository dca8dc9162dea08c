#include <doctest/doctest.h>

#include "cli/workspace.hpp"
#include "contains.hpp"

using namespace clprove;
using doctest::Contains;

namespace {

constexpr const char* kScale = R"(
__kernel void scale(__global const int* input, __global int* output, __local int* tmp, int n) {
  output[get_global_id(0)] = input[get_global_id(0)] * n;
}
void takes_more(__global int* output, int m) {}
void takes_floats(__global float* output) {}
void only_reads(__global const int* input) {}
)";

struct WithKernel : test::Workspace {
  WithKernel() { write("k.cl", kScale); }
};

}  // namespace

TEST_CASE_FIXTURE(WithKernel, "a wrong command line still gets its report") {
  refuses("", "no file was given");
  refuses("k.cl", "add --global");
  refuses("k.cl --globl 4", "did you mean '--global'?");
  refuses("k.cl --global", "--global needs a value");
  refuses("k.cl --global four", "--global four: 'four' is not an integer that is known here");
  refuses("k.cl --global 1,2,3,4", "--global 1,2,3,4: there are at most three");
  refuses("k.cl --global 4 --float fast", "expected 'real' or 'exact'");
  refuses("k.cl --global 4 --std CL9", "expected CL1.2");
  refuses("k.cl --global 4 --jobs 0", "not between 1 and");
  refuses("k.cl --global 4 --shard 3/2", "not between 1 and 2");
  refuses("k.cl --global 4 --shard 2/2", "nothing to check");
  refuses("k.cl --global 4 --allow data-rase", "did you mean 'data-race'?");
  refuses("k.cl --global 4 --allow limit", "not a kind of finding that can be allowed");
  refuses("k.cl --global 4 --device no-such-device", "no-such-device");
}

TEST_CASE_FIXTURE(WithKernel, "a launch that no runtime would take is refused") {
  refuses("k.cl --global 10 --local 4", "does not divide the global size 10");
  refuses("k.cl --global 0", "has no work-items");
  refuses("k.cl --global 4 --local 0", "has no work-items");
  refuses("k.cl --global 4,4 --local 2", "--local has 1 dimension, but the global size has 2");
  refuses("k.cl --global 4G,4G", "past the limit");
  refuses("k.cl --global 1M --local 1M", "past the limit");
  refuses("k.cl --global 4 --offset 0xFFFFFFFFFFFFFFFF", "does not fit in 64 bits");
  write("fixed.cl", "__kernel __attribute__((reqd_work_group_size(8, 1, 1))) void k(void) {}");
  refuses("fixed.cl --global 16 --local 4", "reqd_work_group_size 8x1x1");
  refuses("fixed.cl --global 12", "does not divide");
}

TEST_CASE_FIXTURE(WithKernel, "a mistyped name lists the real ones") {
  refuses("k.cl --global 4 --kernel scael", "did you mean 'scale'?");
  refuses("k.cl --global 4 --buffer inptu=4", "input, output, tmp, n");
  refuses("k.cl --global 4 --arg N=4", "did you mean 'n'?");
  refuses("k.cl --global 4 --buffer input=m", "'m' is not an integer that is known here");
  refuses("k.cl --global 4 --against only_read", "only_reads");
  write("two.cl", "__kernel void a(void) {}\n__kernel void b(void) {}");
  refuses("two.cl --global 1", "several kernels, so one must be named: a, b");
  CHECK(run("chek").errors == Contains("did you mean 'check'?"));
}

TEST_CASE_FIXTURE(WithKernel, "an argument that does not suit its parameter is refused") {
  refuses("k.cl --global 4 --buffer input", "expected NAME=COUNT");
  refuses("k.cl --global 4 --buffer n=4", "give its value with --arg");
  refuses("k.cl --global 4 --buffer input=-1", "a buffer has from 0 to");
  refuses("k.cl --global 4 --arg tmp=0", "local memory starts uninitialised");
  refuses("k.cl --global 4 --arg n=1,2", "holds 1 value, not 2");
  refuses("k.cl --global 4 --arg n=5..1", "--arg n=5..1: the range 5..1 is empty");
  refuses("k.cl --global 4 --arg input[0]=1", "bound a part with --assume");
  refuses("k.cl --global 4 --buffer input=4 --arg input=1,2", "holds 4 values, not 2");
}

TEST_CASE_FIXTURE(WithKernel, "a claim that could not mean what was meant is refused") {
  refuses("k.cl --global 4 --against takes_more", "takes 'm', but kernel 'scale' does not");
  refuses("k.cl --global 4 --against takes_floats", "float");
  refuses("k.cl --global 4 --against only_reads", "nothing to compare");
  refuses("k.cl --global 4 --against-global 2", "need --against to name a kernel");
  refuses("k.cl --global 4 --ensure 'output[0] = 1'", "compare with ==");
  refuses("k.cl --global 4 --ensure '0 <= output[n >> 30] < 9'", "do not chain");
  refuses("k.cl --global 4 --ensure 'output[0] == n == 1'", "do not chain");
  refuses("k.cl --global 4 --ensure 'n == 0, n == n'", "a comma drops");
  CHECK(check("k.cl --global 4 --assume '0 < n == n < 9 && min(n < 1, n < 2) < 1 << 1'").verdict ==
        "proved");
  refuses("k.cl --global 4 --ensure 'output[get_group_id(0)] == 1'", "needs --local");
  refuses("k.cl --global 4 --assume 'n > 1' --assume 'm > 0'", "--assume #2");
  refuses("k.cl --global 4 --arg n=0..3 --assume 'n > 3'", "assumptions");
}

TEST_CASE_FIXTURE(WithKernel, "a file that is no kernel gets a message that names the cause") {
  refuses("missing.cl --global 1", "No such file");
  write("empty.cl", "");
  refuses("empty.cl --global 1", "empty");
  write("binary.cl", std::string("\177ELF\2\1\0\0\0", 9));
  refuses("binary.cl --global 1", "binary");
  write("helpers.cl", "int twice(int x) { return 2 * x; }");
  refuses("helpers.cl --global 1", "defines no kernel");
  write("huge.cl", std::string(17 << 20, ' ') + kScale);
  refuses("huge.cl --global 1", "limit");
  write("deep.cl", "__kernel void k(void)" + std::string(5000, '{') + std::string(5000, '}'));
  refuses("deep.cl --global 1", "nesting");
  write("waiver.cl", "__kernel void k(void) {\n} // clprove: allow everything\n");
  refuses("waiver.cl --global 1", "waiver.cl:2: 'everything' is not a kind");
  write("folder/notes.txt", "");
  refuses("folder", "has no .cl file");

  write("broken.cl", "__kernel void k(void) { int x = }");
  CHECK(check("broken.cl --global 1").kinds == "build-error");
  write("recursive.cl", R"(int f(int n) { return n > 0 ? f(n - 1) : 0; }
                           __kernel void k(__global int* out) { *out = f(*out); })");
  const test::Report recursive = check("recursive.cl --global 1");
  CHECK(recursive.status >= 2);
  CHECK(recursive.text == Contains("recurs"));
}

TEST_CASE_FIXTURE(WithKernel, "a missing Clang is named") {
  environment = {"CLPROVE_CLANG=" + path("no-clang")};
  refuses("k.cl --global 4", "Clang");
}

TEST_CASE_FIXTURE(WithKernel, "a wrong check line is placed, and cannot write files") {
  for (const auto& [flags, cause] : {std::pair{"--global 4 --assume 'n > 0", "is not closed"},
                                     {"--local 4", "needs --global"},
                                     {"--global 4 stray", "only flags"},
                                     {"--global 4 --html out", "unknown flag '--html'"}}) {
    write("line.cl", std::string("\n// check: ") + flags + kScale);
    refuses("line.cl", cause);
    refuses("line.cl", "line.cl:2: ");
  }
  CHECK(!pathExists(path("out")));
}

TEST_CASE_FIXTURE(WithKernel, "a report that cannot be written stops the run, and costs no file") {
  refuses("k.cl --global 4 --html no/such.html", "cannot write 'no/such.html'");
  write("k.ocl", kScale);
  CHECK(run("check --json k.cl k.ocl --global 4").exitCode == 2);
  CHECK(run("check k.ocl --global 4 --junit ./k.ocl").exitCode == 2);
  CHECK(readFile(path("k.cl")) == kScale);
  CHECK(readFile(path("k.ocl")) == kScale);
}
