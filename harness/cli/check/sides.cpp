#include "cli/check/sides.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "cli/check/values.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "term/intervals.hpp"

namespace clprove::cli {

namespace {

/// An `x` between sides needs a digit or a blank before it, since names may hold one.
std::vector<std::string> splitSides(std::string_view text, const Names& names) {
  std::vector<std::string> sides;
  for (const std::string_view item : splitItems(text)) sides.emplace_back(item);
  if (sides.size() > 1 || names.contains(sides[0])) return sides;
  for (std::size_t at = text.find('x'); at != std::string_view::npos; at = text.find('x', at + 1)) {
    const std::string first(trim(text.substr(0, at)));
    const std::string rest(trim(text.substr(at + 1)));
    if (rest.empty() || first == "0" ||
        !(names.contains(first) || (!first.empty() && !mayBeExpression(first))))
      continue;
    if (std::string_view("+-*/%<>|)").find(rest[0]) != std::string_view::npos) continue;
    sides = splitSides(rest, names);
    sides.insert(sides.begin(), first);
    break;
  }
  return sides;
}

}  // namespace

bool mayBeExpression(std::string_view text) {
  return text.find_first_of("+*/%<>|()") != std::string_view::npos ||
         std::ranges::any_of(splitItems(text), [](std::string_view item) {
           const std::size_t cross = item.rfind('x');
           const auto startsName = [&](std::size_t at) {
             return at < item.size() &&
                    (std::isalpha(static_cast<unsigned char>(item[at])) != 0 || item[at] == '_');
           };
           return startsName(0) || item.find('-', 1) != std::string_view::npos ||
                  (cross != std::string_view::npos && !item.starts_with("0x") &&
                   startsName(cross + 1));
         });
}

Sides parseSides(std::string_view text, const Names& names, term::Store& store,
                 std::uint64_t longest, std::uint64_t largest) {
  if (!mayBeExpression(text)) return {parseSizes(text)};
  const std::vector<std::string> pieces = splitSides(text, names);
  if (pieces.size() > 3) throw Error("there are at most three dimensions");
  const auto number = [&](std::uint64_t value) { return store.constant(term::kI64, value); };
  Sides sides{{{1, 1, 1}}};
  plan::OpenExtent open{number(1), number(1), number(1)};
  term::Intervals intervals(store);
  const auto require = [&](term::Term condition) {
    if (intervals.truth(condition) != true) sides.isValid = store.both(sides.isValid, condition);
  };
  term::Term product = number(1);
  for (const std::string& piece : pieces) {
    const Integer side = parseExpression(piece, names, store);
    const std::int64_t most = intervals.of(side.value).signedHigh;
    if (most < 1) throw Error(fmt::format("'{}' is never 1 or more", piece));
    for (const term::Term condition : side.conditions) require(condition);
    open[sides.most.dimensions] = side.value;
    sides.most.extent[sides.most.dimensions++] =
        store.isConstant(side.value) ? most : std::min<std::uint64_t>(most, longest);
    require(store.compare(term::Op::Slt, number(0), side.value));
    require(store.compare(term::Op::Sle, side.value, number(longest)));
    require(store.negate(store.compare(term::Op::SMulOverflows, product, side.value)));
    product = store.binary(term::Op::Mul, product, side.value);
  }
  if (std::ranges::all_of(open, [&](term::Term side) { return store.isConstant(side); }))
    return {sides.most};
  require(store.compare(term::Op::Sle, product, number(largest)));
  sides.open = open;
  return sides;
}

}  // namespace clprove::cli
