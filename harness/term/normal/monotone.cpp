// A monotone function of a minimum or maximum is a minimum or maximum of that function's values.

#include <algorithm>

#include "term/normal/algebra.hpp"

namespace clprove::term::normal {
namespace {

using Wide = __int128_t;

constexpr unsigned kMaxFunctions = 5;

bool isMaximum(Op op) { return op == Op::UMax || op == Op::SMax || op == Op::FMax; }
bool isUnsigned(Op op) { return op == Op::UMax || op == Op::UMin; }

Op extremumOf(Type type, bool isMax, bool isSigned) {
  if (type.isFloat()) return isMax ? Op::FMax : Op::FMin;
  if (isSigned) return isMax ? Op::SMax : Op::SMin;
  return isMax ? Op::UMax : Op::UMin;
}

}  // namespace

/// A member counts where its guard holds, and one of them always does. Reals are finite.
struct Algebra::Extremum {
  Op op;
  std::vector<Guarded> members;
};

bool Algebra::listMembers(Expr set, Extremum& found) {
  found = {table_[set].op, {}};
  const Expr neutral = identity(found.op, table_.type(set));
  for (const Expr part : table_.parts(set)) {
    if (part != kNoExpr) found.members.push_back(splitGuard(part, neutral));
  }
  if (std::ranges::none_of(found.members, [&](Guarded member) { return member.guard == true_; }))
    found.members.push_back({true_, neutral});
  return std::ranges::all_of(found.members,
                             [&](Guarded member) { return isSurelyFinite(member.value); });
}

/// The signed order and the unsigned one agree on what is not negative.
bool Algebra::reorder(Extremum& found, Op op) {
  if (found.op == op) return true;
  if (isMaximum(found.op) != isMaximum(op)) return false;
  found.op = op;
  return std::ranges::all_of(found.members,
                             [&](Guarded member) { return boundsOf(member.value).low >= 0; });
}

/// factor * extremum + rest, where no integer wraps.
bool Algebra::openAffine(Expr sum, Extremum& found, unsigned depth) {
  constexpr std::size_t kMaxSummands = 4;
  if (table_.memberCount(sum) > kMaxSummands) return false;
  const Type type = table_.type(sum);
  for (const Member& summand : table_.members(sum)) {
    if (!openExtremum(summand.expr, found, depth)) continue;
    const Expr rest = subtract(sum, scale(summand.expr, summand.coefficient));
    const bool isMax = isMaximum(found.op);
    if (!reorder(found, extremumOf(type, isMax, true))) return false;
    const auto wraps = [&](Guarded member) {
      const Wide factor = signExtend(summand.coefficient, type.bits());
      const SignedBounds own = boundsOf(member.value);
      const SignedBounds offset = boundsOf(rest);
      const Wide greatest = type.mask() >> 1;
      return std::min(factor * own.low, factor * own.high) + offset.low < -greatest - 1 ||
             std::max(factor * own.low, factor * own.high) + offset.high > greatest;
    };
    if (!type.isFloat() && std::ranges::any_of(found.members, wraps)) return false;
    found.op = extremumOf(type, isMax != ring(type).isNegative(summand.coefficient), true);
    for (Guarded& member : found.members) {
      Collector value = collector(Op::Add, type);
      value.add(member.value, summand.coefficient);
      value.add(rest);
      member.value = value.finish();
    }
    return true;
  }
  return false;
}

bool Algebra::openExtremum(Expr x, Extremum& found, unsigned depth) {
  if (table_.is(x, Kind::Collection) && isExtremum(table_[x].op)) return listMembers(x, found);
  if (depth == 0) return false;
  if (table_.is(x, Kind::Collection, Op::Add)) return openAffine(x, found, depth - 1);

  const Expression e = table_[x];
  const bool isSigned = e.op == Op::SExt || e.op == Op::SToF;
  const bool widens = isSigned || e.op == Op::ZExt || e.op == Op::UToF;
  const bool rises =
      e.kind == Kind::Exponential || (e.kind == Kind::Apply && (widens || e.op == Op::FSqrt));
  if (!rises || !openExtremum(e.a, found, depth - 1)) return false;

  const Type operand = table_.type(e.a);
  const bool isMax = isMaximum(found.op);
  // Extending the sign keeps the unsigned order too.
  const bool staysUnsigned = e.op == Op::SExt && isUnsigned(found.op);
  if (widens && !staysUnsigned && !reorder(found, extremumOf(operand, isMax, isSigned)))
    return false;
  found.op = extremumOf(e.type, isMax, !staysUnsigned);
  for (Guarded& member : found.members) {
    if (e.op == Op::FSqrt && (possibleSigns(member.value) & kNegative) != 0) return false;
    member.value = e.kind == Kind::Exponential
                       ? exponential(member.value)
                       : apply({e.op, e.type, 0, e.aux}, operand, {member.value});
  }
  return true;
}

std::optional<std::array<Expr, 2>> Algebra::asExtrema(Expr x, Expr y) {
  std::array<Extremum, 2> sides;
  if (!openExtremum(x, sides[0], kMaxFunctions) || !openExtremum(y, sides[1], kMaxFunctions))
    return std::nullopt;
  if (!reorder(sides[0], sides[1].op)) return std::nullopt;

  const Op op = sides[0].op;
  const Expr neutral = identity(op, table_.type(x));
  std::array<Expr, 2> sets{};
  for (unsigned side = 0; side < sets.size(); ++side) {
    std::vector<Expr> operands;
    for (const Guarded& member : sides[side].members)
      operands.push_back(withGuard(member.guard, member.value, neutral));
    sets[side] = gather(op, table_.type(x), operands);
  }
  return sets;
}

}  // namespace clprove::term::normal
