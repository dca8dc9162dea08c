#include <doctest/doctest.h>

#include "cli/workspace.hpp"
#include "contains.hpp"

using namespace clprove;
using doctest::Contains;
using test::Workspace;

namespace {

constexpr const char* kCopy = R"(
__kernel void copy(__global const int* in, __global int* out, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = in[i];
}
)";

/// "proved", or the kinds of the findings.
std::string outcome(const Workspace& workspace, const std::string& words) {
  const test::Report report = workspace.check(words);
  if (report.verdict == "error") return report.text;
  return report.verdict == "proved" ? report.verdict : report.kinds;
}

}  // namespace

TEST_CASE_FIXTURE(Workspace, "ranges and sizes bound the proof, and are listed") {
  write("k.cl", kCopy);
  const test::Report report = check("k.cl --global 8 --buffer in=n --buffer out=6 --arg n=0..6");
  CHECK(report.outline == "copy:proved");
  CHECK(report.assumes("0 <= n <= 6"));
  CHECK(report.assumes("in has n elements"));
  CHECK(outcome(*this, "k.cl --global 8 --buffer in=n --buffer out=6 --arg n=0..7") ==
        "out-of-bounds");
  CHECK(outcome(*this, "k.cl --global 8 --buffer in=n --buffer out=n") == "proved");
  CHECK(outcome(*this, "k.cl --global 8 --buffer in=n-1 --buffer out=n") == "out-of-bounds");
  CHECK(outcome(*this, "k.cl --global 4 --offset 4 --buffer in=7 --buffer out=8 --arg n=8") ==
        "out-of-bounds");
}

TEST_CASE_FIXTURE(Workspace, "conditions hold before and after the launch") {
  write("k.cl", std::string(kCopy) + "bool fits(int n) { return n <= 4; }");
  const std::string launch = "k.cl --global 8 --buffer in=4 --buffer out=4 ";
  const test::Report report = check(launch + "--assume 'fits(n)'");
  CHECK(report.verdict == "proved");
  CHECK(report.assumes("fits(n)"));
  CHECK(outcome(*this, launch + "--assume 'n <= get_global_size(0)'") == Contains("out-of-bounds"));
  CHECK(outcome(*this, launch + "--arg n=3 --ensure 'out[2] == in[2]'") == "proved");

  const test::Report wrong = check(launch + "--arg n=3 --ensure 'out[3] == in[3]'");
  CHECK(wrong.kinds == "wrong-result");
  CHECK(wrong.text == Contains("out[3] == in[3]"));
  const std::string each = "--ensure 'out[get_global_id(0) / 2] == in[get_global_id(0) / 2]'";
  CHECK(outcome(*this, launch + "--arg n=4 " + each) == "proved");
  CHECK(outcome(*this, launch + "--arg n=3 " + each) == "wrong-result");
}

TEST_CASE_FIXTURE(Workspace, "vectors, structs and tables take values") {
  write("k.cl", R"(
    typedef struct { char tag; int2 size; } Shape;
    __kernel void k(int4 v, Shape shape, __constant short* table) {
      __assert(shape.size.y == 10 - v.x - v.w - table[1]);
    })");
  const auto with = [&](const std::string& flags) {
    return outcome(*this, "k.cl --global 1 " + flags);
  };
  CHECK(with("--arg v=1,2,3,4 --arg shape.size=0,3 --arg table=7,2") == "proved");
  CHECK(with("--arg v=2 --arg v.w=3 --arg shape.size.y=3 --arg table=2 --buffer table=2") ==
        "proved");
  CHECK(with("--arg v=1,2,3,4 --arg shape.size.x=3 --arg table=7,2") == "assertion");
  CHECK(with("--arg v=1,2,3,4 --arg shape=3 --arg table=2..3 --buffer table=2") == "assertion");
  refuses("k.cl --global 1 --arg shape.sise=1", "shape.size.x");
}

TEST_CASE_FIXTURE(Workspace, "local memory, images, aliases and null are arguments too") {
  write("k.cl", R"(
    __kernel void stage(__local float4* tmp) { tmp[get_local_id(0)] = 0; }
    __kernel void paint(__write_only image2d_t image) {
      write_imagef(image, (int2)(get_global_id(0), get_global_id(1)), (float4)0);
    }
    __kernel void shift(__global const int* in, __global int* out) {
      out[get_global_id(0)] = in ? in[get_global_id(0) + 1] : 0;
    })");
  CHECK(outcome(*this, "k.cl --kernel stage --global 4 --local 4 --buffer tmp=4") == "proved");
  CHECK(outcome(*this, "k.cl --kernel stage --global 4 --local 4 --buffer tmp=3") ==
        "out-of-bounds");
  CHECK(outcome(*this, "k.cl --kernel paint --global 4x2 --buffer image=4x2") == "proved");
  CHECK(outcome(*this, "k.cl --kernel paint --global 4x2 --buffer image=2x4") == "out-of-bounds");
  CHECK(check("k.cl --kernel paint --global 4x2").text.find("image.width is at least 4") !=
        std::string::npos);
  CHECK(outcome(*this, "k.cl --kernel shift --global 4 --buffer in=5 --buffer out=4") == "proved");
  CHECK(outcome(*this, "k.cl --kernel shift --global 4 --buffer in=5 --arg out=in") == "data-race");
  CHECK(outcome(*this, "k.cl --kernel shift --global 4 --arg in=NULL --buffer out=4") == "proved");
}

TEST_CASE_FIXTURE(Workspace, "a reference may be in another file, and may be a kernel") {
  write("dir/k.cl", kCopy);
  write("dir/ref.cl", R"(
    void loop(int n, __global int* out, __global const int* in) {
      for (int i = 0; i < n; i++) out[i] = in[i];
    }
    __kernel void pairs(__global const int2* in, __global int2* out) {
      out[get_global_id(0)] = in[get_global_id(0)];
    })");
  const std::string launch = "dir/k.cl --global 4 --local 4 --buffer in=4 --buffer out=4 ";
  CHECK(outcome(*this, launch + "--arg n=0..4 --against dir/ref.cl:loop") == "proved");
  CHECK(outcome(*this, launch + "--arg n=4 --against ref.cl:pairs --against-global 2") == "proved");
  CHECK(outcome(*this, launch + "--arg n=4 --against ref.cl:pairs --against-global 1") ==
        "wrong-result");
}

TEST_CASE_FIXTURE(Workspace, "findings can be waived on a line or everywhere") {
  const std::string racy = "__kernel void k(__global int* out) {\n  *out = get_global_id(0);";
  write("k.cl", racy + "\n}");
  write("waived.cl", racy + "  // clprove: allow data-race\n}");
  CHECK(outcome(*this, "k.cl --global 2 --buffer out=1 --allow out-of-bounds") == "data-race");
  for (const std::string words : {"k.cl --allow data-race", "waived.cl"}) {
    const test::Report report = check(words + " --global 2 --buffer out=1");
    CHECK(report.verdict == "proved");
    CHECK(report.text == Contains("data-race"));
  }
}

TEST_CASE_FIXTURE(Workspace, "each check line is a check, under the command line's flags") {
  write("all/a.cl", std::string("// check: --global 4 --buffer in=4 --buffer out=4\n"
                                "// check: --global 8 --buffer in=4 \\\n"
                                "//        --buffer out=4 --assume 'n <= 5'\n") +
                        kCopy);
  write("all/sub/b.cl",
        "// check: --kernel one --global 1 -I inc -D N=1\n"
        "// check: --kernel two --global 1 -I inc -D N=2\n"
        "#include <n.h>\n"
        "__kernel void one(void) { __assert(M == 1); }\n"
        "__kernel void two(void) { __assert(M == 2); }\n");
  write("all/sub/inc/n.h", "#define M N\n");
  write("all/helpers.cl", "int twice(int x) { return 2 * x; }\n");

  CHECK(check("all/a.cl").outline == "copy (all/a.cl:1):proved copy (all/a.cl:2):refuted");
  CHECK(check("all/a.cl --arg n=4").verdict == "proved");
  CHECK(check("all/sub/b.cl -DN=2").outline == "one:refuted two:proved");
  CHECK(check("all/sub/b.cl --kernel two").outline == "two:proved");
  refuses("all/sub/b.cl --kernel tow", "one, two");
  const test::Report folder = check("all --jobs 1");
  CHECK(folder.outline ==
        "copy (all/a.cl:1):proved copy (all/a.cl:2):refuted "
        "one (all/sub/b.cl:1):proved two (all/sub/b.cl:2):proved");
  CHECK(check("all --jobs 4").outline == folder.outline);
  write("all/unchecked.cl", kCopy);
  refuses("all", "'all/unchecked.cl' has no '// check:' line");
}

TEST_CASE_FIXTURE(Workspace, "a file works as people save it") {
  write("my kernels/size.h", "#define SIZE 4\r\n");
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    write("my kernels/k \xC3\xA9.cl",
          "\xEF\xBB\xBF//check:\t--global 0x5 --buffer out=4u" + end + "// caf\xE9" + end +
              "#include \"size.h\"" + end + "__kernel void k(__global int* out) {" + end +
              "\tif (get_global_id(0) <= SIZE) out[get_global_id(0)] = 0;" + end + "}");
    const test::Report report = check("'my kernels/k \xC3\xA9.cl'");
    CHECK(report.kinds == "out-of-bounds");
    CHECK(report.text == Contains("k \xC3\xA9.cl:5:"));
  }
}

TEST_CASE_FIXTURE(Workspace, "build options reach the compiler") {
  write("k.cl", "__kernel void k(void) { __assert(__OPENCL_C_VERSION__ == WANTED); }");
  CHECK(outcome(*this, "k.cl --global 1 -DWANTED=120 -cl-mad-enable") == "proved");
  CHECK(outcome(*this, "k.cl --global 1 -D WANTED=300 --std CL3.0") == "proved");
  CHECK(outcome(*this, "k.cl --global 5 --local 4 -D WANTED=200 -cl-std=CL2.0") == "proved");
}

TEST_CASE_FIXTURE(Workspace, "a spent budget ends in unknown") {
  write("k.cl", R"(__kernel void k(ulong a, ulong b) {
                     __assert(a < 2 || b < 2 || (a | b) >> 32 || a * b != 0xD4F3A1C29B7E6F8BUL);
                     for (ulong i = 0; i < 1UL << 50; i++) a = a * b + i;
                     __assert(a != 1);
                   })");
  for (const std::string budget : {"--timeout 0.2", "--max-memory 1"}) {
    const test::Report report = check("k.cl --global 1 --allow assertion " + budget);
    CHECK(report.verdict == "unknown");
    CHECK(report.kinds == Contains("limit"));
  }
}

TEST_CASE_FIXTURE(Workspace, "a proof is cached until anything that it rests on changes") {
  write("limit.h", "#define LIMIT 4\n");
  write("k.cl", "#include \"limit.h\"\n__kernel void k(int n) { __assert(n < LIMIT); }");
  const std::string words = "k.cl --global 1 --cache cache --arg n=0..3";
  CHECK(check(words).cached == 0);
  write("limit.h", "#define LIMIT 4  // A comment changes nothing.\n");
  CHECK(check(words + " --timeout 99").cached == 1);

  const std::string entry = findFiles(path("cache"), "").at(0);
  const std::string whole = readFile(entry);
  std::string altered = whole;
  altered[altered.rfind("<= 3") + 3] = '9';
  for (const std::string& damaged : {std::string(), whole.substr(0, whole.size() / 2), altered}) {
    writeFileAtomically(entry, damaged);
    const test::Report report = check(words);
    CHECK(report.verdict == "proved");
    CHECK(report.cached == 0);
  }

  CHECK(check(words + " --strict").cached == 0);
  CHECK(check(words + " --arg n=0..4").verdict == "refuted");
  write("limit.h", "#define LIMIT 3\n");
  CHECK(check(words).verdict == "refuted");
}

TEST_CASE_FIXTURE(Workspace, "a cached proof does not outlive its reference, conditions or flags") {
  write("k.cl", "kernel void k(global int* out) { *out = N; }");
  write("ref.cl", "#include \"one.h\"\nvoid ref(global int* out) { *out = ONE; }");
  write("one.h", "#define ONE 1\n");
  const std::string words = "k.cl --global 1 --cache cache --against ref.cl:ref -DN=1";
  REQUIRE(check(words + " --ensure '*out == 1'").verdict == "proved");
  CHECK(check(words + " --ensure '*out == 1'").cached == 1);
  CHECK(check(words + " --ensure '*out == 2'").verdict == "refuted");
  CHECK(check(words + " --ensure '*out == 1' -DN=2").verdict == "refuted");
  write("one.h", "#define ONE 2\n");
  CHECK(check(words + " --ensure '*out == 1'").verdict == "refuted");
}

TEST_CASE_FIXTURE(Workspace, "a proof goes on to a device, cached or not, and can be exported") {
  write("k.cl", kCopy);
  const std::string words = "k.cl --global 4 --local 2 --buffer in=4 --buffer out=4 --cache cache";
  for (const unsigned cached : {0, 1}) {
    const test::Report report = check(words + " --device 0 --export runs");
    CHECK(report.verdict == "proved");
    CHECK(report.cached == cached);
    CHECK(report.json == Contains("\"matched\""));
  }
  CHECK(!findFiles(path("runs"), ".run.json").empty());
}

TEST_CASE_FIXTURE(Workspace, "a device gets a file as people save it, with its annotations") {
  write("inc/two.h", "// The factor.\r#define TWO \\\r 2\r");
  write("k.cl", std::string("// Doubles.\r#include \"two.h\"\r\n#ifdef TWO\r#endif\r") +
                    "kernel void k(global int* out) {\r  __requires(*out > 0);\r"
                    "  *out = __ite(__enabled(), TWO, 0);\r}" +
                    '\0');
  const test::Report report = check("k.cl --global 1 -I inc --device cpu");
  CHECK_MESSAGE(report.verdict == "proved", report.text);
}

TEST_CASE_FIXTURE(Workspace, "what the runner cannot run is a named skip, and no pass") {
  write("inc/one.h", "#define ONE 1\n");
  write("k.cl", R"(#ifdef HEADER
    #include HEADER
    #endif
    kernel void store(global int* out) { *out = 1; }
    kernel void paint(write_only image2d_t image) { write_imagef(image, (int2)0, (float4)0); })");
  for (const auto& [flags, reason] :
       {std::pair{"--kernel store --buffer out=9M", "more than the 32 MiB"},
        {"--kernel paint --buffer image=1x1", "does not pass images"},
        {"--kernel store -I inc -D 'HEADER=<one.h>'", "that a macro names at k.cl:2"}}) {
    const test::Report report = check(std::string("k.cl --global 1 --device cpu ") + flags);
    CHECK(report.verdict == "unknown");
    CHECK(report.json == Contains("\"skipped\""));
    CHECK(report.text == Contains(reason));
  }
}
