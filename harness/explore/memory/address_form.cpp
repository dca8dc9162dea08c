#include "explore/memory/address_form.hpp"

#include <limits>
#include <optional>

namespace clprove::explore {

using term::kNone;
using term::Op;
using term::Term;

namespace {

__extension__ using Wide = __int128;

/// Address arithmetic is shallow; anything deeper is data, and stays in the base.
constexpr unsigned kDeepest = 10;

/// The constant factor of a multiplication or left shift.
std::optional<std::uint64_t> factorOf(const term::Store& terms, const term::Node& node) {
  if ((node.op != Op::Mul && node.op != Op::Shl) || !terms.isConstant(node.b)) return std::nullopt;
  const std::uint64_t operand = terms.immediate(node.b);
  if (node.op == Op::Mul) return operand;
  return operand < node.type.bits() ? std::uint64_t{1} << operand : 0;
}

/// Whether `base + position` stays in the signed, or unsigned, range of the base's type.
bool sumFits(Session& session, const AddressForm& form, bool isSigned) {
  const term::Type type = session.terms.type(form.base);
  const term::Interval range = session.intervals.of(form.base);
  const Wide low = Wide{form.position} + (isSigned ? Wide{range.signedLow} : range.unsignedLow);
  const Wide high = Wide{form.position} + (isSigned ? Wide{range.signedHigh} : range.unsignedHigh);
  const Wide greatest = isSigned ? type.mask() >> 1 : type.mask();
  return low >= (isSigned ? -greatest - 1 : 0) && high <= greatest;
}

/// Splits an integer of any width, modulo that width; the position is sign-extended.
AddressForm split(Session& session, Term term, unsigned depth) {
  term::Store& terms = session.terms;
  const term::Node& node = terms.node(term);
  const auto form = [&](Term base, std::uint64_t position) {
    return AddressForm{base, term::signExtend(position, node.type.bits())};
  };
  if (node.op == Op::Const) return form(kNone, terms.immediate(term));
  if (depth == kDeepest) return {term, 0};

  if (node.op == Op::Add || node.op == Op::Sub) {
    const AddressForm a = split(session, node.a, depth + 1);
    const AddressForm b = split(session, node.b, depth + 1);
    const auto second = static_cast<std::uint64_t>(b.position);
    const std::uint64_t position = a.position + (node.op == Op::Add ? second : -second);
    if (b.base == kNone) return form(a.base, position);
    const Term first = a.base == kNone ? terms.constant(node.type, 0) : a.base;
    return form(terms.binary(node.op, first, b.base), position);
  }
  const std::optional<std::uint64_t> factor = factorOf(terms, node);
  const bool extends = node.op == Op::SExt || node.op == Op::ZExt;
  if (!factor && !extends && (node.op != Op::Extract || node.aux != 0)) return {term, 0};

  const AddressForm inner = split(session, node.a, depth + 1);
  if (inner.base == kNone || (extends && !sumFits(session, inner, node.op == Op::SExt))) {
    return {term, 0};
  }
  if (!factor) return form(terms.make(node.op, node.type, inner.base), inner.position);
  return form(terms.binary(Op::Mul, inner.base, terms.constant(node.type, *factor)),
              inner.position * *factor);
}

bool isSmall(Session& session, Term term, unsigned bits) {
  const term::Interval range = session.intervals.of(term);
  const std::int64_t bound = std::int64_t{1} << bits;
  return range.signedLow > -bound && range.signedHigh < bound;
}

/// The exact signed quotient, where the term is a sum of products that cannot wrap.
Term divide(Session& session, Term term, unsigned shift, unsigned depth) {
  term::Store& terms = session.terms;
  const term::Node& node = terms.node(term);
  const auto quotient = [&](std::uint64_t bits) {
    if ((bits & ((1U << shift) - 1)) != 0) return kNone;
    return terms.constant(term::kI64, static_cast<std::int64_t>(bits) >> shift);
  };
  if (node.op == Op::Const) return quotient(terms.immediate(term));
  if (const auto factor = factorOf(terms, node)) {
    const Term reduced = quotient(*factor);
    const bool fits = *factor < 1U << 24 && isSmall(session, node.a, 36);
    return reduced != kNone && fits ? terms.binary(Op::Mul, node.a, reduced) : kNone;
  }
  if (node.op != Op::Add || depth == kDeepest || !isSmall(session, node.a, 61) ||
      !isSmall(session, node.b, 61)) {
    return kNone;
  }
  const Term a = divide(session, node.a, shift, depth + 1);
  const Term b = a == kNone ? kNone : divide(session, node.b, shift, depth + 1);
  return b == kNone ? kNone : terms.binary(Op::Add, a, b);
}

}  // namespace

AddressForm splitAddress(Session& session, Value offset) {
  if (offset.isConcrete()) return {kNone, static_cast<std::int64_t>(offset.bits)};
  const AddressForm form = split(session, offset.term, 0);
  if (form.base == kNone || !session.terms.isConstant(form.base)) return form;
  return {kNone, static_cast<std::int64_t>(form.position + session.terms.immediate(form.base))};
}

Value canonicalAddress(Session& session, Value offset) {
  const AddressForm form = splitAddress(session, offset);
  const auto position = static_cast<std::uint64_t>(form.position);
  if (form.base == kNone) return {position};
  term::Store& terms = session.terms;
  return valueOf(terms, terms.binary(Op::Add, form.base, terms.constant(term::kI64, position)));
}

Term cellIndex(Session& session, Term offset, unsigned shift) {
  if (shift == 0) return offset;
  const Term exact = divide(session, offset, shift, 0);
  if (exact != kNone) return exact;
  return session.terms.binary(Op::AShr, offset, session.terms.constant(term::kI64, shift));
}

}  // namespace clprove::explore
