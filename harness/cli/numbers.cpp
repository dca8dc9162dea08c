#include "cli/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <string>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"
#include "term/float_bits.hpp"

namespace clprove::cli {
namespace {

std::string lowered(std::string_view text) {
  std::string lower(trim(text));
  for (char& character : lower) {
    character = static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
  }
  return lower;
}

template <class Value>
std::optional<Value> lookUp(std::string_view key,
                            std::initializer_list<std::pair<std::string_view, Value>> table) {
  for (const auto& [name, value] : table) {
    if (name == key) return value;
  }
  return std::nullopt;
}

/// What an integer is multiplied by for the text after its digits.
std::optional<std::uint64_t> scaleOf(std::string_view suffix) {
  if (suffix.size() <= 3 && suffix.find_first_not_of("ul") == std::string_view::npos) return 1;
  if (suffix.starts_with('e')) {
    unsigned exponent = 0;
    const auto [end, failure] = std::from_chars(suffix.begin() + 1, suffix.end(), exponent);
    if (failure != std::errc() || end != suffix.end() || exponent > 19) return std::nullopt;
    std::uint64_t power = 1;
    while (exponent-- > 0) power *= 10;
    return power;
  }
  return lookUp<std::uint64_t>(suffix, {{"k", 1 << 10}, {"m", 1 << 20}, {"g", 1 << 30}});
}

/// A non-negative number times the unit that follows it.
double parseQuantity(std::string_view text, const char* expected,
                     std::initializer_list<std::pair<std::string_view, double>> units) {
  const std::string lower = lowered(text);
  char* end = nullptr;
  const double value = std::strtod(lower.c_str(), &end);
  const std::optional<double> unit = lookUp(trim(end), units);
  if (end == lower.c_str() || !unit || !(value >= 0 && value < 1e12)) {
    throw Error(fmt::format("expected {}", expected));
  }
  return value * *unit;
}

std::optional<double> namedFloat(std::string_view name) {
  const bool negative = name.starts_with('-');
  const auto value = lookUp<double>(name.substr(negative ? 1 : 0), {{"flt_max", FLT_MAX},
                                                                    {"maxfloat", FLT_MAX},
                                                                    {"flt_min", FLT_MIN},
                                                                    {"flt_epsilon", FLT_EPSILON},
                                                                    {"dbl_max", DBL_MAX},
                                                                    {"dbl_min", DBL_MIN},
                                                                    {"dbl_epsilon", DBL_EPSILON}});
  return value && negative ? -*value : value;
}

}  // namespace

std::optional<std::uint64_t> parseLiteral(std::string_view text) {
  std::string literal = lowered(text);
  if (literal.empty() || std::isdigit(static_cast<unsigned char>(literal[0])) == 0) {
    return std::nullopt;
  }
  std::erase_if(literal, [](char character) { return character == '_' || character == '\''; });
  const int base = literal.starts_with("0x") ? 16 : literal.starts_with("0b") ? 2 : 10;
  const std::string_view digits = std::string_view(literal).substr(base == 10 ? 0 : 2);
  std::uint64_t value = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), value, base);
  const std::optional<std::uint64_t> scale = scaleOf({end, digits.end()});
  if (failure == std::errc::invalid_argument || !scale) return std::nullopt;
  if (base == 10 && digits.starts_with('0') && value >= 8) {
    throw Error(
        fmt::format("'{}' could be octal or decimal; write it without the leading 0", trim(text)));
  }
  if (failure != std::errc() || __builtin_mul_overflow(value, *scale, &value)) {
    throw Error(fmt::format("'{}' does not fit in 64 bits", trim(text)));
  }
  return value;
}

std::uint64_t parseCount(std::string_view text, std::uint64_t least, std::uint64_t most) {
  const std::optional<std::uint64_t> value = parseLiteral(text);
  if (!value) throw Error(fmt::format("'{}' is not a whole number from {} up", trim(text), least));
  if (*value < least || *value > most) {
    throw Error(fmt::format("{} is not between {} and {}", *value, least, most));
  }
  return *value;
}

std::uint64_t parseFloat(std::string_view text, term::Type type) {
  const std::string literal = lowered(text);
  std::optional<double> value = namedFloat(literal);
  if (!value) {
    char* end = nullptr;
    // Going through a double would round twice.
    value = type == term::kF32 ? std::strtof(literal.c_str(), &end)
                               : std::strtod(literal.c_str(), &end);
    const std::string_view suffix = end;
    if (end == literal.c_str() || !(suffix.empty() || suffix == "f" || suffix == "h")) {
      throw Error(fmt::format("'{}' is not a number", trim(text)));
    }
    if (suffix == "f") value = std::strtof(literal.c_str(), nullptr);
  }
  const std::uint64_t bits = term::fromDouble(type, *value);
  if (std::isinf(term::toDouble(type, bits)) && literal.find("inf") == std::string::npos) {
    throw Error(fmt::format("'{}' does not fit in a {}-bit float", trim(text), type.bits()));
  }
  return bits;
}

double parseSeconds(std::string_view text) {
  return parseQuantity(text, "a time, such as 30, 0.5 or 5m",
                       {{"", 1}, {"s", 1}, {"ms", 1e-3}, {"m", 60}, {"min", 60}, {"h", 3600}});
}

std::uint64_t parseMebibytes(std::string_view text) {
  return static_cast<std::uint64_t>(std::ceil(parseQuantity(
      text, "a size in MiB, such as 512 or 4G",
      {{"", 1}, {"m", 1}, {"mb", 1}, {"mib", 1}, {"g", 1024}, {"gb", 1024}, {"gib", 1024}})));
}

Sizes parseSizes(std::string_view text, std::uint64_t fill) {
  std::vector<std::string> pieces(1);
  for (const char character : lowered(text)) {
    const bool startsHex = character == 'x' && trim(pieces.back()) == "0";
    if (character == ',' || (character == 'x' && !startsHex)) {
      pieces.emplace_back();
    } else {
      pieces.back() += character;
    }
  }
  Sizes sizes{{fill, fill, fill}};
  if (pieces.size() > sizes.extent.size()) throw Error("there are at most three dimensions");
  for (const std::string& piece : pieces) {
    const std::optional<std::uint64_t> size = parseLiteral(piece);
    if (!size) throw Error("expected one to three whole numbers, such as 64, 16,16 or 16x16");
    sizes.extent[sizes.dimensions++] = *size;
  }
  return sizes;
}

}  // namespace clprove::cli
