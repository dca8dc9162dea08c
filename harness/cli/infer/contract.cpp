#include "cli/infer/contract.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "cli/check/expression.hpp"
#include "support/error.hpp"

namespace clprove::cli {
namespace {

using ClauseKind = summary::Clause::Kind;

/// Nothing if it names a scalar that has no value.
std::optional<std::int64_t> valueAt(const std::string& expression,
                                    const std::map<std::string, std::int64_t>& values) {
  term::Store store;
  Names names;
  for (const auto& [name, value] : values) names[name] = {store.constant(term::kI64, value)};
  try {
    return store.immediate(parseExpression(expression, names, store).value);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string endOfType(term::Scalar scalar, bool isUpper) {
  if (!scalar.isSigned && !isUpper) return "0";
  const unsigned bytes = scalar.type.bytes();
  // An expression holds no unsigned number past the signed ones of 64 bits.
  return fmt::format("{}{}_{}", scalar.isSigned || bytes == 8 ? "" : "U",
                     bytes == 1   ? "CHAR"
                     : bytes == 2 ? "SHRT"
                     : bytes == 4 ? "INT"
                                  : "LONG",
                     isUpper ? "MAX" : "MIN");
}

/// The tightest of the bounds on one side; empty if there is none. `lows` are those of the others.
std::string endOf(const Contract::Input& input, bool isUpper,
                  const std::map<std::string, std::int64_t>& lows = {}) {
  std::optional<std::int64_t> constant = isUpper ? input.high : input.low;
  std::vector<std::string> ends;
  for (const summary::Clause& clause : input.clauses) {
    if (clause.kind != (isUpper ? ClauseKind::AtMost : ClauseKind::AtLeast)) continue;
    const std::optional<std::int64_t> value = valueAt(clause.value, {});
    if (!value) ends.push_back(clause.value);
    if (value && (!constant || (*value < *constant) == isUpper)) constant = value;
  }
  const auto impliesConstant = [&](const std::string& end) {
    return end.find('-') == std::string::npos && valueAt(end, lows) >= constant;
  };
  if (constant && (isUpper || std::ranges::none_of(ends, impliesConstant)))
    ends.push_back(std::to_string(*constant));
  std::string text;
  for (const std::string& end : ends)
    text = text.empty() ? end : fmt::format("{}({},{})", isUpper ? "min" : "max", text, end);
  return text;
}

std::string withoutBlanks(std::string text) {
  std::erase(text, ' ');
  return text;
}

}  // namespace

std::int64_t greatestFor(const summary::Role& role) {
  constexpr std::int64_t kOfTable = (1 << 16) - 1;
  constexpr std::int64_t kOfScalar = 1 << 30;
  const std::uint64_t ofType = role.scalar.type.mask() >> (role.scalar.isSigned ? 1 : 0);
  return std::min<std::uint64_t>(ofType, role.isTable ? kOfTable : kOfScalar);
}

std::string Contract::rangeOf(const Input& input) const {
  std::map<std::string, std::int64_t> lows;
  for (const Input& other : inputs) {
    if (other.low) lows[other.role.name] = *other.low;
  }
  const summary::Role& role = input.role;
  const std::string from = endOf(input, false, lows);
  const std::string to = endOf(input, true);
  if (to.empty() && (from.empty() || (from == "0" && !role.scalar.isSigned))) return {};
  return withoutBlanks((from.empty() ? endOfType(role.scalar, false) : from) + ".." +
                       (to.empty() ? endOfType(role.scalar, true) : to));
}

Request Contract::addedTo(Request request) const {
  for (const Input& input : inputs) {
    if (const std::string range = rangeOf(input); !range.empty())
      request.values.push_back({input.role.name, range});
    for (const summary::Clause& clause : input.clauses) {
      if (clause.kind == ClauseKind::MultipleOf)
        request.assumptions.push_back(fmt::format("{} % {} == 0", clause.name, clause.value));
    }
  }
  for (const auto& [name, size] : sizes) request.buffers.push_back({name, withoutBlanks(size)});
  return request;
}

Request Contract::flags() const { return addedTo({}); }

void Contract::makeRoom(const std::map<std::string, std::int64_t>& given) {
  // The clauses form no circle, so each round settles one more input.
  for (bool isSettled = false; !std::exchange(isSettled, true);) {
    std::map<std::string, std::int64_t> most = given;
    for (const Input& input : inputs) {
      std::int64_t high = input.high.value_or(greatestFor(input.role));
      for (const summary::Clause& clause : input.clauses) {
        if (clause.kind == ClauseKind::AtMost)
          high = std::min(high, valueAt(clause.value, {}).value_or(high));
      }
      most[input.role.name] = high;
    }
    for (Input& input : inputs) {
      for (const summary::Clause& clause : input.clauses) {
        if (clause.kind == ClauseKind::AtMost || !input.high) continue;
        const std::int64_t least =
            std::max<std::int64_t>(valueAt(clause.value, most).value_or(0), 1);
        const auto room = static_cast<std::int64_t>(std::min<std::uint64_t>(
            std::bit_ceil<std::uint64_t>(clause.uses.empty() ? 2 * least : least),
            greatestFor(input.role)));
        isSettled &= room <= *input.high;
        input.high = std::max(*input.high, room);
      }
    }
  }
}

std::vector<std::string> Contract::brokenBy(
    const std::map<std::string, std::int64_t>& values) const {
  std::vector<std::string> names;
  for (const Input& input : inputs) {
    const auto found = values.find(input.role.name);
    if (found == values.end()) continue;
    const std::int64_t value = found->second;
    const auto isNoMultiple = [&](const summary::Clause& clause) {
      return clause.kind == ClauseKind::MultipleOf && value % std::stoll(clause.value) != 0;
    };
    if (value < valueAt(endOf(input, false), values).value_or(value) ||
        value > valueAt(endOf(input, true), values).value_or(value) ||
        std::ranges::any_of(input.clauses, isNoMultiple))
      names.push_back(input.role.name);
  }
  return names;
}

}  // namespace clprove::cli
