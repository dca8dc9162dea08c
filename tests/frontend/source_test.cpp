#include <doctest/doctest.h>

#include <cstdlib>

#include "frontend/fixture.hpp"
#include "frontend/limits.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace clprove::test {
namespace {

using frontend::Module;

const std::string kKernel = "kernel void k(global int* o) { o[0] = VALUE; }\n";

/// The message of the exception that lowering `k` throws.
template <typename Exception = Error>
std::string refusal(const Program& program) {
  try {
    Module(program).function("k");
  } catch (const Exception& error) {
    return error.what();
  }
  return "accepted";
}

int valueOf(const Program& program) {
  Module module(program);
  Interpreter interpreter(module.function("k"));
  interpreter.run();
  return interpreter.ints(1)[0];
}

TEST_CASE("files as people save them keep their lines and columns") {
  for (const std::string newline : {"\n", "\r\n", "\r"}) {
    Program program =
        programOf("\xEF\xBB\xBF// caf\xE9" + newline + "kernel void k(global int* o) {" + newline +
                  "  o[0] = 1; // clprove: allow data-race" + newline + "} // no newline \\");
    program.path = "-a \"b\" c\\d.cl";
    program.appendix = "void extra(void) {}";
    Module module(program);
    const ir::Function& function = module.function("k");
    CHECK(function.sites[function.code[0].site].location == SourceLocation{program.path, 3, 3});
    REQUIRE(module.allowComments().size() == 1);
    CHECK(module.allowComments()[0].location == SourceLocation{program.path, 3, 13});
    CHECK(module.function("extra").location.line == 1);
  }
}

TEST_CASE("functions are listed in source order, without the appendix") {
  Program program = programOf(
      "void late(void);\nkernel void z() { late(); }\ninline void late(void) {}\nkernel void a() "
      "{}\n");
  program.appendix = "kernel void generated() {}";
  Module module(program);
  CHECK(module.kernels() == Strings{"z", "a"});
  CHECK(module.functions() == Strings{"z", "late", "a"});
  CHECK(contains(refusal(program), "z, late, a"));
}

TEST_CASE("allow comments are comments that begin with the directive") {
  const Module module(programOf(R"(constant char text[] = "// clprove: allow deadlock";
    /* clprove: allow misaligned, benign-race: the writers agree */
    // see clprove: allow assertion
    //clprove:allow out-of-bounds because)"));
  Strings kinds;
  for (const frontend::AllowComment& comment : module.allowComments())
    kinds.push_back(comment.kind);
  CHECK(kinds == Strings{"misaligned", "benign-race", "out-of-bounds"});
}

TEST_CASE("includes are found beside the file and on the path, recorded, and hide the disk") {
  Program program = programOf("#include \"near.h\"\n#include <far.h>\n" + kKernel);
  {
    const TemporaryDirectory root;
    const std::string folder = root.path() + "/my kernels";
    makeDirectories(folder + "/lib");
    writeFileAtomically(folder + "/near.h", "#include \"../up.h\"\n");
    writeFileAtomically(root.path() + "/up.h", "#define NEAR 40\n");
    writeFileAtomically(folder + "/lib/far.h", "#define VALUE NEAR + 2\n");
    program.path = folder + "/k.cl";
    program.options = {"-I" + folder + "/lib"};
    CHECK(valueOf(program) == 42);
    program.includes = Module(program).includes();
    CHECK(program.includes.size() == 3);
    program.includes.at(folder + "/lib/far.h") = "#define VALUE NEAR + 3\n";
    CHECK(valueOf(program) == 43);
  }
  CHECK(valueOf(program) == 43);
  CHECK(Module(program).includes() == program.includes);
}

TEST_CASE("linked units supply functions, variables and kernels, and keep their statics") {
  Program program = programOf(
      "constant int base = 40; static int own(void) { return 2; } int add(int a) { return a + "
      "own(); }");
  program.linked = {
      {"main.cl",
       "extern constant int base; int add(int); static int own(void) { return 100; }" + kKernel,
       {"-DVALUE=add(base) + own()"}}};
  CHECK(Module(program).kernels() == Strings{"k"});
  CHECK(valueOf(program) == 142);
}

TEST_CASE("a build error has Clang's message and place") {
  try {
    const Module module(programOf("kernel void k(int i) {\n  printf('%d ', i);\n}"));
    FAIL("it compiled");
  } catch (const BuildError& error) {
    CHECK(std::string(error.what()).starts_with("k.cl:2:10: error: "));
    CHECK(!contains(error.what(), "warning"));
    CHECK(error.location == SourceLocation{"k.cl", 2, 10});
  }
  CHECK(contains(
      refusal<BuildError>(programOf("void a(void); void b(void) { a(); } void a(void) { b(); }"
                                    "kernel void k() { a(); }")),
      "recursion: a -> b -> a"));
}

TEST_CASE("input that is not source is refused with the cause") {
  CHECK(contains(refusal(programOf(" \r\n")), "empty"));
  CHECK(contains(refusal(programOf(std::string("\x7F"
                                               "ELF\0\1",
                                               6))),
                 "binary"));
  CHECK(contains(refusal(programOf(std::string(frontend::kMaxSourceBytes + 1, ' '))), "limit"));
  CHECK(contains(refusal(programOf("int x = " + std::string(300, '('))), "nesting"));
  CHECK(contains(refusal(programOf(kKernel, {"-load"})), "'-load'"));
  CHECK(contains(refusal(programOf(kKernel, {"-cl-std=CLC++"})), "CLC++"));
  CHECK(contains(refusal<GaveUp>(programOf("kernel void k(int i) { char a[1 << 30]; a[i] = 0; }")),
                 "'a'"));
}

TEST_CASE("calls that inline to too much are refused") {
  std::string text = "void f0(global int* o) { ++*o; }\n";
  for (int level = 1; level <= 40; ++level) {
    text += fmt::format("void f{0}(global int* o) {{ f{1}(o); f{1}(o); }}\n", level, level - 1);
  }
  CHECK(contains(refusal<GaveUp>(programOf(text + "kernel void k(global int* o) { f40(o); }")),
                 "inlined"));
}

TEST_CASE("a missing Clang is named") {
  const char* chosen = std::getenv("CLPROVE_CLANG");
  const std::string previous = chosen != nullptr ? chosen : "";
  setenv("CLPROVE_CLANG", "/no/such/clang", 1);
  const std::string message = refusal(programOf(kKernel));
  setenv("CLPROVE_CLANG", previous.c_str(), 1);
  CHECK(contains(message, "/no/such/clang"));
  CHECK(contains(message, "Install"));
}

TEST_CASE("macros are a plain device's, or the given device's") {
  Program program = programOf(R"(
    #if defined(__SPIR__) || defined(cl_amd_media_ops) || defined(cl_khr_subgroup_ballot)
    #error a macro of Clang's target
    #elif defined(cl_khr_fp16) && VENDOR == 7 && !defined(cl_khr_fp64)
    #define VALUE 1
    #else
    #define VALUE __OPENCL_VERSION__ + sizeof(double)
    #endif
  )" + kKernel);
  CHECK(valueOf(program) == 128);
  CHECK(contains(frontend::preprocess(program), "o[0] = 120 + sizeof(double)"));
  program.options = {"-cl-std=CL3.0"};
  CHECK(valueOf(program) == 308);
  program.deviceMacros = {"cl_khr_fp16=1", "VENDOR=7"};
  CHECK(valueOf(program) == 1);
}

TEST_CASE("optional extensions and relaxed floats become assumptions") {
  CHECK(lowered(kKernel, {"-DVALUE=1", "-cl-opt-disable"}).assumptions.empty());
  CHECK(contains(lowered(kKernel, {"-D", "VALUE=1", "-cl-fast-relaxed-math"}).assumptions.at(0),
                 "-cl-fast-relaxed-math"));
  CHECK(contains(lowered("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                         "kernel void k(global half* h) { h[0] += h[1]; }")
                     .assumptions.at(0),
                 "cl_khr_fp16"));
}

TEST_CASE("sub-groups build in every version of the language") {
  for (const char* version : {"-cl-std=CL1.2", "-cl-std=CL2.0", "-cl-std=CL3.0"}) {
    const ir::Function function =
        lowered("kernel void k(global int* o) { o[0] = sub_group_reduce_add(o[1]); }", {version});
    CHECK(count(function, ir::Opcode::Collective) == 1);
  }
}

TEST_CASE("the fingerprint changes with the code and waivers, and not with other comments") {
  const auto fingerprint = [](const std::string& suffix, const std::string& value) {
    return Module(programOf(kKernel + suffix, {"-DVALUE=" + value})).fingerprint();
  };
  const std::string original = fingerprint("", "1");
  CHECK(fingerprint("// a remark", "1") == original);
  CHECK(fingerprint("", "2") != original);
  CHECK(fingerprint("// clprove: allow data-race", "1") != original);
}

}  // namespace
}  // namespace clprove::test
