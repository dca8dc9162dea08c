#include "cli/check/values.hpp"

#include <fmt/core.h>

#include <optional>

#include <algorithm>
#include <array>
#include "cli/numbers.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "term/evaluate.hpp"
#include "term/intervals.hpp"
#include "term/layout.hpp"

namespace clprove::cli {
namespace {

std::uint64_t parseInteger(std::string_view text, term::Scalar scalar, const Names& names,
                           term::Store& store) {
  const std::uint64_t mask = scalar.type.mask();
  const std::uint64_t highest = scalar.isSigned ? mask >> 1 : mask;
  const std::uint64_t lowestMagnitude = scalar.isSigned ? highest + 1 : 0;

  // Literals are taken apart from expressions, which cannot hold every 64-bit value.
  bool negative = text.starts_with('-');
  std::optional<std::uint64_t> magnitude =
      text == "ULONG_MAX" ? ~std::uint64_t{0} : parseLiteral(text.substr(negative ? 1 : 0));
  const bool isBitPattern = magnitude && (text.starts_with("0x") || text.starts_with("0X"));
  if (!magnitude) {
    const term::Term value = parseExpression(text, names, store).value;
    if (!store.isConstant(value)) {
      throw Error(fmt::format("'{}' is not a constant; relate arguments with --assume", text));
    }
    negative = static_cast<std::int64_t>(store.immediate(value)) < 0;
    magnitude = negative ? -store.immediate(value) : store.immediate(value);
  }
  if (*magnitude > (negative ? lowestMagnitude : isBitPattern ? mask : highest)) {
    throw Error(fmt::format("{} is outside the type's range of {}..{}", text,
                            term::formatValue(scalar, -lowestMagnitude & mask), highest));
  }
  return (negative ? -*magnitude : *magnitude) & mask;
}

}  // namespace

std::vector<std::string_view> splitItems(std::string_view text) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t index = 0; index <= text.size(); ++index) {
    if (index == text.size() || (text[index] == ',' && depth == 0)) {
      items.push_back(trim(text.substr(start, index - start)));
      start = index + 1;
    } else {
      depth += static_cast<int>(text[index] == '(') - static_cast<int>(text[index] == ')');
    }
  }
  return items;
}

term::Symbol::Range parseRange(std::string_view text, term::Scalar scalar, const Names& names,
                               term::Store& store) {
  const auto parse = [&](std::string_view bound) {
    return scalar.type.isFloat() ? parseFloat(bound, scalar.type)
                                 : parseInteger(trim(bound), scalar, names, store);
  };
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) {
    const std::uint64_t value = parse(text);
    return {value, value};
  }
  const std::string_view low = trim(text.substr(0, dots));
  const std::string_view high = trim(text.substr(dots + 2));
  if (low.empty() || high.empty() || high.starts_with('.')) {
    throw Error("a range is written LO..HI, with both bounds");
  }
  const term::Symbol::Range range{parse(low), parse(high)};
  using term::Op;
  const Op atMost = scalar.type.isFloat() ? Op::FLe : scalar.isSigned ? Op::Sle : Op::Ule;
  if (term::evaluateOp(atMost, term::kBool, scalar.type, 0, range.low, range.high, 0) == 0) {
    throw Error(fmt::format("the range {}..{} is empty", low, high));
  }
  return range;
}

std::optional<OpenRange> parseOpenRange(std::string_view text, term::Scalar scalar,
                                        const Names& names, term::Store& store) {
  using term::Op;
  const std::size_t dots = text.find("..");
  const std::array ends{trim(text.substr(0, dots)),
                        trim(text.substr(dots == std::string_view::npos ? 0 : dots + 2))};
  if (scalar.type.isFloat() ||
      std::ranges::any_of(ends,
                          [](std::string_view end) {
                            return end.empty() || end.starts_with('.') || end == "ULONG_MAX";
                          }) ||
      std::ranges::all_of(ends, [](std::string_view end) {
        return parseLiteral(end.substr(end.starts_with('-') ? 1 : 0)).has_value();
      }))
    return std::nullopt;
  const std::array values{parseExpression(ends[0], names, store),
                          parseExpression(ends[1], names, store)};
  if (store.isConstant(values[0].value) && store.isConstant(values[1].value)) return std::nullopt;
  const std::uint64_t highest =
      scalar.isSigned || scalar.type == term::kI64 ? scalar.type.mask() >> 1 : scalar.type.mask();
  term::Intervals intervals(store);
  const auto limited = [&](Op op, term::Term end, std::uint64_t limit) {
    const term::Term bound = store.constant(term::kI64, limit);
    return intervals.truth(op == Op::SMax ? store.compare(Op::Sle, bound, end)
                                          : store.compare(Op::Sle, end, bound)) == true
               ? end
               : store.binary(op, end, bound);
  };
  OpenRange range{limited(Op::SMax, values[0].value, scalar.isSigned ? ~highest : 0),
                  limited(Op::SMin, values[1].value, highest)};
  for (const Integer& value : values) {
    for (const term::Term condition : value.conditions) {
      if (intervals.truth(condition) != true) range.isValid = store.both(range.isValid, condition);
    }
  }
  const std::int64_t least = intervals.of(range.low).signedLow;
  const std::int64_t most = intervals.of(range.high).signedHigh;
  if (least > most) throw Error(fmt::format("the range {} is empty", text));
  range.hull = {least & scalar.type.mask(), most & scalar.type.mask()};
  return range;
}

std::string describeOpenRange(const std::string& name, std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) return fmt::format("{} = {}", name, text);
  return fmt::format("{} <= {} <= {}", trim(text.substr(0, dots)), name,
                     trim(text.substr(dots + 2)));
}

std::string describeRange(const std::string& name, term::Scalar scalar, term::Symbol::Range range) {
  const std::string low = term::formatValue(scalar, range.low);
  if (range.low == range.high) return fmt::format("{} = {}", name, low);
  return fmt::format("{} <= {} <= {}", low, name, term::formatValue(scalar, range.high));
}

}  // namespace clprove::cli
