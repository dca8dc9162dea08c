#include "floats/witness/trace.hpp"

#include <cmath>

#include "term/float_bits.hpp"
#include "term/function.hpp"
#include "term/numeric/real_range.hpp"

namespace clprove::floats {

namespace {

/// In 0 to 2, and 2 where they are of different kinds.
long double disagreement(long double x, long double y) {
  if (x == y || (std::isnan(x) && std::isnan(y))) return 0;
  if (!std::isfinite(x) || !std::isfinite(y)) return 2;
  return std::abs(x - y) / std::max(std::abs(x), std::abs(y));
}

}  // namespace

Trace::Trace(const Store& store, std::span<const Term> roots) : store_(store), steps_(1) {
  std::vector<Term> stack;
  for (const Term root : roots) {
    term::demand(stack, root, [&](Term term) {
      if (places_.get(term) != 0) return kNone;
      const Node& node = store.node(term);
      Step step{term};
      for (unsigned i = 0; i < (passesOperand(node) ? 1 : step.sources.size()); ++i) {
        const Term source = term::operands(node)[i];
        if (source != kNone && (step.sources[i] = places_.get(source)) == 0) return source;
      }
      places_[term] = steps_.size();
      steps_.push_back(step);
      return kNone;
    });
  }
}

long double Trace::deviceValue(const Step& step) const {
  const Type type = store_.type(step.term);
  return type.isFloat() ? term::toDouble(type, step.bits) : static_cast<long double>(step.bits);
}

long double Trace::widely(const Step& step, std::array<long double, 3> x) const {
  const Node& node = store_.node(step.term);
  const auto [a, b, c] = x;
  const auto bits = [](long double value) { return static_cast<std::uint64_t>(value); };
  const Type operand = store_.type(node.a);
  switch (node.op) {
    case Op::FAdd: return a + b;
    case Op::FSub: return a - b;
    case Op::FMul: return a * b;
    case Op::FDiv: return a / b;
    case Op::FSqrt: return std::sqrt(a);
    case Op::FNeg: return -a;
    case Op::FAbs: return std::abs(a);
    case Op::Fma:
    case Op::FMulAdd: return a * b + c;
    case Op::FMin: return std::fmin(a, b);
    case Op::FMax: return std::fmax(a, b);
    case Op::FToF:
    case Op::Reordered: return a;
    case Op::Ite: return a != 0 ? b : c;
    case Op::FRound:
      return term::toDouble(
          term::kF64, term::evaluateOp(node.op, term::kF64, term::kF64, node.aux,
                                       term::fromDouble(term::kF64, static_cast<double>(a)), 0, 0));
    case Op::SToF: return static_cast<long double>(term::signExtend(bits(a), operand.bits()));
    case Op::UToF: return a;
    case Op::Call: {
      const term::Function function{node.aux};
      return term::wideValue(
          function, a,
          takesInteger(function) ? static_cast<long double>(term::signExtend(bits(b), 32)) : b);
    }
    case Op::FEq: return a == b ? 1 : 0;
    case Op::FLt: return a < b ? 1 : 0;
    case Op::FLe: return a <= b ? 1 : 0;
    default: break;
  }
  if (node.op == Op::Eq && operand.isFloat()) return disagreement(a, b) == 0 ? 1 : 0;
  if (operand.isFloat() || node.type.isFloat()) return deviceValue(step);
  return static_cast<long double>(
      term::evaluateOp(node.op, node.type, operand, node.aux, bits(a), bits(b), bits(c)));
}

void Trace::run(const term::CellReader& read) {
  for (Step& step : std::span(steps_).subspan(1)) {
    const Node& node = store_.node(step.term);
    const Step& a = steps_[step.sources[0]];
    const Step& b = steps_[step.sources[1]];
    const Step& c = steps_[step.sources[2]];
    if (node.op <= Op::InputAt) {
      step.bits = node.op == Op::Const
                      ? store_.immediate(step.term)
                      : read(node.c, node.op == Op::Input ? store_.immediate(step.term) : a.bits);
      step.wide = deviceValue(step);
      continue;
    }
    step.bits =
        term::evaluateOp(node.op, node.type, store_.type(node.a), node.aux, a.bits, b.bits, c.bits);
    step.wide = term::testsForSpecials(store_, node) ? deviceValue(step)
                                                     : widely(step, {a.wide, b.wide, c.wide});
  }
}

long double Trace::scale() const {
  long double most = 0;
  for (const Step& step : steps_) {
    if (store_.type(step.term).isFloat() && std::isfinite(step.wide))
      most = std::max(most, std::abs(step.wide));
  }
  return most;
}

Origin Trace::eventAt(const Step& step) const {
  const Type type = store_.type(step.term);
  std::array<long double, 3> operands{};
  for (unsigned i = 0; i < operands.size(); ++i) operands[i] = deviceValue(steps_[step.sources[i]]);
  if (store_.node(step.term).op <= Op::InputAt) return {};
  const long double ideal = widely(step, operands);
  const long double value = deviceValue(step);
  using enum Origin::Event;
  if (!type.isFloat()) return {step.term, Rounding};
  const bool overflows = std::isfinite(ideal) || (std::isinf(ideal) && std::abs(operands[0]) > 1 &&
                                                  store_.node(step.term).op != Op::FDiv);
  if (!std::isfinite(value)) return {step.term, overflows ? Overflow : Domain};
  return {step.term, ideal != value && std::abs(value) < term::Format(type).smallestNormal
                         ? Underflow
                         : Rounding};
}

Origin Trace::originOfSpecial(Term term) const {
  // An infinity that was meant, as a mask is, is no origin of the NaN that it becomes.
  Origin ofNan;
  for (const Step* step = &at(term);;) {
    const Node& node = store_.node(step->term);
    const Step* next = nullptr;
    for (unsigned i = 0; i < step->sources.size(); ++i) {
      const Step& source = steps_[step->sources[i]];
      const bool isTaken = node.op != Op::Ite || i == (steps_[step->sources[0]].bits != 0 ? 1 : 2);
      const bool isBetter =
          next == nullptr || std::isnan(deviceValue(source)) || store_.isConstant(next->term);
      if (isTaken && isBetter && !std::isfinite(deviceValue(source))) next = &source;
    }
    if (next == nullptr)
      return node.op <= Op::InputAt || node.op == Op::Bitcast ? ofNan : eventAt(*step);
    if (std::isnan(deviceValue(*step)) && !std::isnan(deviceValue(*next)))
      ofNan = {step->term, Origin::Event::Domain};
    step = next;
  }
}

Origin Trace::blame(Term term) const {
  for (const Step* step = &at(term);;) {
    const Node& node = store_.node(step->term);
    if (!std::isfinite(deviceValue(*step))) return originOfSpecial(step->term);
    if (node.op <= Op::InputAt) return {};
    std::array<long double, 3> exact{};
    std::array<long double, 3> given{};
    for (unsigned i = 0; i < exact.size(); ++i) {
      exact[i] = steps_[step->sources[i]].wide;
      given[i] = deviceValue(steps_[step->sources[i]]);
    }
    const bool isSmooth = node.type.isFloat() && node.op != Op::Bitcast;
    long double most = isSmooth ? disagreement(deviceValue(*step), widely(*step, given)) : 0;
    const Step* next = nullptr;
    for (unsigned i = 0; i < exact.size(); ++i) {
      std::array<long double, 3> mixed = exact;
      mixed[i] = given[i];
      const long double share = isSmooth ? disagreement(widely(*step, mixed), widely(*step, exact))
                                         : disagreement(given[i], exact[i]);
      if (share <= most) continue;
      most = share;
      next = &steps_[step->sources[i]];
    }
    if (next == nullptr) return most == 0 ? Origin{} : eventAt(*step);
    step = next;
  }
}

bool exceeds(long double device, long double exact, term::Tolerance tolerance) {
  if (!std::isfinite(exact) || !std::isfinite(device)) return disagreement(device, exact) != 0;
  // The exact value is known to 64 bits.
  return std::abs(device - exact) >
         tolerance.absolute + (tolerance.relative + 0x1p-62L) * std::abs(exact);
}

bool isSpoiled(const Store& store, const Trace& trace, Term term, long double exact) {
  const Type type = store.type(term);
  const long double device = trace.onDevice(term);
  if (!type.isFloat()) return device != exact && trace.blame(term).event >= Origin::Event::Overflow;
  const term::Format format(type);
  if (!(std::abs(exact) < 0.99 * format.largest)) return false;
  if (!std::isfinite(device)) return true;
  return disagreement(device, exact) > 0x1p-4 &&
         std::max(std::abs(device), std::abs(exact)) > 16 * format.smallestNormal &&
         trace.blame(term).event != Origin::Event::Rounding;
}

}  // namespace clprove::floats
