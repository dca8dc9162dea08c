// What a function of a CUDA file does after slicing, against the whole file as a native program.
#include <doctest/doctest.h>

#include <cstdlib>

#include "frontend/cuda_files.hpp"
#include "frontend/fixture.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace clprove::test {
namespace {

std::uint64_t seedSetting(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoull(text);
}

std::string answersOfWholeFile(const CudaFile& file) {
  const TemporaryDirectory folder;
  const std::string program = joinPath(folder.path(), "whole");
  const Completion built = runProcess(
      {.arguments = {CLPROVE_CXX, file.standard, "-w", "-D__global__=", "-D__device__=",
                     "-D__host__=", "-x", "c++", "-", "-o", program},
       .input = file.text + fmt::format("int main() {{ int out[{}]; k(out); "
                                        "for (int x : out) __builtin_printf(\"%d \", x); }}",
                                        file.answers)});
  CHECK_MESSAGE(built.succeeded(), file.text, built.errors);
  if (!built.succeeded()) return {};
  return runProcess({.arguments = {program}}).output;
}

std::string answersOfSlice(const CudaFile& file, const std::string& text) {
  try {
    frontend::Module module(
        {.language = kCuda, .path = "k.cu", .text = text, .options = {file.standard}});
    Interpreter state(module.function("k"));
    state.run();
    if (!state.fault.empty()) return state.fault;
    CHECK(!contains(module.deviceSource("k"), "unrelated"));
    std::string answers;
    for (const int answer : state.ints(file.answers)) answers += fmt::format("{} ", answer);
    return answers;
  } catch (const Error& error) {
    return fmt::format("refused: {}", error.what());
  }
}

TEST_CASE("a slice means what the whole file does, whatever is wrong with other code") {
  const std::uint64_t first = seedSetting("CLPROVE_FUZZ_SEED", 1);
  const std::uint64_t count = seedSetting("CLPROVE_FUZZ_COUNT", 4);
  unsigned answers = 0;
  unsigned refused = 0;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    const CudaFile file = cudaFile(seed);
    INFO("seed ", seed, ", ", file.standard);
    const std::string truth = answersOfWholeFile(file);
    answers += file.answers;
    for (const std::string* text : {&file.text, &file.broken, &file.unclosed}) {
      INFO(*text);
      const std::string found = answersOfSlice(file, *text);
      const bool isRefused = text == &file.unclosed && found.starts_with("refused");
      refused += isRefused ? 1 : 0;
      if (!isRefused) CHECK(found == truth);
      if (found != truth) break;
    }
  }
  // The error is often far from the function.
  CHECK((refused < count || count < 4));
  MESSAGE(count, " files with ", answers, " answers; ", refused, " refused for a missing end");
}

}  // namespace
}  // namespace clprove::test
