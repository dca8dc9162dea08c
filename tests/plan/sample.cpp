#include "sample.hpp"

#include "term/function.hpp"

namespace clprove::test {

using term::Op;
using term::Symbol;
using term::Term;

static plan::Plan samplePlan() {
  plan::Plan plan;
  plan.name = "caf\xe9 \"sum\"";
  plan.programs.push_back({.path = "a b/k.cl",
                           .text = std::string("// \xff\0\n", 6),
                           .options = {"-DX=1"},
                           .appendix = "void f() {}",
                           .includes = {{"\xfe.h", "#define Y 2\n"}},
                           .deviceMacros = std::vector<std::string>{"cl_khr_fp64=1"}});

  term::Store& store = *plan.terms;
  const term::Scalar integer{term::kI32, true};
  const auto n = store.addSymbol({"n", integer, Symbol::Role::Input, false, {{0xFFFFFFFE, 9}}});
  const auto x = store.addSymbol({"x", {term::kF32}});
  const auto in = store.addSymbol({"in", integer, Symbol::Role::Input, true});
  const auto after = store.addSymbol({"in'", integer, Symbol::Role::Snapshot, true});
  const Term count = store.resize(store.input(n), term::kI64, true);
  const Term sine = store.make(Op::Call, term::kF32, store.input(x), term::kNone, term::kNone,
                               static_cast<std::uint8_t>(term::Function::Sin));
  const Term scaled =
      store.binary(Op::FMul, sine, store.make(Op::SToF, term::kF32, store.input(in, 1)));
  const Term positive = store.compare(Op::FLt, store.constant(term::kF32, 0), scaled);
  const Term high = store.make(Op::Extract, term::kI8, store.input(in, std::uint64_t{1} << 40),
                               term::kNone, term::kNone, 24);
  const Term expected =
      store.ite(positive, store.inputAt(in, count), store.resize(high, term::kI32, false));

  const term::Layout element = term::Layout::of(integer, "int");
  plan.buffers.push_back({"in", element, count, in, {}});
  plan.buffers.push_back({"table", element, store.constant(term::kI64, 1), in, {0, 255, 16, 1}});
  plan.launches.push_back(
      {.function = "k",
       .geometry = {2, {8, 4, 1}, plan::Extent{2, 2, 1}, {1, 0, 0}},
       .arguments = {plan::ValueArgument{{store.input(n)}}, plan::BufferArgument{1, 0, 4},
                     plan::LocalArgument{count}, plan::LocalArgument{}, plan::NullArgument{}}});
  plan.snapshots.push_back({after, 0, 0});
  plan.assumptions.push_back({positive, "sin(x) * in[1] > 0"});
  plan.claims.push_back({store.input(after, 3), expected, true, "in[3]", {"model.cpp", 4, 2}});
  return plan;
}

plan::Counterexample sampleCounterexample() {
  plan::Witness witness;
  witness.inputs.cells = {{{0, 0}, 2}, {{1, 0}, 0x3F800000}, {{2, 1}, 5}, {{2, 2}, 77}};
  witness.inputs.rest = {{2, 0xAB000000}};
  witness.dispatch.localSizes = {{2, 2, 1}};
  witness.grain = plan::Witness::Grain::Atomics;
  witness.schedule = {{0, 3}, {0, 1}};

  plan::Finding finding;
  finding.kind = plan::Kind::WrongResult;
  finding.message = "in[3] is wrong";
  finding.labels = {{{{"a b/k.cl", 3, 1}, {{"helper", {"a b/k.cl", 9, 2}}}}, "written here"}};
  finding.witness = witness;

  plan::Settings settings;
  settings.seed = ~std::uint64_t{0};
  settings.waivers = {{plan::Kind::Misaligned, SourceLocation{"a b/k.cl", 2, 0}}};
  return {samplePlan(), settings, finding};
}

std::string save(const plan::Counterexample& counterexample) {
  plan::Result result;
  result.findings = {counterexample.finding};
  plan::attachCounterexamples(result, counterexample.plan, counterexample.settings);
  return result.findings[0].counterexample;
}

}  // namespace clprove::test
