#include "fixture.hpp"

namespace clprove::test {
namespace {

template <int SharedInts>
void mirrorFour(Model& model) {
  const auto data = model.inout<int>("data", 4);
  const auto before = data.snapshot();
  model.kernel("k.cu", "mirror").withSharedBytes(4 * SharedInts).launchGrid({1}, {4}, data);
  for (int i = 0; i < 4; ++i) model.ensure(data[i] == before[3 - i]);
}

TEST_CASE("a grid counts blocks, and may follow the sizes") {
  const Body body = [](Model& model) {
    const auto rows = model.size("rows", Between{1, 1000});
    const auto data = model.inout<unsigned>("data", rows * 96);
    const auto before = data.snapshot();
    model.kernel("k.cu", "demo::step_up<2, unsigned>").launchGrid({3, rows}, {32}, data);
    model.forEach(rows * 96, [&](auto i) { model.ensure(data[i] == before[i] + 2U); });
  };
  const plan::Geometry geometry = planOf(body).launches[0].geometry;
  CHECK(geometry.global == plan::Extent{96, 1000, 1});
  CHECK(geometry.local == plan::Extent{32, 1, 1});
  CHECK(resultOf(body).verdict == plan::Verdict::Proved);
  CHECK_MENTIONS(errorOf([](Model& model) {
                   model.kernel("k.cu", "mirror").launchGrid({0}, {4}, model.inout<int>("data", 4));
                 }),
                 "no launch of 0 blocks of 4 threads");
}

TEST_CASE("dynamic shared memory has the size that the model gives it") {
  CHECK(resultOf(mirrorFour<4>).verdict == plan::Verdict::Proved);
  CHECK(resultOf(mirrorFour<3>).findings.at(0).kind == plan::Kind::OutOfBounds);
  CHECK_MENTIONS(errorOf([](Model& model) {
                   model.kernel("k.cu", "mirror").launchGrid({1}, {4}, model.inout<int>("data", 4));
                 }),
                 "give its size with withSharedBytes");
}

TEST_CASE("a struct holds buffers") {
  CHECK(resultOf([](Model& model) {
          const auto in = model.input<int>("in", 2);
          const auto out = model.output<int>("out", 2);
          model.kernel("k.cu", "offset").launchGrid({1}, {2}, pack(in, 7, out));
          model.ensure(out[1] == (in[1] ^ 7));
        }).verdict == plan::Verdict::Proved);
  CHECK_MENTIONS(
      errorOf([](Model& model) {
        model.kernel("k.cu", "offset").launchGrid({1}, {2}, pack(model.input<int>("in", 2), 7));
      }),
      "holds the pointers job.in, job.out");
}

TEST_CASE("a variable keeps its value from launch to launch, or is the buffer that it is given") {
  CHECK(resultOf([](Model& model) {
          const auto out = model.output<unsigned>("out", 1);
          for (int i = 0; i < 2; ++i) model.kernel("k.cu", "count").launchGrid({1}, {1}, out);
          model.ensure(out[0] == 7U);
        }).verdict == plan::Verdict::Proved);
  CHECK(resultOf([](Model& model) {
          const auto total = model.inout<unsigned>("total", 1);
          const auto first = total[0];
          const auto out = model.output<unsigned>("out", 1);
          model.kernel("k.cu", "count").withVariable("total", total).launchGrid({1}, {1}, out);
          model.ensure(total[0] == first + 1U);
        }).verdict == plan::Verdict::Proved);
  CHECK_MENTIONS(
      errorOf([](Model& model) {
        const auto out = model.output<unsigned>("out", 1);
        const auto count = model.kernel("k.cu", "count");
        count.withVariable("total", model.inout<unsigned>("total", 1)).launchGrid({1}, {1}, out);
        count.launchGrid({1}, {1}, out);
      }),
      "in each launch that uses it, or in none");
  CHECK_MENTIONS(
      errorOf([](Model& model) {
        const auto out = model.output<unsigned>("out", 1);
        model.kernel("k.cu", "count").withVariable("totl", out).launchGrid({1}, {1}, out);
      }),
      "uses no variable 'totl'");
}

}  // namespace
}  // namespace clprove::test
