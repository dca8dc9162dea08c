#include "plan/field_bounds.hpp"

#include <algorithm>

#include "plan/open_sizes.hpp"

namespace clprove::plan {

using term::Op;
using term::Term;

BoundedFields::BoundedFields(term::Store& terms, term::Intervals& intervals, const Buffer& buffer,
                             const Reader& resolve)
    : terms_(terms),
      intervals_(intervals),
      elementSize_(buffer.element.size),
      cellType_(buffer.element.cell().type),
      bounds_(buffer.fieldBounds) {
  for (FieldBound& bound : bounds_) bound.ends = {resolve(bound.ends[0]), resolve(bound.ends[1])};
}

Term BoundedFields::number(std::uint64_t bits) const { return terms_.constant(term::kI64, bits); }

/// A term with the same remainder. Only parts that cannot wrap are taken apart.
Term BoundedFields::withoutMultiples(Term sum, std::uint64_t modulus) const {
  const auto isBelow = [&](Term part, unsigned bits) {
    return intervals_.of(part).unsignedHigh >> bits == 0;
  };
  const term::Node node = terms_.node(sum);
  if (node.op == Op::Const) return number(terms_.immediate(sum) % modulus);
  if (node.op == Op::Add && isBelow(node.a, 63) && isBelow(node.b, 63))
    return terms_.binary(Op::Add, withoutMultiples(node.a, modulus),
                         withoutMultiples(node.b, modulus));
  const bool isMultiple = node.op == Op::Mul && terms_.isConstant(node.b) &&
                          terms_.immediate(node.b) % modulus == 0 && isBelow(node.a, 42) &&
                          isBelow(node.b, 21);
  return isMultiple ? number(0) : sum;
}

Term BoundedFields::remainder(Term position, std::uint64_t modulus) const {
  const Term rest = withoutMultiples(position, modulus);
  return intervals_.of(rest).unsignedHigh < modulus
             ? rest
             : terms_.binary(Op::URem, rest, number(modulus));
}

/// That a place in an element, in units of so many bytes, is this piece of one of the fields.
Term BoundedFields::isIn(const FieldBound& bound, Term place, unsigned unit, unsigned piece) const {
  const Term step = terms_.binary(Op::Sub, place, number(bound.offset / unit + piece));
  const Term within = terms_.binary(Op::And, step, number(bound.scalar.type.bytes() / unit - 1));
  const Term is = bound.count == 1
                      ? terms_.eq(place, number(bound.offset / unit + piece))
                      : terms_.both(terms_.compare(Op::Ult, step, number(bound.bytes() / unit)),
                                    terms_.eq(within, number(0)));
  const std::optional<bool> truth = intervals_.truth(is);
  return !truth ? is : *truth ? term::kTrue : term::kFalse;
}

Term BoundedFields::clamp(const FieldBound& bound, Term value) const {
  const auto [low, high] = bound.ends;
  if (low == high) return low;
  value = terms_.bitcast(value, bound.scalar.type);
  if (!bound.scalar.type.isFloat())
    return withinBounds(terms_, value, bound.scalar.isSigned, bound.ends);
  return terms_.binary(Op::FMin, terms_.binary(Op::FMax, value, low), high);
}

Term BoundedFields::cell(Term index, const Reader& raw) const {
  const unsigned unit = cellType_.bytes();
  const Term place = remainder(index, elementSize_ / unit);
  Term result = raw(index);
  for (const FieldBound& bound : bounds_) {
    const unsigned pieces = bound.scalar.type.bytes() / unit;
    for (unsigned piece = 0; piece < pieces; ++piece) {
      const Term isThis = isIn(bound, place, unit, piece);
      if (isThis == term::kFalse) continue;
      const auto rawPiece = [&](std::uint64_t at) {
        return raw(terms_.binary(Op::Add, index, number(at - piece)));
      };
      Term whole = rawPiece(0);
      for (unsigned at = 1; at < pieces; ++at)
        whole =
            terms_.make(Op::Concat, term::Type::integer(8 * unit * (at + 1)), rawPiece(at), whole);
      Term bounded = clamp(bound, whole);
      if (pieces > 1)
        bounded = terms_.make(Op::Extract, cellType_, terms_.bitcast(bounded, terms_.type(whole)),
                              term::kNone, term::kNone, 8 * unit * piece);
      result = terms_.ite(isThis, terms_.bitcast(bounded, cellType_), result);
    }
  }
  return result;
}

Term BoundedFields::field(Term address, Term value) const {
  const term::Type type = terms_.type(value);
  Term result = value;
  for (const FieldBound& bound : bounds_) {
    if (bound.scalar.type.bits() != type.bits()) continue;
    result = terms_.ite(isIn(bound, remainder(address, elementSize_), 1, 0),
                        terms_.bitcast(clamp(bound, value), type), result);
  }
  return result;
}

std::uint64_t boundedCell(const Plan& plan, const Buffer& buffer, const term::CellReader& inputs,
                          std::uint64_t index) {
  term::Store& terms = *plan.terms;
  term::Intervals intervals(terms);
  const BoundedFields fields(terms, intervals, buffer, [](Term end) { return end; });
  Term cell = fields.cell(terms.constant(term::kI64, index),
                          [&](Term at) { return terms.inputAt(buffer.contents, at); });
  if (buffer.bounds)
    cell = withinBounds(terms, cell, buffer.element.cell().isSigned, *buffer.bounds);
  return term::Evaluator(terms, inputs)(cell);
}

std::uint64_t boundedCell(const Plan& plan, const term::Assignment& inputs,
                          term::Assignment::Cell cell) {
  const term::CellReader read = [&](term::SymbolId symbol, std::uint64_t index) {
    return inputs.get(*plan.terms, symbol, index);
  };
  const auto buffer = std::ranges::find(plan.buffers, cell.first, &Buffer::contents);
  const bool isBounded =
      buffer != plan.buffers.end() && (buffer->bounds || !buffer->fieldBounds.empty());
  return isBounded ? boundedCell(plan, *buffer, read, cell.second) : read(cell.first, cell.second);
}

}  // namespace clprove::plan
