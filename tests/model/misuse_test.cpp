#include <algorithm>
#include <stdexcept>

#include "fixture.hpp"

#define ERROR_OF(...) errorOf([]([[maybe_unused]] Model& model) { __VA_ARGS__; })

namespace clprove::test {
namespace {

template <class... A>
void run(Model& model, const char* kernel, const A&... arguments) {
  model.kernel("k.cl", kernel).launch({1}, {1}, arguments...);
}

TEST_CASE("a model that checks nothing is an error") {
  CHECK_MENTIONS(ERROR_OF(), "m.cpp:1: the model launches no kernel");
  CHECK_MENTIONS(ERROR_OF(model.sweep("n", allFrom(3, 2))), "this sweep is empty");
  CHECK_MENTIONS(ERROR_OF(model.sweep("n", {1, 2, 1})), "has n=1 twice");
  CHECK_MENTIONS(ERROR_OF(model.assume(false)), "no input meets");
  CHECK_MENTIONS(ERROR_OF(model.scalar<int>("n", Between{1, -1})), "1..-1 of 'n' is empty");
}

TEST_CASE("a model cannot branch on its inputs") {
  CHECK_MENTIONS(ERROR_OF(if (model.scalar<int>("count") > 0) return ), "count");
  CHECK_MENTIONS(ERROR_OF((void)std::max(model.scalar<int>("a"), model.scalar<int>("b"))),
                 "select");
}

TEST_CASE("a bad index names the buffer and the model's line") {
  const std::string place = "misuse_test.cpp:" + std::to_string(__LINE__ + 1) + ": index 4 ";
  const std::string message = ERROR_OF(model.input<int>("in", 4)[4]);
  CHECK_MENTIONS(message, place + "is outside the 4 elements of 'in'");
  CHECK_MENTIONS(ERROR_OF(model.input<int>("in", 4)[Value(-1)]), "index -1 is outside");
  CHECK_MENTIONS(ERROR_OF(model.input<int>("in", 4).slice(1, 2)[2]), "outside the 2 elements");
  CHECK_MENTIONS(ERROR_OF((void)model.input<int>("in", 4).slice(3, 2)), "a slice of 2 from 3");
}

TEST_CASE("buffers and values are checked") {
  CHECK_MENTIONS(ERROR_OF(model.input<int>("in", -2)), "cannot have -2 elements");
  CHECK_MENTIONS(ERROR_OF(model.input<int>("x", 1); model.scalar<int>("x")), "already in use");
  CHECK_MENTIONS(ERROR_OF(model.output<int>("out", 1)[0]), "read before any launch");
  CHECK_MENTIONS(ERROR_OF(model.scalar<int>("a") / 0), "divides by zero");
  CHECK_MENTIONS(ERROR_OF(throw std::logic_error("oops")), "threw an exception: oops");
  CHECK_MENTIONS(ERROR_OF(static const auto kept = model.scalar<int>("a"); kept + 1),
                 "earlier run");
  CHECK_MENTIONS(ERROR_OF(const auto data = model.inout<unsigned>("data", 1);
                          run(model, "step_up", data); model.assume(data[0] > 0)),
                 "only of inputs");
  CHECK_MENTIONS(ERROR_OF(model.output<int>("lost", 1);
                          run(model, "step_up", model.inout<unsigned>("data", 1))),
                 "no launch is given the output 'lost'");
}

TEST_CASE("a wrong argument names the parameter") {
  CHECK_MENTIONS(ERROR_OF(run(model, "copy", model.input<int>("a", 1))),
                 "takes 2 arguments (in, out), but is given 1; there is none for parameter 'out'");
  CHECK_MENTIONS(ERROR_OF(run(model, "step_up", nullptr, 1)), "(data), but is given 2");
  CHECK_MENTIONS(ERROR_OF(run(model, "step_up", model.inout<int>("a", 1))), "parameter 'data'");
  CHECK_MENTIONS(ERROR_OF(run(model, "step_up", 0)), "given the int 0; pass a buffer");
  CHECK_MENTIONS(ERROR_OF(run(model, "step_up", local<unsigned>(1))), "pass a buffer");
  CHECK_MENTIONS(ERROR_OF(run(model, "fill", nullptr, model.scalar<int>("v"))), "type short");
  CHECK_MENTIONS(ERROR_OF(run(model, "scale", nullptr, 1.0F, nullptr)), "pass local<T>");
  CHECK_MENTIONS(ERROR_OF(run(model, "scale", nullptr, 1.0F, local<int>(1))), "parameter 'unused'");
  CHECK_MENTIONS(ERROR_OF(run(model, "scale", model.inout<float>("a", 6), 1.0F, local<float>(1))),
                 "takes 4 of them");
  CHECK_MENTIONS(ERROR_OF(run(model, "unpack", 1, pack(1, 2), nullptr)), "2 scalars as pack");
  CHECK_MENTIONS(ERROR_OF(run(model, "unpack", pack(1, 2), pack(1, 2), nullptr)), "params.scale");
}

TEST_CASE("a plain number takes the parameter's type only if it keeps its value") {
  CHECK(ERROR_OF(run(model, "fill", nullptr, -32768L)).empty());
  CHECK(ERROR_OF(run(model, "scale", nullptr, 0.5, local<float>(1))).empty());
  CHECK_MENTIONS(ERROR_OF(run(model, "fill", nullptr, 32768)), "parameter 'value'");
  CHECK_MENTIONS(ERROR_OF(run(model, "fill", nullptr, ~0UL)), "parameter 'value'");
  CHECK_MENTIONS(ERROR_OF(run(model, "fill", nullptr, 1.0)), "parameter 'value'");
  CHECK_MENTIONS(ERROR_OF(run(model, "scale", nullptr, 0.1, local<float>(1))), "'factor'");
}

TEST_CASE("a wrong launch names the model's line") {
  CHECK_MENTIONS(ERROR_OF(run(model, "coyp")), "misuse_test.cpp:");
  CHECK_MENTIONS(ERROR_OF(run(model, "coyp")), "copy");
  CHECK_MENTIONS(ERROR_OF(model.kernel("k.cl", "copy").launch({4, 4}, {2})), "2 dimensions");
  CHECK_MENTIONS(ERROR_OF(model.kernel("k.cl", "copy").launch({0}, {1})), "cannot be 0");
  CHECK_MENTIONS(ERROR_OF(model.kernel("k.cl", "copy").launch({10}, {4})), "divide");
}

}  // namespace
}  // namespace clprove::test
