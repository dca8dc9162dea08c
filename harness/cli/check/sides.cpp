#include "cli/check/sides.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "cli/check/values.hpp"
#include "driver/geometry.hpp"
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
  term::Intervals intervals(store);
  std::vector<term::Term> sides;
  term::Term isDefined = term::kTrue;
  for (const std::string& piece : pieces) {
    const Integer side = parseExpression(piece, names, store);
    if (intervals.of(side.value).signedHigh < 1)
      throw Error(fmt::format("'{}' is never 1 or more", piece));
    for (const term::Term condition : side.conditions) {
      if (intervals.truth(condition) != true) isDefined = store.both(isDefined, condition);
    }
    sides.push_back(side.value);
  }
  const auto [geometry, open, isValid] = driver::openPlacement(sides, store, longest, largest);
  return {{geometry.global, geometry.dimensions},
          open,
          open ? store.both(isDefined, isValid) : term::kTrue};
}

}  // namespace clprove::cli
