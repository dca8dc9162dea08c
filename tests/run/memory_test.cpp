#include "run/run.hpp"

namespace clprove::test {
namespace {

Words memoryHost(const std::string& scenario, const std::string& body,
                 const std::string& parameters = "global int* a, global int* b") {
  return {host("memory"), scenario,
          "kernel void k(" + parameters + ") {\n  int i = get_global_id(0);\n" + body + "\n}\n"};
}

void expectUndefined(const Words& program, const std::string& message) {
  const Run run({}, program);
  run.expect(1, {"refuted"}, message);
  CHECK(run.kinds == std::set<std::string>{"undefined-behavior"});
}

TEST_CASE("a kernel must keep to the flags of its buffers") {
  expectUndefined(memoryHost("flags", "a[i] = 1;"),
                  "write to a, which was created with CL_MEM_READ_ONLY");
  expectUndefined(memoryHost("flags", "b[i] += a[i];"),
                  "read of b, which was created with CL_MEM_WRITE_ONLY");
  expectUndefined(memoryHost("flags", "atomic_inc(b);"), "read of b");
  expectUndefined(memoryHost("flags", "(i == 63 ? a : b)[i] = 1;"), "write to a");
  Run({}, memoryHost("flags", "b[i] = a[i];")).expect(0, {"proved"});
  Run({}, memoryHost("flags", "for (int j = i; j < 70; j += 64) if (j > 99) a[i] = b[i];"))
      .expect(0, {"proved"});
  Run({}, memoryHost("flags", "(i == 64 ? a : b)[i] = 1;")).expect(0, {"proved"});
}

TEST_CASE("one buffer must not be written behind two restrict pointers") {
  const std::string parameters = "global int* restrict a, global int* restrict b";
  expectUndefined(memoryHost("one-buffer", "b[i] = a[i] + 1;", parameters), "is restrict");
  Run({}, memoryHost("one-buffer", "b[i] = a[i] + 1;")).expect(0, {"proved"});
}

TEST_CASE("a kernel must not write the buffer behind an image that it reads") {
  const std::string parameters = "read_only image1d_buffer_t a, global int* b";
  expectUndefined(memoryHost("image", "b[i] = read_imagei(a, i).x;", parameters),
                  "write to b, while the kernel reads the image a");
  Run({}, memoryHost("image", "b[i + 64] = read_imagei(a, i).x + b[i];", parameters))
      .expect(0, {"proved"});
}

TEST_CASE("a pointer into shared virtual memory has its whole allocation") {
  Run({}, memoryHost("inner-pointers", "b[i - 1] = a[i - 1] + a[i];"))
      .expect(0, {"proved"}, "\"matched\"");
  Run({},
      memoryHost("inner-pointers",
                 "global int* both[] = {a, b}; both[i % 2][i - 1] = both[i / 32] - both[i / 32];"))
      .expect(0, {"proved"}, "\"matched\"");
  for (const char* body : {"b[i] = a[i - 2];", "b[i] = a[i + 1];"})
    Run({}, memoryHost("inner-pointers", body)).expect(1, {"refuted"}, "out-of-bounds");
}

TEST_CASE("a device that runs no partial groups is not taken to choose them") {
  Run({},
      memoryHost("any-local-size", "b[get_group_id(0) * get_local_size(0) + get_local_id(0)] = i;"))
      .expect(0, {"proved"}, "divides the global size");
}

TEST_CASE("a counterexample keeps a buffer's flags and a pointer's place") {
  for (const Words& program :
       {memoryHost("flags", "a[i] = 1;"), memoryHost("inner-pointers", "b[i] = a[i + 1];")}) {
    const TemporaryDirectory folder;
    Run({"--report-dir", folder.path()}, program).expect(1, {"refuted"});
    CHECK(runProcess({{built("clprove"), "replay", joinPath(folder.path(), "k.cex.json")}})
              .exitCode == 1);
  }
}

}  // namespace
}  // namespace clprove::test
