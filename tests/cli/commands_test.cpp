#include <doctest/doctest.h>

#include "cli/workspace.hpp"
#include "contains.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

using namespace clprove;
using doctest::Contains;
using test::Workspace;

static Completion compileModel(const std::string& text) {
  const std::string headers =
      joinPath(test::setting("CLPROVE_SOURCE_DIR"), "harness/model/include");
  return runProcess({.arguments = {CXX_COMPILER, "-std=c++20", "-Wall", "-Wextra", "-Werror",
                                   "-fsyntax-only", "-I", headers, "-xc++", "-"},
                     .input = text});
}

TEST_CASE_FIXTURE(Workspace, "the program says what it is and what it does") {
  CHECK(run("--version").output == std::string("clprove ") + version() + "\n");
  CHECK(run("--help").output == Contains("  check "));
  CHECK(run("").exitCode == 2);
  CHECK(run("help check").output == run("check --nonsense --help").output);
}

TEST_CASE_FIXTURE(Workspace, "a report on standard output has it to itself, by either name") {
  write("k.cl", "__kernel void k(void) {}");
  const Completion completion = run("check k.cl --global 1 --json /dev/stdout");
  CHECK(completion.output.starts_with("{"));
  CHECK(completion.errors == Contains("proved: k"));
}

TEST_CASE_FIXTURE(Workspace, "the command reference has every flag") {
  const std::string manual =
      readFile(joinPath(test::setting("CLPROVE_SOURCE_DIR"), "docs/commands.md"));
  for (const std::string command : {"check", "run", "replay", "new"}) {
    const Completion help = run(command + " --help");
    CHECK(help.output == Contains("\n  --"));
    for (const std::string_view line : split(help.output, '\n')) {
      if (!line.starts_with("  -")) continue;
      const std::string flag(line.substr(2, line.find_first_of(" ,*", 2) - 2));
      CHECK_MESSAGE(manual.find("`" + flag) != std::string::npos, flag);
    }
  }
}

TEST_CASE_FIXTURE(Workspace, "devices are listed, and having none is an error") {
  const Completion some = run("devices");
  CHECK(some.succeeded());
  CHECK(some.output == Contains("0"));
  makeDirectories(path("no drivers"));
  environment = {"OCL_ICD_VENDORS=" + path("no drivers")};
  const Completion none = run("devices");
  CHECK(none.exitCode == 2);
  CHECK(none.errors == Contains("no OpenCL device"));
}

TEST_CASE_FIXTURE(Workspace, "a starter model compiles, whatever the parameters are") {
  write("odd \"name\".cl", R"(
    typedef struct { char tag; float2 at; } Point;
    __kernel void plain(void) {}
    __kernel __attribute__((reqd_work_group_size(4, 2, 1)))
    void all(__global const float4* new, __global Point* model, __constant uchar* items,
             __global half* class, __local double* tmp, Point p, int2 v, ulong n, float f) {})");
  const Completion starter = run("new 'odd \"name\".cl' -DX=1");
  REQUIRE(starter.succeeded());
  CHECK(starter.output == Contains("CLPROVE_MODEL(plain)"));
  CHECK(starter.output == Contains("launch({groups * 4, 2}, {4, 2}, new_, model_,"));
  const Completion compiled = compileModel(starter.output);
  CHECK_MESSAGE(compiled.succeeded(), compiled.errors);
}

TEST_CASE_FIXTURE(Workspace, "a starter model has the inferred contract") {
  write("k.cl", R"(typedef struct { int size[2]; int pitch; } Shape;
    __kernel void k(__global float2* out, __global const int* index, __global const float* in, Shape s) {
      int x = get_global_id(0), y = get_global_id(1);
      if (x < s.size[0] && y < s.size[1]) out[y * s.pitch + x] = in[index[x]]; })");
  const Completion starter = run("new k.cl");
  CHECK(starter.output == Contains("were inferred"));
  CHECK(starter.output == Contains("\"s.pitch >= s.size[0]\""));
  CHECK(starter.output == Contains("Between<std::int32_t>{0, 65535}"));
  const Completion compiled = compileModel(starter.output);
  CHECK_MESSAGE(compiled.succeeded(), compiled.errors);
}

TEST_CASE("a model with a chain of comparisons, which would always hold, does not compile") {
  CHECK(compileModel(R"(#include <clprove/model.hpp>
          CLPROVE_MODEL(chain) { model.ensure(0 <= model.scalar<int>("n") < 9); })")
            .errors == Contains("conditions have no order"));
}
