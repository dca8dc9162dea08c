#include "explore/memory/storage.hpp"

#include <algorithm>
#include <bit>

#include "explore/guards.hpp"
#include "explore/memory/address_form.hpp"
#include "support/error.hpp"

namespace clprove::explore {

using term::kNone;
using term::kTrue;
using term::Op;
using term::Term;
using term::Type;

namespace {

/// A write that may hit more cells than this stays in the log for as long as it can.
constexpr std::uint64_t kCheapSpread = 1024;
/// The most cells that one symbolic access is spelled out over.
constexpr std::uint64_t kWidestSpread = 1 << 18;
/// See Approximation::HavocTableReads.
constexpr std::uint64_t kCellsWorthSpellingOut = 1 << 18;
constexpr std::uint64_t kFewCells = 16;

}  // namespace

template <typename Visit>
void Storage::forEachWritten(const Visit& visit) const {
  for (std::uint64_t at = written_.next(0); at != CellPages::kEnd; at = written_.next(at + 1))
    visit(at, cell(at));
}

void Storage::reset(std::uint64_t instance) {
  instance_ = instance;
  shift_ = backing_->cellShift;
  written_.clear();
  log_.clear();
  lastRead_ = {};
}

void Storage::resetWhere(Term guard, std::uint64_t instance) {
  Storage fresh(*backing_);
  fresh.instance_ = instance;
  fresh.shift_ = shift_;
  for (std::uint64_t index = 0; index < backing_->size >> shift_; ++index) {
    writeCell({index}, fresh.cell(index), guard);
  }
}

Type Storage::cellType() const {
  return shift_ == backing_->cellShift ? backing_->cellType : Type::integer(8U << shift_);
}

/// Part `number`, of the size of a cell, of a wider value.
Value Storage::part(Value whole, unsigned wholeBytes, unsigned number) const {
  if (wholeBytes == cellBytes()) return whole;
  const Type type = Type::integer(8U << shift_);
  if (whole.isConcrete()) return {whole.bits >> number * type.bits() & type.mask()};
  const Term bits = context().term(whole, Type::integer(wholeBytes * 8));
  return context().value(
      context().terms.make(Op::Extract, type, bits, kNone, kNone, number * type.bits()));
}

Value Storage::initialPart(std::uint64_t index) const {
  const unsigned finer = backing_->cellShift - shift_;
  return part(backing_->cell(instance_, index >> finer), backing_->cellType.bytes(),
              index & ((1U << finer) - 1));
}

void Storage::fitCellsTo(Value offset, unsigned bytes) {
  const unsigned aligned = offset.isConcrete()
                               ? std::countr_zero(offset.bits)
                               : context().session.intervals.of(offset.term).trailingZeros;
  const unsigned shift = std::min<unsigned>(std::countr_zero(bytes), aligned);
  if (shift >= shift_) return;
  if (!spreadLog(kWidestSpread)) {
    throw GaveUp(GaveUp::Reason::Limit,
                 "a large object is written at symbolic addresses with accesses of several sizes",
                 "give the buffer a smaller size");
  }
  const Storage coarse = std::move(*this);
  *this = Storage(*coarse.backing_);
  instance_ = coarse.instance_;
  shift_ = shift;
  const unsigned parts = 1U << (coarse.shift_ - shift);
  coarse.forEachWritten([&](std::uint64_t index, Value value) {
    for (unsigned number = 0; number < parts; ++number) {
      put(index * parts + number, part(value, coarse.cellBytes(), number));
    }
  });
}

Value Storage::indexOf(Value offset, unsigned number) const {
  if (offset.isConcrete()) return {(offset.bits >> shift_) + number};
  const Term first = cellIndex(context().session, offset.term, shift_);
  return context().value(context().terms.binary(Op::Add, first, context().number(number)));
}

Storage::Candidates Storage::candidatesOf(Term index, Term guard) const {
  const term::Interval range = context().session.intervals.under(guard, index);
  const std::uint64_t stride = std::uint64_t{1} << std::min<unsigned>(range.trailingZeros, 32);
  const std::int64_t last =
      std::min<std::int64_t>(range.signedHigh, (backing_->size >> shift_) - 1);
  const std::uint64_t first = (std::max<std::int64_t>(range.signedLow, 0) + stride - 1) & -stride;
  if (last < 0 || first > static_cast<std::uint64_t>(last)) return {};
  return {first, (last - first) / stride + 1, stride};
}

/// Applies the log to the cells, unless one of its writes may hit too many.
bool Storage::spreadLog(std::uint64_t mostCandidates) {
  if (std::any_of(log_.begin(), log_.end(), [&](const LoggedWrite& write) {
        return write.candidates.count > mostCandidates;
      })) {
    return false;
  }
  term::Store& terms = context().terms;
  for (const LoggedWrite& write : log_) {
    context().session.budget.burn(write.candidates.count);
    const Type type = terms.type(write.update.value);
    for (std::uint64_t number = 0; number < write.candidates.count; ++number) {
      const std::uint64_t index = write.candidates.first + number * write.candidates.stride;
      const Term hit = terms.both(write.guard, terms.eq(write.index, context().number(index)));
      const Term old = context().term(cell(index), type);
      put(index, context().value(write.update.apply(terms, hit, old)));
    }
  }
  log_.clear();
  return true;
}

/// An unknown in the range of the cells; kNone if one of them may be uninitialised.
Term Storage::anyOf(const std::vector<std::uint64_t>& cells) {
  term::Store& terms = context().terms;
  const Type type = Type::integer(8U << shift_);
  std::uint64_t high = 0;
  for (const std::uint64_t at : cells) {
    const Value value = cell(at);
    if (!value.isConcrete() && terms.has(value.term, term::kHasUninitialized)) return kNone;
    high = std::max(high, value.isConcrete() ? value.bits
                          : terms.type(value.term).isFloat()
                              ? type.mask()
                              : context().session.intervals.of(value.term).unsignedHigh);
  }
  context().approximations.take(Approximation::HavocTableReads);
  const Term any = context().unknowns.fresh(type);
  return terms.bitcast(terms.binary(Op::UMin, any, terms.constant(type, high)), cellType());
}

/// The cell at a symbolic index, leaving the log aside.
Term Storage::chooseCell(Term index, Term guard) {
  term::Store& terms = context().terms;
  const Candidates candidates = candidatesOf(index, guard);
  const bool indexable = backing_->isIndexable();
  std::vector<std::uint64_t> listed;
  if (indexable && candidates.count > kCheapSpread) {
    forEachWritten([&](std::uint64_t at, Value) {
      if (at - candidates.first < candidates.count * candidates.stride) listed.push_back(at);
    });
  } else if (candidates.count <= kWidestSpread) {
    for (std::uint64_t number = 0; number < candidates.count; ++number) {
      const std::uint64_t at = candidates.first + number * candidates.stride;
      if (!indexable || written_.find(at)) listed.push_back(at);
    }
  } else {
    throw GaveUp(GaveUp::Reason::Limit,
                 "a symbolic index ranges over more than 262,144 cells of known contents",
                 "bound the index with --arg");
  }
  Approximations& approximations = context().approximations;
  approximations.cellsSpelledOut += listed.size();
  if (approximations.allows(Approximation::HavocTableReads) &&
      approximations.cellsSpelledOut > kCellsWorthSpellingOut && !context().isSearching &&
      listed.size() > kFewCells && listed.size() >= candidates.count &&
      candidates.count <= kCheapSpread) {
    if (const Term any = anyOf(listed); any != kNone) return any;
  }
  const auto contents = [&](std::uint64_t at) { return context().term(cell(at), cellType()); };

  if (listed.size() > kFewCells) context().session.budget.burn(listed.size());
  Term result = kNone;
  if (!listed.empty() && listed.size() >= candidates.count && candidates.stride == 1) {
    result = contents(listed.back());
    listed.pop_back();
  } else if (!indexable) {
    result = terms.constant(cellType(), 0);
  } else if (shift_ == backing_->cellShift) {
    result = backing_->cellAt(instance_, index);
  } else {
    const unsigned finer = backing_->cellShift - shift_;
    const Type wide = Type::integer(backing_->cellType.bits());
    const Term whole =
        backing_->cellAt(instance_, terms.binary(Op::LShr, index, context().number(finer)));
    const Term number = terms.binary(Op::And, index, context().number((1U << finer) - 1));
    const Term bit = terms.binary(Op::Mul, number, context().number(8U << shift_));
    result = terms.resize(
        terms.binary(Op::LShr, terms.bitcast(whole, wide), terms.resize(bit, wide, false)),
        cellType(), false);
  }
  for (auto at = listed.rbegin(); at != listed.rend(); ++at) {
    result = terms.ite(terms.eq(index, context().number(*at)), contents(*at), result);
  }
  return result;
}

Value Storage::readCell(Value index, Term guard) {
  term::Store& terms = context().terms;
  spreadLog(kCheapSpread);
  Value result =
      index.isConcrete() ? cell(index.bits) : context().value(chooseCell(index.term, guard));
  for (const LoggedWrite& write : log_) {
    const Term same = terms.eq(write.index, context().term(index, term::kI64));
    if (same == term::kFalse) continue;
    const Term hit = implies(terms, guard, write.guard) ? same : terms.both(write.guard, same);
    const Term old = context().term(result, terms.type(write.update.value));
    result = context().value(write.update.apply(terms, hit, old));
  }
  if (!result.isConcrete()) result = context().value(simplifyUnder(terms, guard, result.term));
  if (!index.isConcrete()) lastRead_ = {index.term, result.term, guard};
  return result;
}

void Storage::writeCell(Value index, Value value, Term guard) {
  term::Store& terms = context().terms;
  if (!index.isConcrete() || !spreadLog(kCheapSpread)) {
    const Term where = context().term(index, term::kI64);
    const Term what = value.isConcrete() ? terms.constant(cellType(), value.bits) : value.term;
    const bool follows = lastRead_.index == where && implies(terms, guard, lastRead_.guard);
    log_.push_back({guard, where, Update::of(terms, what, follows ? lastRead_.value : kNone),
                    candidatesOf(where, guard)});
    lastRead_ = {};
    return;
  }
  if (guard != kTrue) {
    const Value before = cell(index.bits);
    const Type type = !value.isConcrete()    ? terms.type(value.term)
                      : !before.isConcrete() ? terms.type(before.term)
                                             : cellType();
    Term old = context().term(before, type);
    if (terms.node(old).op == Op::Ite) old = simplifyUnder(terms, terms.negate(guard), old);
    value = context().value(terms.ite(guard, context().term(value, type), old));
  }
  put(index.bits, value);
}

Value Storage::read(Value offset, Type type, Term guard) {
  fitCellsTo(offset, type.bytes());
  Value result = readCell(indexOf(offset, 0), guard);
  const Type piece = Type::integer(8U << shift_);
  for (unsigned number = 1; number < type.bytes() >> shift_; ++number) {
    const Value high = readCell(indexOf(offset, number), guard);
    const unsigned low = number * piece.bits();
    if (high.isConcrete() && result.isConcrete()) {
      result.bits |= high.bits << low;
      continue;
    }
    result = context().value(context().terms.make(Op::Concat, Type::integer(low + piece.bits()),
                                                  context().term(high, piece),
                                                  context().term(result, Type::integer(low))));
  }
  return result.isConcrete() ? result : context().value(context().term(result, type));
}

void Storage::write(Value offset, Type type, Value value, Term guard) {
  fitCellsTo(offset, type.bytes());
  for (unsigned number = 0; number < type.bytes() >> shift_; ++number) {
    writeCell(indexOf(offset, number), part(value, type.bytes(), number), guard);
  }
}

bool Storage::modify(Value offset, Update update, Term guard) {
  const unsigned bytes = context().terms.type(update.value).bytes();
  fitCellsTo(offset, bytes);
  if (bytes != cellBytes()) return false;
  const Term where = context().term(indexOf(offset, 0), term::kI64);
  log_.push_back({guard, where, update, candidatesOf(where, guard)});
  lastRead_ = {};
  return true;
}

bool Storage::listWrites() { return spreadLog(kWidestSpread); }

void Storage::describe(std::vector<std::uint64_t>& key) const {
  key.insert(key.end(), {instance_, shift_, log_.size()});
  for (const LoggedWrite& write : log_) {
    key.insert(key.end(), {write.guard, write.index, write.update.value, write.update.hole});
  }
  written_.describe(context().names, key);
}

bool Storage::matches(const Storage& other, const std::function<bool(Value, Value)>& relate) const {
  if (shift_ != other.shift_ || !log_.empty() || !other.log_.empty()) return false;
  bool same = true;
  forEachWritten([&](std::uint64_t index, Value value) {
    const std::optional<Value> theirs = other.written_.find(index);
    same = same && theirs && relate(value, *theirs);
  });
  other.forEachWritten([&](std::uint64_t index, Value) { same = same && written_.find(index); });
  return same;
}

bool Storage::isPartOf(const Storage& other) const {
  bool same = log_.empty() && other.log_.empty();
  forEachWritten([&](std::uint64_t index, Value value) {
    same = same && shift_ == other.shift_ && other.written_.find(index) == value;
  });
  return same;
}

}  // namespace clprove::explore
