#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/workspace.hpp"
#include "contains.hpp"

using namespace clprove;
using doctest::Contains;
using test::Workspace;

TEST_CASE_FIXTURE(Workspace, "check takes a compiler's options, in a check line too") {
  write("k.cl", R"(// check: --global 4 --buffer out=4 -O2 -Wall -Werror -w -g -D FAR -U FAR
    __kernel void fill(__global int* out, int n) {
    #if defined(FAR) || defined(cl_khr_subgroup_ballot) || !defined(cl_khr_fp64)
      out[4] = 0;
    #endif
      out[get_global_id(0)] = n + 1 > 5;
    })");
  CHECK(check("k.cl").kinds == "signed-overflow");
  const test::Report wrapping = check("k.cl -fwrapv --strict --device cpu");
  CHECK(wrapping.verdict == "proved");
  CHECK(wrapping.json == Contains("\"matched\""));
  CHECK(check("k.cl -fwrapv -DFAR -UFAR").verdict == "proved");
  for (const char* far : {"-UFAR -DFAR", "-D cl_khr_subgroup_ballot", "-U cl_khr_fp64"})
    CHECK(check(std::string("k.cl -fwrapv ") + far).kinds == Contains("out-of-bounds"));
  refuses("check k.cl -U FAR=1", "expected NAME");
  refuses("check k.cl -ffast-math", "unknown flag");
}

TEST_CASE_FIXTURE(Workspace, "a kernel inside a raw string gets a hint") {
  const std::string kernel = "__kernel void k(__global int* out) { out[0] = 1; }\n";
  write("wrapped.cl", "// R\"(in a comment)\"\nR\"(\n" + kernel + ")\"\n");
  CHECK(check("wrapped.cl --global 1").text == Contains("a C++ raw string starts at wrapped.cl:2"));
  write("host.cpp", "#include <string>\n\nstd::string source = R\"cl(" + kernel + ")cl\";\n");
  CHECK(check("host.cpp --global 1").text == Contains("a C++ raw string starts at host.cpp:3"));
  write("broken.cl", "// R\"(in a comment)\"\n" + kernel + "}");
  CHECK(check("broken.cl --global 1").text.find("raw string") == std::string::npos);
}

TEST_CASE_FIXTURE(Workspace,
                  "SARIF places a failed condition on its check line, or on the kernel") {
  write("k.cl", R"(
    // check: --global 1 --buffer out=1 --ensure 'out[0] == 2'
    __kernel void one(__global int* out) { out[0] = 1; })");
  const auto placeOf = [&](const std::string& flags, const char* text) {
    const Completion completion = run("check k.cl --sarif - " + flags);
    const nlohmann::json results = nlohmann::json::parse(completion.output)["runs"][0]["results"];
    REQUIRE(results.size() == 1);
    CHECK(results[0]["message"]["text"].get<std::string>() == Contains(text));
    CHECK(completion.output.find("\"uri\": \"--") == std::string::npos);
    const nlohmann::json& place = results[0]["locations"][0]["physicalLocation"];
    return place["artifactLocation"]["uri"].get<std::string>() + ":" +
           place["region"]["startLine"].dump();
  };
  CHECK(placeOf("", "at --ensure: out[0] == 2") == "k.cl:2");
  CHECK(placeOf("--global 1 --buffer out=1 --ensure 'out[0] == 3'", "out[0] == 3") == "k.cl:3");
  CHECK(placeOf("--assume 'missing > 0'", "missing") == "k.cl:2");
}

TEST_CASE_FIXTURE(Workspace, "the checks of a file with many kernels see what a lone one sees") {
  std::string source = R"(
    #ifdef cl_khr_fp16
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    #define BASE 100
    #else
    #define BASE 0
    #endif
    int twice(int n) { return 2 * n; }
    // unchecked: narrow
    __kernel void narrow(__global half* out) { out[0] = out[1]; }
  )";
  std::string outline;
  for (int at = 0; at < 12; ++at) {
    source += fmt::format(R"(
      // check: --kernel k{0} --global 1 --buffer out=1 --ensure 'out[0] == BASE + twice({1}) + LATE'
      __kernel void k{0}(__global int* out) {{ /* }} */
        out[0] = 101 + 2 * {0};
      }})",
                          at, at == 9 ? 0 : at);
    outline += fmt::format("k{}:{} ", at, at == 9 ? "refuted" : "proved");
  }
  write("k.cl", source + R"(
      // check: --kernel last --global 1 --buffer out=1 --ensure 'isSet(out)'
      __kernel void last(__global int* out) {
      #define LATE 1
        out[0] = 1;
      }
      bool isSet(__global int* out) { k1(out); return out[0] == 103; })");
  CHECK(check("k.cl --jobs 2").outline == outline + "last:proved");
}
