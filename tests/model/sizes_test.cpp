// Models whose sizes are open.
#include "fixture.hpp"
#include "support/text.hpp"

namespace clprove::test {
namespace {

struct OpenCopy {
  Value<int> n;
  Buffer<int> in;
  Buffer<int> out;
};

OpenCopy openCopy(Model& model) {
  const auto n = model.size("n", Between{1, 1'000'000'000});
  const OpenCopy buffers{n, model.input<int>("in", n), model.output<int>("out", n)};
  model.kernel("k.cl", "copy").launch({n}, anyLocalSize, buffers.in, buffers.out);
  return buffers;
}

#define WITH_COPY(...)                                   \
  [](Model& model) {                                     \
    [[maybe_unused]] const OpenCopy c = openCopy(model); \
    __VA_ARGS__;                                         \
  }
#define IS_PROVED(...) (resultOf(WITH_COPY(__VA_ARGS__)).verdict == plan::Verdict::Proved)

std::string findingOf(Body body) {
  const plan::Result result = resultOf(body);
  return result.verdict == plan::Verdict::Refuted ? result.findings.at(0).message : "not refuted";
}

TEST_CASE("claims are proved for every size") {
  CHECK(IS_PROVED(model.forEach(c.n, [&](auto i) { model.ensure(c.out[i] == c.in[i]); })));
  CHECK(IS_PROVED(model.ensure(sum(c.in) == sum(c.out))));
  CHECK(IS_PROVED(model.ensure(c.out[c.n - 1] == c.in[c.n - 1])));
  CHECK(IS_PROVED(model.ensure(sum(c.out) == sum(c.n, [&](auto i) { return c.in[c.n - 1 - i]; }))));
  CHECK(IS_PROVED(model.ensure(sum(c.out) == sum(c.in.slice(0, c.n / 2)) +
                                                 sum(c.in.slice(c.n / 2, c.n - c.n / 2)))));
  CHECK(IS_PROVED(const auto isOdd = [](auto x) { return (x & 1) == 1; };
                  model.ensure(countIf(c.out, isOdd) == countIf(c.in, isOdd))));
}

TEST_CASE("a fold has any step, and loops nest") {
  CHECK(IS_PROVED(const auto most =
                      [&](const Buffer<int>& a) {
                        return fold(c.n, a[0], [&](auto m, auto i) { return max(m, a[i]); });
                      };
                  model.ensure(most(c.out) == most(c.in))));
  CHECK(IS_PROVED(model.forEach(c.n, [&](auto i) {
    model.ensure(sum(i + 1, [&](auto j) { return c.out[j]; }) == sum(c.in.slice(0, i)) + c.in[i]);
  })));
}

TEST_CASE("a false claim is refuted at a small size, and names its cell") {
  CHECK_MENTIONS(
      findingOf(WITH_COPY(model.forEach(c.n, [&](auto i) { model.ensure(c.out[i] == c.in[0]); }))),
      "out[1] is");
  CHECK_MENTIONS(
      findingOf(WITH_COPY(model.forEach(c.n, [&](auto i) { model.ensure(i < 4, "short"); }))),
      "short in iteration [4]");
  CHECK_MENTIONS(findingOf(WITH_COPY(model.ensure(
                     sum(c.out) == sum(c.n - 1, [&](auto i) { return c.in[i]; }), "total"))),
                 "total is");
  CHECK_MENTIONS(findingOf(WITH_COPY(model.forEach(
                     c.n, [&](auto i) { model.ensure(c.out[i + 1] == c.out[i + 1]); }))),
                 "an index is within out");
  CHECK_MENTIONS(findingOf(WITH_COPY((void)c.in.slice(1, c.n))), "a slice is within in");
}

TEST_CASE("a claim that fails only at a far size is refuted there") {
  CHECK_MENTIONS(
      findingOf(WITH_COPY(model.ensure(
          sum(c.out) == sum(min(c.n, 70'000), [&](auto i) { return c.in[i]; }), "total"))),
      "total is");
}

TEST_CASE("what a loop with an open count cannot do is an error") {
  CHECK_MENTIONS(
      errorOf(WITH_COPY(Value<int> total; model.forEach(c.n, [&](auto i) { total += c.in[i]; });
                        model.ensure(total == 0))),
      "accumulate with sum or fold");
  CHECK_MENTIONS(errorOf(WITH_COPY(for (const auto x
                                        : c.in) model.ensure(x == x))),
                 "the count of 'in' follows the model's sizes");
  CHECK_MENTIONS(errorOf(WITH_COPY(model.forEach(c.n, [&](auto i) { model.assume(c.in[i] > 0); }))),
                 "an assumption cannot be inside");
  CHECK_MENTIONS(errorOf(WITH_COPY(model.assume(sum(c.in) > 0))), "an assumption cannot rest on");
  CHECK_MENTIONS(errorOf(WITH_COPY(model.forEach(c.in[0], [](auto) {}))), "not on 'in'");
  CHECK_MENTIONS(errorOf(WITH_COPY(model.input<int>("other", c.out[0]))), "not on 'out'");
  CHECK_MENTIONS(errorOf(WITH_COPY(model.kernel("k.cl", "copy").launch({c.n}, {c.n}, c.in, c.out))),
                 "only the global size");
  CHECK_MENTIONS(
      errorOf(WITH_COPY(model.kernel("k.cl", "copy").launch({1}, {1}, c.in.slice(0, 1), c.out))),
      "need plain counts");
}

TEST_CASE("the verdict says where a launch rules sizes out") {
  const auto assumptionsOf = [](Body body) { return join(resultOf(body).assumptions, "; "); };
  CHECK_MENTIONS(
      assumptionsOf(WITH_COPY(model.kernel("k.cl", "copy").launch({c.n}, {6}, c.in, c.out))),
      "the global size of copy is a multiple of 6");
  CHECK(assumptionsOf(
            WITH_COPY(const auto n = roundUp(c.n, 6);
                      model.kernel("k.cl", "copy")
                          .launch({n}, {6}, model.input<int>("a", n), model.output<int>("b", n))))
            .find("multiple") == std::string::npos);
}

}  // namespace
}  // namespace clprove::test
