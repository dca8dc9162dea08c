#include "frontend/builtins/table.hpp"

namespace clprove::frontend::builtins {
namespace {

/// A result by its textbook formula. Devices order and scale the steps as they like.
using Formula = Lanes (*)(Code&, const std::vector<Lanes>& arguments);

Reg sumOfProducts(Code& code, const Lanes& a, const Lanes& b) {
  Reg sum = code.apply(Op::FMul, a.at(0), b.at(0));
  for (std::size_t i = 1; i < a.size(); ++i)
    sum = code.apply(Op::FAdd, sum, code.apply(Op::FMul, a[i], b.at(i)));
  return sum;
}

Reg norm(Code& code, const Lanes& a) {
  if (a.size() == 1) return code.apply(Op::FAbs, a[0]);
  return code.apply(Op::FSqrt, sumOfProducts(code, a, a));
}

Lanes dot(Code& code, const std::vector<Lanes>& p) { return {sumOfProducts(code, p[0], p[1])}; }

Lanes length(Code& code, const std::vector<Lanes>& p) { return {norm(code, p[0])}; }

Lanes distance(Code& code, const std::vector<Lanes>& p) {
  Lanes difference(p[0].size());
  for (std::size_t i = 0; i < difference.size(); ++i)
    difference[i] = code.apply(Op::FSub, p[0][i], p[1].at(i));
  return {norm(code, difference)};
}

Lanes normalize(Code& code, const std::vector<Lanes>& p) {
  const Reg size = norm(code, p[0]);
  const Reg isZero = code.test(Op::FEq, size, code.floatLike(size, 0));
  const Reg divisor = code.ite(isZero, code.floatLike(size, 1), size);
  Lanes result = p[0];
  for (Reg& lane : result) lane = code.apply(Op::FDiv, lane, divisor);
  return result;
}

Lanes cross(Code& code, const std::vector<Lanes>& p) {
  Lanes result(p[0].size(), code.floatLike(p[0][0], 0));
  for (unsigned i = 0; i < 3; ++i) {
    const unsigned j = (i + 1) % 3;
    const unsigned k = (i + 2) % 3;
    result.at(i) = code.apply(Op::FSub, code.apply(Op::FMul, p[0].at(j), p[1].at(k)),
                              code.apply(Op::FMul, p[0].at(k), p[1].at(j)));
  }
  return result;
}

/// What OpenCL 3.0 lets the error of a result be a small multiple of.
Reg scaleOfError(Code& code, Formula formula, Reg result, Reg largestInput) {
  if (formula == dot || formula == cross) return code.apply(Op::FMul, largestInput, largestInput);
  return formula == normalize ? code.floatLike(result, 1) : result;
}

void addFormula(Table& table, const std::string& name, const char* shape, Formula formula) {
  const bool isFast = name.starts_with("fast_");
  table.add(name, shape, [formula, isFast](Code& code, const Use& use) {
    Lanes result = formula(code, use.arguments);
    // A cross product ignores the fourth lanes, which are often left uninitialised.
    const std::size_t lanesRead = formula == cross ? 3 : use.arguments[0].size();
    Lanes inputs;
    for (const Lanes& argument : use.arguments)
      for (std::size_t i = 0; i < lanesRead; ++i) inputs.push_back(argument.at(i));
    const Reg largest = code.largestMagnitude(inputs);
    Reg isBounded = code.areModerate(inputs);
    // The squares of a tiny vector underflow.
    if (formula == normalize)
      isBounded =
          code.both(isBounded, code.test(Op::FLt, code.floatLike(largest, 0x1p-40), largest));
    for (std::size_t i = 0; i < result.size(); ++i) {
      if (code.known(result[i])) continue;
      Lanes own = inputs;
      if (result.size() > 1) own.push_back(code.constant(term::kI32, i));
      const Reg value = isFast ? code.imprecise(result[i], own) : code.byFormula(result[i], own);
      const Reg error =
          code.margin(scaleOfError(code, formula, result[i], largest), isFast ? 0x1p-8 : kSlack);
      result[i] = code.within(value, result[i], error, isBounded);
    }
    return result;
  });
}

}  // namespace

void addGeometricFunctions(Table& table) {
  addFormula(table, "dot", "ff", dot);
  addFormula(table, "cross", "ff", cross);
  for (const std::string prefix : {"", "fast_"}) {
    addFormula(table, prefix + "length", "f", length);
    addFormula(table, prefix + "distance", "ff", distance);
    addFormula(table, prefix + "normalize", "f", normalize);
  }
}

}  // namespace clprove::frontend::builtins
