#include "cli/numbers.hpp"

#include <doctest/doctest.h>

#include "cli/check/values.hpp"
#include "support/error.hpp"

using namespace clprove;
using doctest::Contains;

namespace {

constexpr term::Scalar kInt{term::kI32, true};
constexpr term::Scalar kUint{term::kI32, false};
constexpr term::Scalar kFloat{term::kF32, true};

std::string range(const char* text, term::Scalar scalar = kInt) {
  term::Store store;
  const cli::Names names = cli::macroNames({"-DN=4*4", "-DT=float", "-DM=N+1"}, store);
  return cli::describeRange("x", scalar, cli::parseRange(text, scalar, names, store));
}

}  // namespace

TEST_CASE("integers are read as C and people write them") {
  for (const char* text :
       {"1024", "0x400", "0X400u", "1024UL", "1_024", "1'024", "1K", "0b10000000000", " 1024 "}) {
    CHECK_MESSAGE(cli::parseCount(text) == 1024, text);
  }
  CHECK(cli::parseCount("1e6") == 1'000'000);
  for (const char* text : {"", "-1", "1.5", "0x", "12z", "1 2", "1e99"}) {
    CHECK_THROWS_WITH_AS(cli::parseCount(text), Contains("not a whole number"), Error);
  }
  CHECK_THROWS_WITH_AS(cli::parseCount("010"), Contains("octal or decimal"), Error);
  CHECK_THROWS_WITH_AS(cli::parseCount("18446744073709551616"), Contains("64 bits"), Error);
  CHECK_THROWS_WITH_AS(cli::parseCount("17179869184G"), Contains("64 bits"), Error);
}

TEST_CASE("sizes take commas or an x, also between hexadecimal numbers") {
  for (const char* text : {"16,32", "16x32", "16X32", "16, 32", "0x10x0x20", "0x10,32u"}) {
    const cli::Sizes sizes = cli::parseSizes(text);
    CHECK(sizes.dimensions == 2);
    CHECK(sizes.extent == plan::Extent{16, 32, 1});
  }
  CHECK(cli::parseSizes("10x10").extent == plan::Extent{10, 10, 1});
  CHECK_THROWS_WITH_AS(cli::parseSizes("1,2,3,4"), Contains("three dimensions"), Error);
  CHECK_THROWS_AS(cli::parseSizes("16,"), Error);
  CHECK_THROWS_AS(cli::parseSizes("1,024"), Error);
}

TEST_CASE("budgets take units") {
  CHECK(cli::parseSeconds("0.5") == 0.5);
  CHECK(cli::parseSeconds("2m") == 120);
  CHECK(cli::parseMebibytes("4G") == 4096);
  for (const char* text : {"-1", "nan", "inf", "soon", "1x"}) {
    CHECK_THROWS_AS(cli::parseSeconds(text), Error);
  }
}

TEST_CASE("integer values and ranges fit their type") {
  CHECK(range("-3..0x10") == "-3 <= x <= 16");
  CHECK(range("INT_MIN..INT_MAX") == "-2147483648 <= x <= 2147483647");
  CHECK(range("0xFFFFFFFF") == "x = -1");
  CHECK(range("0..0xFFFFFFFF", kUint) == "0 <= x <= 4294967295");
  CHECK(range("18446744073709551615", {term::kI64, false}) == "x = 18446744073709551615");
  CHECK(range("-9223372036854775808", {term::kI64, true}) == "x = -9223372036854775808");
  CHECK_THROWS_WITH_AS(range("2147483648"), Contains("-2147483648..2147483647"), Error);
  CHECK_THROWS_WITH_AS(range("-1", kUint), Contains("0..4294967295"), Error);
  CHECK_THROWS_WITH_AS(range("3..2"), Contains("is empty"), Error);
  CHECK_THROWS_WITH_AS(range("3.."), Contains("both bounds"), Error);
  CHECK_THROWS_WITH_AS(range("1.5"), Contains("not a whole number"), Error);
}

TEST_CASE("expressions follow C's precedence, and never wrap") {
  CHECK(range("1+2*3") == "x = 7");
  CHECK(range("10-3-2") == "x = 5");
  CHECK(range("1<<2+1") == "x = 8");
  CHECK(range("CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST | 1 << 2") == "x = 20");
  CHECK(range("-7/2..-7%2") == "-3 <= x <= -1");
  CHECK(range("min(N, 3)..(M - 1) * 2") == "3 <= x <= 32");
  CHECK_THROWS_WITH_AS(range("1/0"), Contains("divides by zero"), Error);
  CHECK_THROWS_WITH_AS(range("4G*4G"), Contains("64 bits"), Error);
  CHECK_THROWS_WITH_AS(range("1<<64"), Contains("shifts too far"), Error);
  CHECK_THROWS_WITH_AS(range("(1"), Contains("expected ')'"), Error);
  CHECK_THROWS_WITH_AS(range("T"), Contains("'T' is not an integer"), Error);
  CHECK_THROWS_WITH_AS(range(std::string(100'000, '(').c_str()), Contains("nested"), Error);
}

TEST_CASE("floats are rounded once, to their type") {
  CHECK(cli::parseFloat("0.1f", term::kF32) == 0x3DCCCCCD);
  CHECK(cli::parseFloat("0.1", term::kF64) == 0x3FB999999999999A);
  CHECK(cli::parseFloat("0x1.8p1", term::kF16) == 0x4200);
  CHECK(cli::parseFloat("-INFINITY", term::kF32) == 0xFF800000);
  CHECK(cli::parseFloat("FLT_MAX", term::kF32) == 0x7F7FFFFF);
  CHECK(range("-1.5..0.25", kFloat) == "-1.5 <= x <= 0.25");
  CHECK_THROWS_WITH_AS(range("1e39", kFloat), Contains("does not fit"), Error);
  CHECK_THROWS_WITH_AS(range("0..nan", kFloat), Contains("is empty"), Error);
  CHECK_THROWS_WITH_AS(range("1.0x", kFloat), Contains("not a number"), Error);
}
