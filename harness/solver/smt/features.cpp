#include "solver/smt/features.hpp"

#include <set>

#include "solver/core/logic.hpp"
#include "support/text.hpp"
#include "term/float_bits.hpp"
#include "term/function.hpp"
#include "term/traverse.hpp"

namespace clprove::solver {
namespace {

using smt::Encoding;
using term::Op;
using term::Term;
using term::View;

struct Features {
  bool hasFloats = false;
  bool hasRounding = false;
  bool hasFloatProducts = false;
  bool hasChoices = false;
  bool hasProducts = false;  ///< Or quotients, of two integers that are not constant.
  std::size_t bitwise = 0;   ///< Operators that mean nothing on numbers.
  std::size_t masks = 0;
  std::size_t numerical = 0;  ///< Operators that are hard on bits.
};

Features featuresOf(const term::Store& store, const Question& question) {
  Features features;
  for (const Term term : term::reachable(store, question.roots())) {
    const term::Node& node = store.node(term);
    features.hasChoices |= node.op == Op::Ite || node.op == Op::InputAt || isExtremum(node.op);
    features.hasFloats |= node.type.isFloat();
    features.hasRounding |= rounds(node.op) || node.op == Op::Reordered;
    if (node.op == Op::Const || isCell(node) || store.type(node.a) == term::kBool) continue;
    const bool isBetweenUnknowns = !store.isConstant(node.a) && !store.isConstant(node.b);
    switch (node.op) {
      case Op::FMul:
      case Op::Fma:
      case Op::FMulAdd:
      case Op::FSqrt: features.hasFloatProducts |= isBetweenUnknowns; break;
      case Op::FDiv: features.hasFloatProducts |= !store.isConstant(node.b); break;
      case Op::Mul: features.hasProducts |= isBetweenUnknowns; break;
      case Op::UDiv:
      case Op::SDiv:
      case Op::URem:
      case Op::SRem:
        features.hasProducts |= !store.isConstant(node.b);
        features.numerical += 8;
        break;
      case Op::And:
      case Op::Or:
      case Op::Xor: ++(isBetweenUnknowns ? features.bitwise : features.masks); break;
      case Op::Shl:
      case Op::LShr:
      case Op::AShr: features.bitwise += store.isConstant(node.b) ? 0 : 1; break;
      case Op::PopCount:
      case Op::LeadingZeros:
      case Op::TrailingZeros: ++features.bitwise; break;
      default:
        if (isBetweenUnknowns && (isSignedOrder(node.op) || isUnsignedOrder(node.op)))
          ++features.numerical;
    }
  }
  return features;
}

}  // namespace

std::vector<Encoding> encodingsFor(const term::Store& store, const Question& question, View view) {
  using enum Encoding::Integers;
  using enum Encoding::Detail;
  const Features features = featuresOf(store, question);
  const bool isReal = view == View::Real && features.hasFloats;
  const bool isRounded = view == View::Ieee && features.hasRounding;
  const bool prefersNumbers =
      features.bitwise == 0 &&
      (isReal || (features.numerical >= 8 + features.masks && !features.hasFloats));

  std::vector<Encoding::Integers> integers{Bits};
  if (!isRounded) integers.insert(prefersNumbers ? integers.begin() : integers.end(), Numbers);
  std::vector<Encoding> encodings;
  if (isRounded || features.hasProducts || features.hasFloatProducts)
    encodings.push_back({integers.front(), Opaque});
  for (const Encoding::Integers kind : integers) encodings.push_back({kind, Full});
  // Plain polynomials are best left to Z3's algebra.
  if (isReal && features.hasFloatProducts && !features.hasChoices)
    std::swap(encodings[0], encodings[1]);
  if (isRounded && features.numerical >= 8) encodings.push_back({Numbers, Opaque});
  if (features.hasFloats || features.hasRounding) encodings.push_back({integers.front(), Nominal});
  return encodings;
}

std::string approximationsIn(const term::Store& store, const Question& question, View view) {
  std::set<std::string> causes;
  for (const Term term : term::reachable(store, question.roots())) {
    const term::Node& node = store.node(term);
    const auto function = term::Function{node.aux};
    if (node.op == Op::Call) {
      if (function == term::Function::Unspecified) {
        if (view == View::Ieee) causes.insert("a value that the language leaves open");
      } else if (function != term::Function::Imprecise) {
        causes.insert("the value of " + std::string(term::name(function)));
      } else if (view == View::Ieee) {
        causes.insert("a low-precision function");
      }
    } else if (view == View::Ieee) {
      if (node.type.isFloat()) causes.insert("flushed denormals");
      if (node.op == Op::FDiv || node.op == Op::FSqrt)
        causes.insert("the error of a division or root");
      if (node.op == Op::FMulAdd) causes.insert("a fused multiply-add");
      if (node.op == Op::Reordered) causes.insert("the order of float operations");
      if (node.op == Op::FToS || node.op == Op::FToU) causes.insert("a conversion out of range");
    } else {
      if (node.op == Op::FDiv && !store.isConstant(node.b))
        causes.insert("a float division by zero");
      if (node.op == Op::FSqrt) causes.insert("a square root");
      if (node.op == Op::Bitcast) causes.insert("the bits of a float");
      if (node.op == Op::Const && node.type.isFloat() &&
          !term::isFinite(node.type, store.immediate(term)))
        causes.insert("arithmetic on an infinity or NaN");
    }
  }
  if (causes.empty()) return "numbers that no float holds";
  return join(std::vector(causes.begin(), causes.end()), " or ");
}

}  // namespace clprove::solver
