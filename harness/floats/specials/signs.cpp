// Where a real is negative, zero or positive. Products are taken apart, so that x / (y * z) and
// x / y / z have the same poles; sums only where that takes no new condition.
#include <bit>
#include <cmath>
#include <utility>
#include "floats/specials/masks.hpp"
#include "term/float_bits.hpp"
#include "term/function.hpp"

namespace clprove::floats {

namespace {

bool isExponential(const Node& node) {
  using enum term::Function;
  const term::Function function{node.aux};
  return node.op == Op::Call && (function == Exp || function == Exp2 || function == Exp10 ||
                                 function == Cosh || function == Erfc || function == Rsqrt);
}

/// Whether it has the sign of its first operand.
bool keepsSign(const Node& node) {
  using enum term::Function;
  const term::Function function{node.aux};
  if (node.op != Op::Call)
    return node.op == Op::FToF || node.op == Op::Reordered || node.op == Op::FSqrt;
  return function == Imprecise || function == Tanh || function == Sinh || function == Erf ||
         function == Atan || function == Asinh || function == Cbrt || function == Expm1 ||
         function == Log1p || function == Ldexp;
}

/// The float operands from whose signs the node's follows, in part.
std::array<Term, 3> signSources(const Node& node) {
  if (keepsSign(node) || node.op == Op::FNeg || node.op == Op::FAbs) return {node.a};
  if (node.op == Op::Ite) return {kNone, node.b, node.c};
  const bool combines =
      (node.op >= Op::FAdd && node.op <= Op::FDiv) || (node.op >= Op::Fma && node.op <= Op::FMax);
  return combines ? term::operands(node) : std::array<Term, 3>{};
}

}  // namespace

std::uint8_t Masks::combineSigns(Term term) {
  constexpr std::uint8_t kSigns = kNegative | kZero | kPositive;
  const Node& node = store_.node(term);
  const auto flip = [](std::uint8_t x) -> std::uint8_t {
    return (x & (kZero | kOpen)) | ((x & kNegative) != 0 ? kPositive : 0) |
           ((x & kPositive) != 0 ? kNegative : 0);
  };
  const auto size = [&](std::uint8_t x) -> std::uint8_t { return (x | flip(x)) & ~kNegative; };
  const auto times = [&](std::uint8_t x, std::uint8_t y) -> std::uint8_t {
    return ((x | y) & (kZero | kOpen)) | ((y & kPositive) != 0 ? x : 0) |
           ((y & kNegative) != 0 ? flip(x) : 0);
  };
  const auto plus = [&](std::uint8_t x, std::uint8_t y) -> std::uint8_t {
    if (((x | y) & kNegative) != 0 && ((x | y) & kPositive) != 0) return kSigns | kOpen;
    return ((x | y) & ~kZero) | (x & y & kZero);
  };
  const std::uint8_t a = possible_.get(node.a);
  const std::uint8_t b = possible_.get(node.b);
  const std::uint8_t c = possible_.get(node.c);
  if (isExponential(node)) return kPositive;
  if (keepsSign(node))
    return node.op == Op::FSqrt && (a & kSigns) != kNegative ? a & ~kNegative : a;
  switch (node.op) {
    case Op::FNeg: return flip(a);
    case Op::FAbs: return size(a);
    case Op::Ite: return b | c;
    case Op::FAdd: return plus(a, b);
    case Op::FSub: return plus(a, flip(b));
    case Op::FMul: return node.a == node.b ? size(a) : times(a, b);
    case Op::FDiv: return times(a, (b & kSigns) == kZero ? b : b & ~kZero);
    case Op::Fma:
    case Op::FMulAdd: return plus(node.a == node.b ? size(a) : times(a, b), c);
    case Op::FMin:
    case Op::FMax: {
      const std::uint8_t wins = node.op == Op::FMax ? kPositive : kNegative;
      if ((a & kSigns) == wins || (b & kSigns) == wins) return wins;
      return ((a | b) & ~flip(wins)) | (a & b & flip(wins)) | kOpen;
    }
    default: break;
  }
  if (const auto value = valueOf(store_, term))
    return *value < 0 ? kNegative : (*value > 0 ? kPositive : kZero);
  return kSigns | kOpen;
}

std::uint8_t Masks::possibleSigns(Term root) {
  term::demand(stack_, root, [this](Term term) {
    if (possible_.get(term) != 0) return kNone;
    for (const Term source : signSources(store_.node(term))) {
      if (source != kNone && possible_.get(source) == 0) return source;
    }
    std::uint8_t possible = combineSigns(term);
    if ((possible & kOpen) != 0) {
      const term::RealRange range = problem_.intervals.ofFloat(term).numbers;
      const std::uint8_t left =
          possible & ((range.low < 0 ? kNegative : 0) | (range.contains(0) ? kZero : 0) |
                      (range.high > 0 ? kPositive : 0));
      if (left != 0) possible = std::has_single_bit(left) ? left : left | kOpen;
    }
    possible_[term] = possible;
    return kNone;
  });
  return possible_.get(root);
}

/// A variance is plainly not negative in one formula, and not in another.
Term Masks::twinOf(Term real) {
  constexpr unsigned kMostTwinsTried = 2;
  constexpr double kCloseness = 0x1p-10;
  if (store_.node(real).op <= Op::InputAt) return kNone;
  const auto valueAt = [&](Term term) { return term::toDouble(store_.type(term), sample_(term)); };
  for (const Term total : std::exchange(unsampled_, {})) {
    if (std::isfinite(valueAt(total)) && store_.node(total).op > Op::InputAt)
      totals_.emplace(valueAt(total), total);
  }
  const double value = valueAt(real);
  unsigned tries = 0;
  for (auto near = totals_.lower_bound(value - kCloseness * std::abs(value));
       near != totals_.end() && near->first <= value + kCloseness * std::abs(value) &&
       tries < kMostTwinsTried;
       ++near) {
    const Term twin = near->second;
    if (twin == real) continue;
    ++tries;
    if ((signs_.get(twin) || std::has_single_bit(possibleSigns(twin))) &&
        store_.type(twin) == store_.type(real) &&
        problem_.solver.areEqualByAlgebra({real, twin}, term::View::Real))
      return twin;
  }
  return kNone;
}

/// Normal forms give sums in different orders the same conditions.
Masks::Sign Masks::signByAtoms(Term real, std::uint8_t possible) {
  if (const Term twin = twinOf(real); twin != kNone) return signOf(twin);
  const Term zero = number(store_, store_.type(real), 0);
  const auto test = [&](Op op) {
    // Verbatim, lest a constant that was rounded be judged by its bits.
    return atom(
        problem_.solver.normalize(store_.verbatim(op, term::kBool, real, zero), term::View::Real));
  };
  const Mask other = (possible & kZero) != 0 ? !test(Op::FEq) : Mask::always();
  if ((possible & kNegative) == 0) return {Mask(), other};
  const Mask negative = (possible & kPositive) == 0 ? other : both(other, test(Op::FLt));
  return {negative, both(other, !negative)};
}

Masks::Sign Masks::product(Sign a, Sign b) {
  return {either(both(a.negative, b.positive), both(a.positive, b.negative)),
          either(both(a.positive, b.positive), both(a.negative, b.negative))};
}

Masks::Sign Masks::signOf(Term root) {
  term::demand(stack_, root, [this](Term term) {
    if (signs_.get(term)) return kNone;
    const auto finish = [&](Sign sign) {
      signs_[term] = sign;
      return kNone;
    };
    const std::uint8_t possible = possibleSigns(term);
    if (std::has_single_bit(possible))
      return finish({possible == kNegative ? Mask::always() : Mask(),
                     possible == kPositive ? Mask::always() : Mask()});
    const Node& node = store_.node(term);
    const bool isSum =
        node.op == Op::FAdd || node.op == Op::FSub || node.op == Op::Fma || node.op == Op::FMulAdd;
    const std::array<Term, 3> sources = signSources(node);
    if (sources == std::array<Term, 3>{} ||
        ((possible & kOpen) != 0 && (isSum || node.op == Op::Ite || term::isExtremum(node.op))))
      return finish(signByAtoms(term, possible));
    for (const Term source : sources) {
      if (source != kNone && !signs_.get(source)) return source;
    }
    const auto at = [&](Term source) { return signs_.get(source).value_or(Sign()); };
    const auto sum = [&](Sign x, Sign y) {
      return Sign{either(x.negative, y.negative), either(x.positive, y.positive)};
    };
    const Sign a = at(sources[0]);
    const Sign b = at(sources[1]);
    const Sign c = at(sources[2]);
    switch (node.op) {
      case Op::FNeg: return finish({a.positive, a.negative});
      case Op::FAbs: return finish({Mask(), either(a.negative, a.positive)});
      case Op::FSqrt: return finish({Mask(), a.positive});
      case Op::FAdd: return finish(sum(a, b));
      case Op::FSub: return finish(sum(a, {b.positive, b.negative}));
      case Op::FMul:
      case Op::FDiv: return finish(product(a, b));
      case Op::Fma:
      case Op::FMulAdd: return finish(sum(product(a, b), c));
      case Op::Ite: {
        const Mask test = of(node.a);
        return finish({choose(test, b.negative, c.negative), choose(test, b.positive, c.positive)});
      }
      default: return finish(a);
    }
  });
  return signs_.get(root).value_or(Sign());
}

Mask Masks::isZero(Term real) {
  if ((possibleSigns(real) & kZero) == 0) return {};
  const Sign sign = signOf(real);
  return !either(sign.negative, sign.positive);
}

}  // namespace clprove::floats
