// CUDA on the command line: names, launches, reports and files. Verdicts are in tests/cases.
#include <doctest/doctest.h>

#include <filesystem>

#include "cli/workspace.hpp"
#include "contains.hpp"

using namespace clprove;
using doctest::Contains;
using test::Workspace;

namespace {

const std::string kFillKernel = "__global__ void fill(int* v) { v[threadIdx.x] = 1; }\n";

}  // namespace

TEST_CASE_FIXTURE(Workspace, "a CUDA name that is not enough lists what it may mean") {
  write("k.cu", R"(
    namespace a { template <int N, class T> __global__ void k(T* v) { v[threadIdx.x] = N; } }
    template <class T> __global__ void unused(T* v) {}
    template <int N = 3> __global__ void defaulted() {}
    __global__ void two(int* v) { v[threadIdx.x] = 1; }
    __global__ void two(float* v, int n = 3) { v[0] = threadIdx.x; }
    int main() { float* f; short* s; a::k<1><<<1, 1>>>(f); a::k<1 + 1><<<1, 1>>>(s); broken(); })");
  const std::string flags = "k.cu --grid 1 --block 2 --kernel ";
  refuses("k.cu --grid 1 --block 2", "a::k, unused, defaulted, two");
  refuses(flags + "k", "a::k<1, float>; a::k<2, short>");
  refuses(flags + "unused", "unused<class T>");
  refuses(flags + "two", "two(int* v); two(float* v, int n)");
  refuses(flags + "main", "has no kernel 'main'");
  CHECK(check(flags + "'k<7,int>'").outline == "a::k<7, int>:proved");
  CHECK(check(flags + "defaulted").outline == "defaulted<3>:proved");
  CHECK(check(flags + "'two(float*, int)'").kinds == Contains("data-race"));
  CHECK(check(flags + "'k<int>'").text == Contains("fit no function"));
}

TEST_CASE_FIXTURE(Workspace, "a launch that CUDA would refuse is an error") {
  write("k.cu", kFillKernel);
  refuses("k.cu --grid 1", "add --block");
  refuses("k.cu --grid 1 --block 33,32", "more than 1024 threads");
  refuses("k.cu --grid 1 --block 1,1,65", "64 in z");
  refuses("k.cu --grid 1,65536 --block 1", "65535 blocks in y");
  refuses("k.cu --global 4 --local 4 --offset 1", "no offset");
  refuses("k.cu --grid 1 --block 1 --arch 80", "such as sm_80");
  refuses("k.cu --grid 1 --block 1 --std CL2.0", "not a build option for CUDA");
  CHECK(check("k.cu --global 4 --local 4").verdict == "proved");
}

TEST_CASE_FIXTURE(Workspace, "a CUDA report has CUDA's words, and the places of the source") {
  write("k.cu",
        "#define TEXT R\"(\n#if })\"\n"
        "#define ONE (0 + 1)\n"
        "__global__ void k(int* v, int group) {\n"
        "  extern __shared__ double s[];\n"
        "  s[threadIdx.x] = ONE;   if (blockIdx.x == 2 && threadIdx.x == 3)   v[group] = 0;\n"
        "}\n");
  const test::Report fault = check("k.cu --grid 3 --block 8 --arg group=1 --buffer v=1");
  CHECK(fault.text == Contains("k.cu:6:70"));
  CHECK(fault.text == Contains("thread 3 of block 2 writes here"));
  CHECK(fault.assumes("group = 1"));
  CHECK(check("k.cu --grid 3 --block 8 --arg group=0")
            .assumes("each block has at least 64 bytes of dynamic shared memory"));
}

TEST_CASE_FIXTURE(Workspace, "a CUDA counterexample carries its headers, and takes an edit") {
  write("k.cu",
        "#include <cublas_v2.h>\n#include \"inc/place.cuh\"\n"
        "template <class T> __global__ void k(T* v) { v[place()] = threadIdx.x; }\n");
  write("inc/place.cuh", "__device__ int place() { return 0; }\n");
  REQUIRE(
      run("check k.cu --kernel 'k<int>' --grid 1 --block 2 --buffer v=2 --report-dir r").exitCode ==
      1);
  std::filesystem::remove(path("k.cu"));
  std::filesystem::remove_all(path("inc"));
  const std::string saved = findFiles(path("r"), ".cex.json").at(0);
  CHECK(run("replay " + saved).exitCode == 1);
  write("place.cuh", "__device__ int place() { return threadIdx.x; }\n");
  CHECK(run("replay " + saved + " --source place.cuh").exitCode == 0);
}

TEST_CASE_FIXTURE(Workspace, "a cached CUDA proof is dropped when the host may set a variable") {
  const std::string kernel =
      "__constant__ int step = 1;\n__global__ void k(int* v) { v[threadIdx.x * step] = 1; }\n";
  const std::string flags = "k.cu --grid 1 --block 2 --buffer v=2 --cache c";
  write("k.cu", kernel);
  CHECK(check(flags).verdict == "proved");
  CHECK(check(flags).cached == 1);
  write("k.cu", kernel + "void set(int* s) { cudaMemcpyToSymbol(step, s, 4); }\n");
  CHECK(check(flags).verdict == "refuted");
  CHECK(check(flags + " --arg step=1").verdict == "proved");
}

TEST_CASE_FIXTURE(Workspace, "a library for CUDA that is installed counts as missing") {
  write("system/cublas_v2.h", "#error this needs the toolkit\n");
  write("k.cu", "#include <cublas_v2.h>\n" + kFillKernel);
  environment = {"CPLUS_INCLUDE_PATH=" + path("system")};
  CHECK(check("k.cu --grid 1 --block 2")
            .assumes(
                "cublas_v2.h, which was not found, does not change what the checked code means"));
}

TEST_CASE_FIXTURE(Workspace, "check lines and folders take CUDA, and leave no kernel out") {
  write("d/k.cu",
        "// check: --kernel 'k<1>' --grid 1 --block 2\n"
        "namespace n { template <int N> __global__ void k(int* v) { v[threadIdx.x] = N; } }\n" +
            kFillKernel);
  write("d/helpers.cuh", "__device__ int one() { return 1; }\n");
  const test::Report report = check("d");
  CHECK(report.outline == "n::k<1> (d/k.cu:1):proved fill (d/k.cu):error");
  CHECK(check("d/k.cu --kernel k").verdict == "proved");
}

TEST_CASE_FIXTURE(Workspace, "a reference for CUDA may be in a file of C++ or of OpenCL C") {
  write("k.cu", kFillKernel);
  write("gold.cpp", "namespace cpu { void fill(int* v) { v[0] = v[1] = 1; } }\n");
  write("gold.cl", "kernel void fill(global int* v) { v[get_global_id(0)] = 2; }\n");
  const std::string flags = "k.cu --grid 1 --block 2 --buffer v=2 --arch sm_90 --against ";
  CHECK(check(flags + "gold.cpp:cpu::fill").verdict == "proved");
  CHECK(check(flags + "gold.cl:fill").kinds == Contains("wrong-result"));
}

TEST_CASE_FIXTURE(Workspace, "a reference may take a CUDA variable, and a scalar of its own") {
  write("K.CU", R"(
    __constant__ int c_gains[2];
    __global__ void k(int* d_v, int pitch) { d_v[threadIdx.x] *= c_gains[threadIdx.x]; }
    void gold(int* h_v, const int* h_gains, int n) { while (n--) h_v[n] *= h_gains[n]; })");
  const std::string flags = "K.CU --grid 1 --block 2 --buffer d_v=2 --against gold";
  refuses(flags, "takes 'n', but kernel 'k' does not");
  CHECK(check(flags + " --arg n=2").assumes("in gold, h_v is d_v, h_gains is c_gains"));
  CHECK(check(flags + " --arg n=2").verdict == "proved");
  CHECK(check(flags + " --arg n=1").kinds == Contains("wrong-result"));
}

TEST_CASE_FIXTURE(Workspace, "a CUDA kernel gets a contract and a starter model in its own terms") {
  write("k.cu", R"(
    struct Span { float* at; int size; };
    template <int N> __global__ void k(Span s) {
      extern __shared__ float t[];
      t[threadIdx.x] = N;
      if (blockIdx.x == 0 && threadIdx.x < s.size) s.at[threadIdx.x] = t[threadIdx.x];
    })");
  CHECK(check("k.cu --kernel 'k<2>' --grid 2 --block 32 --std c++20 --infer").text ==
        Contains("// check: --kernel 'k<2>' --grid 2 --block 32 --std=c++20"));
  const std::string model = run("new k.cu --kernel 'k<2>'").output;
  CHECK(model == Contains("CLPROVE_MODEL(k_2)"));
  CHECK(model == Contains("pack(s_at, s_size)"));
  CHECK(model == Contains(".withSharedBytes(128)"));
  CHECK(model == Contains("launchGrid({groups}, {32}, s)"));
}

TEST_CASE_FIXTURE(Workspace, "a CUDA proof says where it took the branch for Clang") {
  write("k.cu",
        "#ifdef __clang__\n#define PAD 0\n#else\n#define PAD 100\n#endif\n"
        "__global__ void k(int* v) { v[PAD] = 1; }\n");
  CHECK(check("k.cu --grid 1 --block 1 --buffer v=1")
            .assumes("where the program tests __clang__, it takes the branch for Clang and not "
                     "that for nvcc"));
}
