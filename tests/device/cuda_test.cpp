// The runner's CUDA side, against mock/mock_cuda.cpp.
#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "device/cuda_text.hpp"
#include "device/run_file.hpp"
#include "fixture.hpp"
#include "support/process.hpp"

namespace clprove::device {
namespace {

using doctest::Contains;

/// The kernel `k`, proved to add 1, whose source is `text`.
std::string cudaFile(const std::string& text = "",
                     const std::function<void(HandProof&)>& change = {}) {
  HandProof proof(kInt, "");
  proof.plan.programs[0].language = kCuda;
  proof.proved.routes = {{{}, {}}};
  proof.proved.deviceText = [&](const Program&, const std::string&) { return text; };
  proof.writes([&](std::uint64_t i) {
    return proof.terms.binary(term::Op::Add, proof.in(i), proof.terms.constant(term::kI32, 1));
  });
  if (change) change(proof);
  return proof.runFile();
}

class MockGpu {
 protected:
  /// What the program prints, and then "exit" and its code.
  [[nodiscard]] std::string run(const std::string& program,
                                std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), joinPath(programs_, program));
    const Completion done =
        runProcess({.arguments = arguments,
                    .environment = {"CLPROVE_LIBCUDA=" + driver, "CLPROVE_NVRTC=" + compiler,
                                    "MOCK_CUDA=" + words}});
    return done.output + done.errors + "exit " + std::to_string(done.exitCode);
  }

  [[nodiscard]] std::string runFiles(const std::vector<std::string>& texts,
                                     const std::string& device = "") const {
    std::vector<std::string> arguments{"--device=" + device};
    for (const std::string& text : texts)
      arguments.push_back(write(std::to_string(arguments.size()) + ".run.json", text));
    return run("clprove-runner", arguments);
  }

  [[nodiscard]] std::string write(const std::string& name, const std::string& text) const {
    std::string path = joinPath(folder.path(), name);
    writeFileAtomically(path, text);
    return path;
  }

 private:
  std::string programs_ = parentPath(builtRunner().program);

 protected:
  TemporaryDirectory folder;
  std::string driver = joinPath(parentPath(programs_), "tests/libmock_cuda.so");
  std::string compiler = driver;
  std::string words;
};

constexpr const char* kWholeProgram = R"(
#include <vector>
#include <cublas_v2.h>
struct Job { int offset; const int* in; };
__device__ int calls;
namespace demo {
__constant__ int bias;
template <int Scale>
__global__ void affine(Job job, int* out) {
  extern __shared__ int tile[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = job.in[i];
  __syncthreads();
  out[i] = unsigned(tile[blockDim.x - 1 - threadIdx.x]) * Scale + job.offset + bias;
  if (i == 0) calls ^= 1;
}
}
int main() {
  std::vector<int> BROKEN(1);
  cudaMemcpyToSymbol(demo::bias, BROKEN.data(), 4);
  cudaMemcpyToSymbol(calls, BROKEN.data(), 4);
}
)";

TEST_CASE_FIXTURE(MockGpu, "a CUDA device is listed after the others, and can be chosen") {
  CHECK(run("clprove", {"devices"}).c_str() ==
        Contains(": Mock GPU (gpu; CUDA; sm_90; blocks of up to 1024)\nexit 0"));
  for (const char* choice : {"", "gpu", "cuda", "mock"})
    CHECK(runFiles({cudaFile()}, choice).c_str() == Contains("Mock GPU: 1 matched"));
  CHECK(runFiles({cudaFile()}, "cpu").c_str() == Contains("there is no CUDA device 'cpu'"));
  CHECK(runFiles({incrementFile()}, "mock").c_str() ==
        Contains("there is no OpenCL device 'mock'"));
  CHECK(runFiles({cudaFile(), incrementFile()}).c_str() == Contains("2 matched, 0 mismatched"));
}

TEST_CASE_FIXTURE(MockGpu, "what a GPU does differently from the proof is a mismatch") {
  const std::string output = runFiles({cudaFile(), cudaFile("WRONG"), cudaFile("STRAY")});
  CHECK(output.c_str() == Contains("not the proved one: out[0]"));
  CHECK(output.c_str() == Contains("outside a buffer: out[16]"));
  CHECK(output.ends_with("1 matched, 2 mismatched, 0 skipped, 0 failed\nexit 1"));
}

TEST_CASE_FIXTURE(MockGpu, "a file that faults or does not build fails, and the others still run") {
  const auto withThird = [](HandProof& proof) {
    proof.plan.launches[0].arguments.emplace_back(plan::NullArgument{});
    proof.proved.routes[0].emplace_back();
  };
  const std::string output =
      runFiles({cudaFile("FAULT"), cudaFile(), cudaFile("BROKEN"), cudaFile("", withThird)});
  CHECK(output.c_str() == Contains("k ended with CUDA_ERROR_ILLEGAL_ADDRESS"));
  CHECK(output.c_str() == Contains("NVRTC rejects the program: kernel.cu(1): error"));
  CHECK(output.c_str() == Contains("parameter 3 has 0 bytes on the device, and 8 in the run file"));
  CHECK(output.ends_with("1 matched, 0 mismatched, 0 skipped, 3 failed\nexit 2"));
}

TEST_CASE_FIXTURE(MockGpu, "what a GPU lacks is a named skip") {
  const auto launched = [](plan::Extent global, plan::Extent local, std::uint64_t shared) {
    return cudaFile("", [&](HandProof& proof) {
      proof.plan.launches[0].geometry = {3, global, local};
      proof.plan.launches[0].arguments.emplace_back(plan::LocalArgument{});
      proof.proved.routes[0].push_back({Route::Kind::DynamicShared});
      proof.evidence.localBytes = {{0, 0, shared}};
    });
  };
  const std::string output =
      runFiles({launched({1024, 1, 1}, {1024, 1, 1}, 0), launched({1, 65536, 1}, {1, 1, 1}, 0),
                launched({16, 1, 1}, {4, 1, 1}, 200000), launched({16, 1, 1}, {4, 1, 1}, 60000)});
  CHECK(output.c_str() == Contains("at most 512 threads, not 1024"));
  CHECK(output.c_str() == Contains("in y the device has at most 65535 blocks"));
  CHECK(output.c_str() == Contains("no room for 200000 bytes"));
  CHECK(output.ends_with("1 matched, 0 mismatched, 3 skipped, 0 failed\nexit 3"));
  words = "old-gpu";
  CHECK(runFiles({cudaFile()}).c_str() == Contains("for sm_80, and the device is sm_70"));
}

TEST_CASE_FIXTURE(MockGpu, "a GPU that is newer than the compiler gets PTX") {
  words = "old-compiler";
  CHECK(runFiles({cudaFile()}).ends_with("exit 0"));
}

TEST_CASE_FIXTURE(MockGpu, "no driver, no GPU and no NVRTC are named errors") {
  std::string message;
  SUBCASE("driver") {
    driver = joinPath(folder.path(), "absent.so");
    message = "there is no CUDA device: NVIDIA's driver is not installed";
  }
  SUBCASE("GPU") {
    words = "no-gpu";
    message = "there is no CUDA device: the driver reports CUDA_ERROR_NO_DEVICE";
  }
  SUBCASE("NVRTC") {
    compiler = joinPath(folder.path(), "absent.so");
    message = "there is no NVRTC";
  }
  const std::string output = runFiles({cudaFile(), incrementFile()});
  CHECK(output.find(message) != std::string::npos);
  CHECK(output.ends_with("1 matched, 0 mismatched, 0 skipped, 1 failed\nexit 2"));
}

TEST_CASE_FIXTURE(MockGpu,
                  "a kernel of a whole program gets its struct, variables and shared memory") {
  const std::string source = write("whole.cu", kWholeProgram);
  const auto check = [&](const std::string& device) {
    return run("clprove", {"check", source, "--kernel", "demo::affine<3>", "--grid", "2", "--block",
                           "8", "--device", device});
  };
  const std::string output = check("gpu");
  CHECK(output.c_str() == Contains("matched on Mock GPU (3 runs)"));
  CHECK(output.ends_with("exit 0"));

  words = "no-gpu";
  for (const char* device : {"gpu", "cpu"}) {
    CHECK(check(device).c_str() == Contains("no CUDA device"));
    CHECK(check(device).ends_with("exit 2"));
  }
}

TEST_CASE_FIXTURE(MockGpu, "a bool is given no other value than 0 or 1") {
  const std::string source = write("flags.cu", R"(
    struct Options { char level; bool isOn; };
    __global__ void k(const bool* in, bool flag, Options options, int* out) {
      out[threadIdx.x] = in[threadIdx.x] + flag + options.isOn + options.level;
    })");
  REQUIRE(
      run("clprove", {"check", source, "--grid", "1", "--block", "32", "--export", folder.path()})
          .ends_with("exit 0"));
  const RunFile file = decodeRunFile(readFile(findFiles(folder.path(), kRunFileSuffix).at(0)));
  std::map<std::string, std::uint64_t> greatest;
  for (const Trial& trial : file.trials) {
    greatest["in"] = std::max<std::uint64_t>(greatest["in"], std::ranges::max(trial.buffers[0]));
    for (const auto& [cell, bits] : trial.inputs.cells) {
      std::uint64_t& most = greatest[file.terms->symbol(cell.first).name];
      most = std::max(most, bits);
    }
  }
  for (const char* name : {"in", "flag", "options.isOn"}) CHECK(greatest[name] == 1);
  CHECK(greatest["options.level"] > 1);
}

TEST_CASE("NVRTC is given what the text uses of the host's libraries, and no more") {
  const std::string plain = textForNvrtc(
      "#include <cuda_fp16.h>\n__attribute__ ( ( host ) ) std :: uint8_t f ( ) { return __null ; "
      "}");
  CHECK(plain.starts_with("#include <cuda_fp16.h>\n"));
  CHECK(plain.c_str() == Contains("typedef unsigned char uint8_t;"));
  CHECK(plain.c_str() == Contains("#define __null 0"));
  for (const char* absent : {"host", "cuda/std", "int16_t"})
    CHECK(plain.find(absent) == std::string::npos);

  const std::string rich = textForNvrtc("int n = std :: numeric_limits < int > :: max ( ) ;");
  CHECK(rich.c_str() == Contains("#include <cuda/std/limits>"));
  CHECK(rich.c_str() == Contains("namespace std {\nusing ::cuda::std::numeric_limits;\n}"));

  CHECK(nameExpression("(anonymous namespace)::k<2, float>") == "&k<2, float>");
  CHECK(nameExpression("k<(E)1>(float (*) [4], int)") ==
        "static_cast<void (*)(float (*) [4], int)>(&k<(E)1>)");
}

TEST_CASE("kernels in two languages make a file that every device skips") {
  const RunFile file = decodeRunFile(cudaFile("", [](HandProof& proof) {
    proof.plan.programs.emplace_back();
    proof.plan.launches.push_back({.program = 1});
  }));
  CHECK(file.skip == "its kernels are in two languages");
}

}  // namespace
}  // namespace clprove::device
