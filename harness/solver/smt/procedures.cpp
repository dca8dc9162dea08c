#include "solver/smt/procedures.hpp"

#include <initializer_list>

namespace clprove::solver::smt {
namespace {

using Probe = Handle<Z3_probe, Z3_probe_inc_ref, Z3_probe_dec_ref>;

Z3Tactic named(Z3_context context, const char* name) {
  return {context, Z3_mk_tactic(context, name)};
}

Z3Tactic with(const Z3Tactic& tactic, const Parameters& parameters) {
  return {tactic.context(), Z3_tactic_using_params(tactic.context(), tactic, parameters)};
}

Z3Tactic sequence(std::initializer_list<Z3Tactic> steps) {
  Z3Tactic all;
  for (const Z3Tactic& step : steps)
    all = all.empty() ? step
                      : Z3Tactic(step.context(), Z3_tactic_and_then(step.context(), all, step));
  return all;
}

Z3Tactic when(const char* probe, const Z3Tactic& then, const Z3Tactic& otherwise) {
  Z3_context context = then.context();
  return {context,
          Z3_tactic_cond(context, Probe(context, Z3_mk_probe(context, probe)), then, otherwise)};
}

/// Flattens and sorts sums and products, which alone shows a tree sum equal to its loop.
Z3Tactic simplify(Z3_context context) {
  return with(named(context, "simplify"),
              Parameters(context).set("bv_sort_ac", true).set("sort_sums", true));
}

Z3Tactic forBits(Z3_context context) {
  const auto step = [&](const char* name) { return named(context, name); };
  const Z3Tactic blast = sequence({step("max-bv-sharing"), step("bit-blast"), step("sat")});
  return sequence({simplify(context), step("propagate-values"), step("fpa2bv"), step("simplify"),
                   step("solve-eqs"), step("ackermannize_bv"), step("simplify"),
                   when("is-qfbv", blast, step("smt"))});
}

/// Flattening would undo the sharing in a network of And and Or. Booleans may still steer constants
/// of any sort.
Z3Tactic forBooleans(Z3_context context) {
  return when("is-propositional", sequence({named(context, "aig"), named(context, "sat")}),
              forBits(context));
}

Z3Tactic forArithmetic(Z3_context context) {
  const auto step = [&](const char* name) { return named(context, name); };
  return sequence({simplify(context), step("propagate-values"), step("solve-eqs"),
                   when("is-qfnra", step("qfnra-nlsat"), step("smt"))});
}

}  // namespace

Parameters& Parameters::set(const char* name, unsigned value) {
  Z3_params_set_uint(context(), *this, Z3_mk_string_symbol(context(), name), value);
  return *this;
}

Parameters& Parameters::set(const char* name, bool value) {
  Z3_params_set_bool(context(), *this, Z3_mk_string_symbol(context(), name), value);
  return *this;
}

const Z3Tactic& Procedures::suiting(const Formula& formula) {
  Z3Tactic& tactic = procedures_[formula.logic()];
  if (!tactic.empty()) return tactic;
  switch (formula.logic()) {
    case Logic::Boolean: return tactic = forBooleans(context_);
    case Logic::Bits: return tactic = forBits(context_);
    default: return tactic = forArithmetic(context_);
  }
}

}  // namespace clprove::solver::smt
