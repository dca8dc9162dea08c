#include "frontend/builtins/table.hpp"
#include "term/float_bits.hpp"

namespace clprove::frontend::builtins {
namespace {

/// True is 1 in a scalar and all ones in a lane of a vector.
void addPredicate(Table& table, const char* name, const char* shape,
                  Reg (*predicate)(Code&, const Lane&)) {
  table.addLanewise(name, shape, [predicate](Code& code, const Lane& x) {
    return code.resize(predicate(code, x), x.result, x.isVector);
  });
}

template <Op Comparison>
Reg holds(Code& code, const Lane& x) {
  return code.test(Comparison, x.a, x.b);
}

template <Op Comparison>
Reg holdsSwapped(Code& code, const Lane& x) {
  return code.test(Comparison, x.b, x.a);
}

Reg isUnordered(Code& code, const Lane& x) { return code.either(code.isNan(x.a), code.isNan(x.b)); }

Reg isNormal(Code& code, const Lane& x) {
  const Type type = code.type(x.a);
  const Reg smallest = code.constant(type, term::smallestNormalBits(type));
  return code.both(code.isFinite(x.a), code.test(Op::FLe, smallest, code.apply(Op::FAbs, x.a)));
}

void addSignReduction(Table& table, const char* name, Op op) {
  table.add(name, "i", [op](Code& code, const Use& use) {
    const Lanes& lanes = use.arguments[0];
    Reg result = code.isNegative(lanes.at(0));
    for (std::size_t i = 1; i < lanes.size(); ++i)
      result = code.apply(op, result, code.isNegative(lanes[i]));
    return Lanes{code.resize(result, use.resultType)};
  });
}

Reg selectBits(Code& code, const Lane& x) {
  const Reg mask = code.bitsOf(x.c);
  return code.bitcast(code.either(code.both(code.bitsOf(x.a), code.negate(mask)),
                                  code.both(code.bitsOf(x.b), mask)),
                      x.result);
}

/// The last argument picks, by its low bits, among the lanes of those before it.
Lanes shuffle(Code& code, const Use& use) {
  Lanes choices;
  for (std::size_t i = 0; i + 1 < use.arguments.size(); ++i)
    choices.insert(choices.end(), use.arguments[i].begin(), use.arguments[i].end());
  Lanes result;
  for (const Reg selector : use.arguments.back()) {
    const Reg index = code.applyConstant(Op::And, selector, choices.size() - 1);
    Reg picked = choices.at(0);
    for (std::size_t i = 1; i < choices.size(); ++i)
      picked = code.ite(code.testConstant(Op::Eq, index, i), choices[i], picked);
    result.push_back(picked);
  }
  return result;
}

}  // namespace

void addRelationalFunctions(Table& table) {
  addPredicate(table, "isequal", "ff", holds<Op::FEq>);
  addPredicate(table, "isless", "ff", holds<Op::FLt>);
  addPredicate(table, "islessequal", "ff", holds<Op::FLe>);
  addPredicate(table, "isgreater", "ff", holdsSwapped<Op::FLt>);
  addPredicate(table, "isgreaterequal", "ff", holdsSwapped<Op::FLe>);
  addPredicate(table, "isnotequal", "ff",
               [](Code& code, const Lane& x) { return code.negate(holds<Op::FEq>(code, x)); });
  addPredicate(table, "islessgreater", "ff", [](Code& code, const Lane& x) {
    return code.either(holds<Op::FLt>(code, x), holdsSwapped<Op::FLt>(code, x));
  });
  addPredicate(table, "isunordered", "ff", isUnordered);
  addPredicate(table, "isordered", "ff",
               [](Code& code, const Lane& x) { return code.negate(isUnordered(code, x)); });
  addPredicate(table, "isfinite", "f",
               [](Code& code, const Lane& x) { return code.isFinite(x.a); });
  addPredicate(table, "isinf", "f", [](Code& code, const Lane& x) { return code.isInfinite(x.a); });
  addPredicate(table, "isnan", "f", [](Code& code, const Lane& x) { return code.isNan(x.a); });
  addPredicate(table, "isnormal", "f", isNormal);
  addPredicate(table, "signbit", "f",
               [](Code& code, const Lane& x) { return code.isNegative(code.bitsOf(x.a)); });

  addSignReduction(table, "any", Op::Or);
  addSignReduction(table, "all", Op::And);
  table.addLanewise("bitselect", "nnn", selectBits);
  table.addLanewise("select", "nni", [](Code& code, const Lane& x) {
    return code.ite(x.isVector ? code.isNegative(x.c) : code.isNonZero(x.c), x.b, x.a);
  });
  table.add("shuffle", "ni", shuffle);
  table.add("shuffle2", "nni", shuffle);
}

}  // namespace clprove::frontend::builtins
