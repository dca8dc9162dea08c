#include <algorithm>

#include "fixture.hpp"

#define VERDICT_OF(...) std::string(plan::name(resultOf([](Model& model) { __VA_ARGS__; }).verdict))

namespace clprove::test {
namespace {

struct Copy {
  Buffer<int> in;
  Buffer<int> out;
};

Copy copy(Model& model) {
  const Copy buffers{model.input<int>("in", 4), model.output<int>("out", 4)};
  model.kernel("k.cl", "copy").launch({4}, {2}, buffers.in, buffers.out);
  return buffers;
}

void stepUp(Model& model, const Buffer<unsigned>& data, int step = 1) {
  model.kernel("k.cl", "step_up").withMacro("STEP", step).launch({data.size()}, anyLocalSize, data);
}

TEST_CASE("an equation keeps its sides, a label and its line") {
  constexpr unsigned kLine = __LINE__ + 3;
  const plan::Plan plan = planOf([](Model& model) {
    const auto [in, out] = copy(model);
    model.ensure(in[3] + 1L == out[2]);
    model.ensure(out[0] > 0, "positive");
  });
  REQUIRE(plan.claims.size() == 2);
  const plan::Claim& equation = plan.claims[0];
  CHECK(equation.label == "out[2]");
  CHECK(equation.isSigned);
  CHECK(equation.location.line == kLine);
  CHECK(equation.location.file.ends_with("claim_test.cpp"));
  CHECK(plan.terms->has(equation.actual, term::kHasSnapshot));
  CHECK_FALSE(plan.terms->has(equation.expected, term::kHasSnapshot));
  CHECK(plan.claims[1].label == "positive");
  CHECK(plan.claims[1].expected == term::kTrue);
}

TEST_CASE("true claims are proved and false ones refuted") {
  CHECK(VERDICT_OF(const auto c = copy(model); model.ensure(sum(c.out) == sum(c.in))) == "proved");
  CHECK(VERDICT_OF(const auto c = copy(model); model.ensure(c.out[0] == c.in[1])) == "refuted");
  CHECK(VERDICT_OF(model.ensure(copy(model).out[0] != 123456)) == "refuted");
  CHECK(VERDICT_OF(copy(model); model.ensure(false)) == "refuted");
}

TEST_CASE("an equation that was combined with more is claimed whole") {
  CHECK(VERDICT_OF({
          const auto [in, out] = copy(model);
          auto both = out[0] == in[0];
          both &= out[1] == in[2];
          model.ensure(both);
        }) == "refuted");
  CHECK(VERDICT_OF({
          const auto [in, out] = copy(model);
          auto either = out[0] == in[1];
          either |= out[0] == in[0];
          model.ensure(either);
        }) == "proved");
}

TEST_CASE("options that the compiler would misread as one are refused") {
  CHECK_MENTIONS(errorOf([](Model& model) { (void)model.kernel("k.cl").withOption("-DA -DB"); }),
                 "takes one option");
  CHECK_MENTIONS(errorOf([](Model& model) { (void)model.kernel("k.cl").withOption("-D A"); }),
                 "takes one option");
  CHECK(VERDICT_OF({
          const auto data = model.inout<unsigned>("data", {5});
          model.kernel("k.cl", "step_up").withMacro("STEP", "5 -sizeof(int)").launch(1, 1, data);
          model.ensure(data[0] == 6);
        }) == "proved");
}

TEST_CASE("assumptions hold and are listed once") {
  const plan::Result result = resultOf([](Model& model) {
    const auto [in, out] = copy(model);
    const auto limit = model.scalar<int>("limit", Between{-3, 9});
    for (const auto value : in) model.assume(value < limit, "in is below the limit");
    model.ensure(out[0] < 9 && out[3] < 9);
  });
  CHECK(result.verdict == plan::Verdict::Proved);
  const auto& listed = result.assumptions;
  CHECK(std::count(listed.begin(), listed.end(), "in is below the limit") == 1);
  CHECK(std::count(listed.begin(), listed.end(), "limit is in -3..9") == 1);
}

TEST_CASE("a read sees the launches so far, and a snapshot no later ones") {
  CHECK(VERDICT_OF({
          const auto data = model.inout<unsigned>("data", 3);
          const auto start = data.snapshot();
          stepUp(model, data);
          const auto middle = data.snapshot();
          stepUp(model, data.slice(0, 2), 10);
          model.ensure(middle[1] == start[1] + 1);
          model.ensure(data[1] == start[1] + 11);
          model.ensure(data[2] == middle[2]);
        }) == "proved");
}

TEST_CASE("a result may be the argument of a later launch") {
  CHECK(VERDICT_OF({
          const auto [in, out] = copy(model);
          const auto filled = model.output<short>("filled", 2);
          model.kernel("k.cl", "fill").launch({2}, {1}, filled, cast<short>(out[1]));
          model.ensure(filled[1] == cast<short>(in[1]));
        }) == "proved");
}

TEST_CASE("inputs must be left alone, outputs written and slices kept to") {
  CHECK(VERDICT_OF(stepUp(model, model.input<unsigned>("data", 2), 0)) == "proved");
  CHECK(VERDICT_OF(stepUp(model, model.input<unsigned>("data", 2))) == "refuted");
  CHECK(VERDICT_OF(stepUp(model, model.input<unsigned>("data", {5}))) == "refuted");
  CHECK(VERDICT_OF(model.kernel("k.cl", "sneak").launch({1}, {1}, model.input<int>("in", 1))) ==
        "refuted");
  CHECK(VERDICT_OF(model.kernel("k.cl", "fill").launch({2}, {1}, model.output<short>("o", 3), 1)) ==
        "refuted");
  CHECK(VERDICT_OF(const auto part = model.inout<short>("o", 4).slice(0, 2);
                   model.kernel("k.cl", "fill").launch({3}, {1}, part, 1)) == "refuted");
}

TEST_CASE("a huge input is refused at once if a kernel may write to it") {
  CHECK_MENTIONS(
      errorOf([](Model& model) { stepUp(model, model.input<unsigned>("data", 1 << 30)); }),
      "past the limit");
}

TEST_CASE("a symbolic index must be in range") {
  CHECK(VERDICT_OF({
          const auto [in, out] = copy(model);
          const auto i = model.scalar<int>("i", Between{0, 2});
          model.ensure(out.slice(1, 3)[i] == in[i + 1]);
          model.ensure(model.input<int>("squares", {0, 1, 4})[i] == i * i);
        }) == "proved");
  CHECK(VERDICT_OF({
          const auto in = copy(model).in;
          const auto i = model.scalar<int>("i", Between{0, 4});
          model.ensure(in[i] * 0 == 0);
        }) == "refuted");
}

TEST_CASE("no claim rests on a division by zero") {
  CHECK(VERDICT_OF({
          const auto [in, out] = copy(model);
          model.ensure(implies(in[0] == 0, 1U / cast<unsigned>(out[0]) == ~0U));
        }) != "proved");
}

TEST_CASE("vectors, structs, halves, null pointers and offsets reach the kernel") {
  CHECK(VERDICT_OF({
          const auto scale = model.scalar<float>("scale");
          const auto out = model.output<float>("out", 2);
          model.kernel("k.cl", "unpack").launch({1}, {1}, pack(3, scale), pack(5, 7), out);
          model.ensure(out[0] == scale);
          model.ensure(out[1] == 10);

          const auto lanes = model.inout<float>("lanes", {1, 2, 3, 4});
          model.kernel("k.cl", "scale").launch({1}, {1}, lanes, scale, local<float>(1));
          model.ensure(sum(lanes) == 10 * scale);

          const auto small = model.input<Half>("small", 1);
          model.kernel("k.cl", "widen").launch({1}, {1}, small, out);
          model.ensure(out[0] == small[0]);

          const auto flags = model.inout<int>("flags", {0, 0, 0});
          model.kernel("k.cl", "optional").launch({1}, {1}, nullptr, flags);
          const auto source = model.input<int>("source", {7, 8, 9});
          model.kernel("k.cl", "copy").withOffset({2}).launch({1}, {1}, source, flags);
          model.ensure(flags[0] == 2 && flags[1] == 0 && flags[2] == 9);
        }) == "proved");
}

}  // namespace
}  // namespace clprove::test
