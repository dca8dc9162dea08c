#include "tool/mutants.hpp"

#include <doctest/doctest.h>

#include "support/error.hpp"
#include "support/text.hpp"
#include "tool/equivalents.hpp"

namespace clprove::mutation {
namespace {

std::string namesOf(std::string_view source) {
  std::vector<std::string> names;
  for (const Mutant& mutant : mutantsOf(source)) names.push_back(mutant.name);
  return join(names, "; ");
}

TEST_CASE("each mutant changes one place") {
  const auto mutants = mutantsOf("{\n  a[i] += b <= 7;\n  barrier(F);\n}");
  REQUIRE(mutants.size() == 5);
  CHECK(mutants[0].name == "2:6 index + 1");
  CHECK(mutants[0].text == "{\n  a[i + 1] += b <= 7;\n  barrier(F);\n}");
  CHECK(mutants[1].name == "2:8 += to -=");
  CHECK(mutants[2].name == "2:13 <= to <");
  CHECK(mutants[3].name == "2:16 7 to 8");
  CHECK(mutants[4].text == "{\n  a[i] += b <= 7;\n  (void)(F);\n}");
}

TEST_CASE("CUDA's ids and barriers are changed, and its declarations are not") {
  CHECK(namesOf("template <int N> f() { __shared__ int t[4];\ng(blockIdx.x); __syncthreads(); }") ==
        "2:3 blockIdx to threadIdx; 2:16 drop barrier");
}

TEST_CASE("comments, strings, directives and types are left alone") {
  CHECK(
      namesOf(
          "#define A 1 + 2\nf(int* p) { // a < b\n __local int t[4]; g(\"%d\\\"+\", *p); /* 1 */}")
          .empty());
  CHECK(namesOf("x = (a) * b;") == "1:9 * to +");
}

TEST_CASE("an equivalent mutant needs a reason") {
  CHECK(parseEquivalents("# note\nk.cl:1:2 a\r\nk.cl:3:4 b\n  Both are harmless.\n") ==
        std::set<std::string>{"k.cl:1:2 a", "k.cl:3:4 b"});
  CHECK_THROWS_AS(parseEquivalents("k.cl:1:2 a\n\nk.cl:3:4 b\n  Harmless.\n"), Error);
}

}  // namespace
}  // namespace clprove::mutation
