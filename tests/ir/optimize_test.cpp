#include "ir/optimize.hpp"

#include <doctest/doctest.h>

#include <cstdlib>
#include <set>

#include "ir/interpreter.hpp"
#include "ir/print.hpp"
#include "ir/random_graph.hpp"
#include "ir/verify.hpp"

namespace clprove::test {
namespace {

constexpr std::size_t kMaxTrace = 40;

/// Everything that can be seen of one run.
std::string observe(const ir::Function& function, const std::vector<std::uint64_t>& inputs) {
  Interpreter interpreter(function);
  interpreter.run(inputs, kMaxTrace);
  std::string seen = interpreter.fault + ";";
  for (const std::string& event : interpreter.trace) seen += event + ";";
  for (const int value : interpreter.ints(8)) seen += std::to_string(value) + ";";
  return seen;
}

std::uint32_t graphCount() {
  const char* count = std::getenv("CLPROVE_RANDOM_GRAPHS");
  return count != nullptr ? std::stoul(count) : 1000;
}

TEST_CASE("optimising keeps the accesses, barriers, results and faults") {
  std::set<std::string> endings;
  std::size_t before = 0;
  std::size_t after = 0;
  for (std::uint32_t seed = 0; seed < graphCount(); ++seed) {
    CAPTURE(seed);
    const ir::Function plain = ir::linearize(randomGraph(seed));
    const ir::Function optimised = ir::optimize(randomGraph(seed));
    INFO(ir::print(plain), ir::print(optimised));
    REQUIRE_NOTHROW(ir::verify(plain));
    REQUIRE_NOTHROW(ir::verify(optimised));
    before += plain.code.size();
    after += optimised.code.size();

    for (const std::uint64_t first : {0U, 1U, ~0U}) {
      const std::vector<std::uint64_t> inputs{first, seed % 5};
      const std::string expected = observe(plain, inputs);
      REQUIRE(observe(optimised, inputs) == expected);
      endings.insert(expected.substr(0, expected.find(';')));
    }
  }
  CHECK(endings ==
        std::set<std::string>{"", "division-by-zero", "limit", "out-of-bounds", "uninitialized"});
  CHECK(after < before * 2 / 3);
}

}  // namespace
}  // namespace clprove::test
