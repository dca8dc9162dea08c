#include <array>

#include "random_terms.hpp"
#include "solver/core/logic.hpp"
#include "solver/smt/session.hpp"
#include "term/evaluate.hpp"
#include "term/traverse.hpp"

namespace clprove::solver {
namespace {

using Integers = smt::Encoding::Integers;
using Detail = smt::Encoding::Detail;

struct Encoded : Bench {
  smt::Reply::Status ask(Term condition, View view, smt::Encoding encoding,
                         std::uint64_t work = 50'000'000) {
    return session.run(store, {{condition}, view, encoding, work}).status;
  }
  bool isImpossible(Term condition, View view, smt::Encoding encoding) {
    return ask(condition, view, encoding) == smt::Reply::Status::Unsatisfiable;
  }

  /// An operand of that value that Z3 cannot fold, so that its circuits are tested too.
  Term disguised(Type type, std::uint64_t bits, Terms& pins) {
    const Term cell = any(Type::integer(type.bits()));
    const Term value = store.constant(store.type(cell), bits);
    pins.push_back(store.negate(store.verbatim(Op::Ult, kBool, cell, value)));
    pins.push_back(store.negate(store.verbatim(Op::Ult, kBool, value, cell)));
    return store.bitcast(cell, type);
  }

  /// The operator on some values, and the condition that it gives what `evaluateOp` does.
  Term agrees(const Signature& signature, const std::array<std::uint64_t, 3>& values, Terms* pins) {
    std::array<Term, 3> operands{};
    for (std::size_t i = 0; i < signature.operands.size(); ++i)
      operands[i] = pins != nullptr && (i == 0 || random() % 2 == 0)
                        ? disguised(signature.operands[i], values[i], *pins)
                        : store.constant(signature.operands[i], values[i]);
    const Type type = signature.result;
    const Term result =
        store.verbatim(signature.op, type, operands[0], operands[1], operands[2], signature.aux);
    const std::uint64_t expected = term::evaluateOp(signature.op, type, signature.operands[0],
                                                    signature.aux, values[0], values[1], values[2]);
    if (type.isFloat() && term::isNan(type, expected))
      return store.verbatim(Op::FIsNan, kBool, result);
    const bool mayPickZero = signature.op == Op::FMin || signature.op == Op::FMax;
    return store.verbatim(mayPickZero ? Op::FEq : Op::Eq, kBool, result,
                          store.constant(type, expected));
  }

  /// Every encoding allows the nominal results, and `exact` allows no others.
  void checkOperator(const Signature& signature, unsigned count, bool isDisguised,
                     const std::vector<smt::Encoding>& encodings,
                     const std::vector<smt::Encoding>& exact) {
    Terms pins;
    Terms agreements;
    for (unsigned i = 0; i < count; ++i) {
      std::array<std::uint64_t, 3> values{};
      for (std::size_t k = 0; k < signature.operands.size(); ++k)
        values[k] = randomBits(random, signature.operands[k]);
      agreements.push_back(agrees(signature, values, isDisguised ? &pins : nullptr));
    }
    INFO(term::info(signature.op).name, " from ", signature.operands[0].bits(), " to ",
         signature.result.bits(), " bits, aux ", int{signature.aux});
    const Term pinned = allOf(store, pins);
    const Term all = allOf(store, agreements);
    for (const smt::Encoding encoding : encodings)
      CHECK(ask(store.both(pinned, all), View::Ieee, encoding) == smt::Reply::Status::Accepted);
    for (const smt::Encoding encoding : exact)
      CHECK(isImpossible(store.both(pinned, store.negate(all)), View::Ieee, encoding));
  }

  /// A condition, or its negation, with the cells held at values that make it true.
  Term satisfied(const std::vector<Signature>& signatures, View view) {
    const Term condition = randomCondition(random, *this, signatures, 2 + random() % 6);
    const term::Assignment input = randomInput(random, store, condition, view == View::Real);
    Term all = term::kTrue;
    if (holds(store, {condition}, view, input)) all = condition;
    if (holds(store, {store.negate(condition)}, view, input)) all = store.negate(condition);
    for (const auto& [cell, bits] : input.cells) {
      const Term leaf = store.input(cell.first, cell.second);
      all = store.both(all, store.eq(leaf, store.constant(store.type(leaf), bits)));
    }
    return all;
  }

  void checkNoFalseProof(const std::vector<Signature>& signatures, View view, unsigned count) {
    for (unsigned i = 0; i < count; ++i) {
      const Term condition = satisfied(signatures, view);
      INFO(term::toString(store, condition, 1000));
      for (const Integers integers : {Integers::Bits, Integers::Numbers})
        for (const Detail detail : {Detail::Opaque, Detail::Full})
          CHECK(ask(condition, view, {integers, detail}, 100'000) !=
                smt::Reply::Status::Unsatisfiable);
    }
  }

  Random random{7};
  smt::Session session{budget, {}};
};

bool isArithmetic(const Signature& signature) {
  using enum Op;
  for (const Op op : {And, Or, Xor, Shl, LShr, AShr, PopCount, LeadingZeros, TrailingZeros})
    if (signature.op == op) return false;
  return signature.op != UMulHigh || signature.result != kI64;
}

std::vector<Signature> joined(std::vector<Signature> first, const std::vector<Signature>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

TEST_CASE_FIXTURE(Encoded, "integer operators are encoded as they are evaluated") {
  for (const Type type : {kBool, kI8, kI32, kI64}) {
    for (const Signature& signature : integerSignatures(type)) {
      std::vector<smt::Encoding> exact{{Integers::Bits}};
      if (isArithmetic(signature)) exact.push_back({Integers::Numbers});
      checkOperator(signature, 24, false,
                    {{Integers::Bits},
                     {Integers::Numbers},
                     {Integers::Bits, Detail::Opaque},
                     {Integers::Numbers, Detail::Opaque}},
                    exact);
      if (type == kI8)
        checkOperator(signature, 4, true, {{Integers::Bits, Detail::Opaque}, {Integers::Numbers}},
                      exact);
    }
  }
}

TEST_CASE_FIXTURE(Encoded, "float operators are encoded as they are evaluated") {
  const smt::Encoding nominal{Integers::Bits, Detail::Nominal};
  for (const Type type : {kF16, term::kBF16, kF32, kF64}) {
    for (const Signature& signature : floatSignatures(type)) {
      // A nominal fused product rounds twice, which only a check of the witness can catch.
      const auto exact =
          signature.op == Op::Fma ? std::vector<smt::Encoding>{} : std::vector{nominal};
      const bool isCostly = signature.op == Op::Fma || signature.op == Op::FMulAdd ||
                            signature.op == Op::FDiv || signature.op == Op::FSqrt;
      if (isCostly && type == kF64) continue;
      checkOperator(signature, isCostly ? 3 : 10, type == kF16,
                    {{Integers::Bits}, {Integers::Bits, Detail::Opaque}}, exact);
    }
  }
}

// Takes minutes: run it with --no-skip after a change of Z3, whose float circuits have had bugs.
TEST_CASE_FIXTURE(Encoded, "float circuits allow the nominal results" * doctest::skip()) {
  for (const Type type : {kF16, kF32, kF64})
    for (const Signature& signature : floatSignatures(type))
      for (int round = 0; round < (type == kF64 ? 4 : 25); ++round)
        checkOperator(signature, type == kF64 ? 1 : 4, true, {{Integers::Bits}}, {});
}

TEST_CASE_FIXTURE(Encoded, "no encoding rules out an input that meets a random condition") {
  const std::vector<Signature> integers = joined(integerSignatures(kI8), integerSignatures(kI32));
  checkNoFalseProof(joined(integers, integerSignatures(kI64)), View::Ieee, 150);
  checkNoFalseProof(joined(floatSignatures(kF32), integerSignatures(kI32)), View::Real, 150);
  checkNoFalseProof(floatSignatures(kF16), View::Ieee, 25);
  checkNoFalseProof(joined(floatSignatures(kF16), floatSignatures(term::kBF16)), View::Ieee, 25);
}

}  // namespace clprove::solver
