#include "cli/check/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <optional>

#include "cli/numbers.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::cli {
namespace {

using term::Op;
using term::Term;

constexpr unsigned kMaxNesting = 100;

struct Operator {
  std::string_view spelling;
  unsigned precedence;
  Op op;
};

constexpr Operator kOperators[]{{"|", 1, Op::Or},   {"<<", 2, Op::Shl}, {">>", 2, Op::AShr},
                                {"+", 3, Op::Add},  {"-", 3, Op::Sub},  {"*", 4, Op::Mul},
                                {"/", 4, Op::SDiv}, {"%", 4, Op::SRem}};

constexpr std::pair<std::string_view, std::int64_t> kConstants[]{
    {"false", 0},
    {"true", 1},
    {"CHAR_MIN", INT8_MIN},
    {"CHAR_MAX", INT8_MAX},
    {"UCHAR_MAX", UINT8_MAX},
    {"SHRT_MIN", INT16_MIN},
    {"SHRT_MAX", INT16_MAX},
    {"USHRT_MAX", UINT16_MAX},
    {"INT_MIN", INT32_MIN},
    {"INT_MAX", INT32_MAX},
    {"UINT_MAX", UINT32_MAX},
    {"LONG_MIN", INT64_MIN},
    {"LONG_MAX", INT64_MAX},
    // Samplers, as Clang's header encodes them.
    {"CLK_NORMALIZED_COORDS_FALSE", 0},
    {"CLK_NORMALIZED_COORDS_TRUE", 1},
    {"CLK_ADDRESS_NONE", 0},
    {"CLK_ADDRESS_CLAMP_TO_EDGE", 2},
    {"CLK_ADDRESS_CLAMP", 4},
    {"CLK_ADDRESS_REPEAT", 6},
    {"CLK_ADDRESS_MIRRORED_REPEAT", 8},
    {"CLK_FILTER_NEAREST", 0x10},
    {"CLK_FILTER_LINEAR", 0x20}};

class ExpressionParser {
 public:
  ExpressionParser(std::string_view text, const Names& names, term::Store& store)
      : rest_(text), names_(names), store_(store) {}

  Integer parse() {
    const Term value = binary(1);
    if (!trim(rest_).empty()) fail("an operator");
    return {value, conditions_};
  }

 private:
  [[noreturn]] void fail(const char* expected) const {
    const std::string_view rest = trim(rest_);
    throw Error(rest.empty() ? fmt::format("expected {} at the end", expected)
                             : fmt::format("expected {} at '{}'", expected, rest));
  }

  bool accept(std::string_view token) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(const char* token) {
    if (!accept(token)) fail(fmt::format("'{}'", token).c_str());
  }

  Term constant(std::int64_t value) { return store_.constant(term::kI64, value); }

  void require(Term condition, const char* otherwise) {
    if (condition == term::kFalse) throw Error(otherwise);
    if (condition != term::kTrue) conditions_.push_back(condition);
  }

  Term apply(Op op, Term left, Term right) {
    const auto forbid = [&](Op overflows) {
      require(store_.negate(store_.compare(overflows, left, right)), "it does not fit in 64 bits");
    };
    switch (op) {
      case Op::Or: break;
      case Op::Add: forbid(Op::SAddOverflows); break;
      case Op::Sub: forbid(Op::SSubOverflows); break;
      case Op::Mul: forbid(Op::SMulOverflows); break;
      case Op::SDiv:
      case Op::SRem:
        require(store_.negate(store_.eq(right, constant(0))), "it divides by zero");
        break;
      default:
        require(store_.compare(Op::Ult, right, constant(63)), "it shifts too far");
        if (op == Op::Shl) return apply(Op::Mul, left, store_.binary(op, constant(1), right));
    }
    return store_.binary(op, left, right);
  }

  Term binary(unsigned precedence) {
    Term left = operand();
    for (;;) {
      const auto* next = std::find_if(
          std::begin(kOperators), std::end(kOperators),
          [&](const Operator& o) { return o.precedence >= precedence && accept(o.spelling); });
      if (next == std::end(kOperators)) return left;
      left = apply(next->op, left, binary(next->precedence + 1));
    }
  }

  Term operand() {
    if (++depth_ > kMaxNesting) {
      throw Error(fmt::format("it is nested past the limit of {} levels", kMaxNesting));
    }
    Term value = term::kNone;
    if (accept("-")) {
      value = apply(Op::Sub, constant(0), operand());
    } else if (accept("+")) {
      value = operand();
    } else if (accept("(")) {
      value = binary(1);
      expect(")");
    } else {
      value = word();
    }
    --depth_;
    return value;
  }

  Term word() {
    const auto* end = std::find_if_not(rest_.begin(), rest_.end(), [](char character) {
      return std::isalnum(static_cast<unsigned char>(character)) != 0 ||
             std::string_view("_.[]'").find(character) != std::string_view::npos;
    });
    const std::string text(rest_.begin(), end);
    if (text.empty()) fail("a number or a name");
    rest_.remove_prefix(text.size());
    if (std::isdigit(static_cast<unsigned char>(text[0])) != 0) {
      const std::optional<std::uint64_t> literal = parseLiteral(text);
      if (!literal) throw Error(fmt::format("'{}' is not a whole number", text));
      return widen({store_.constant(term::kI64, *literal), false});
    }
    if ((text == "min" || text == "max" || text == "ceildiv" || text == "roundup") && accept("(")) {
      const Term first = binary(1);
      expect(",");
      const Term second = binary(1);
      expect(")");
      if (text == "min" || text == "max")
        return store_.binary(text == "min" ? Op::SMin : Op::SMax, first, second);
      const Term parts =
          apply(Op::SDiv, apply(Op::Add, first, apply(Op::Sub, second, constant(1))), second);
      return text == "ceildiv" ? parts : apply(Op::Mul, parts, second);
    }
    return named(text);
  }

  Term named(const std::string& name) {
    if (const auto known = names_.find(name); known != names_.end()) return widen(known->second);
    for (const auto& [spelling, value] : kConstants) {
      if (spelling == name) return constant(value);
    }
    std::vector<std::string> candidates;
    for (const auto& entry : names_) candidates.push_back(entry.first);
    throw Error(
        fmt::format("'{}' is not an integer that is known here{}", name,
                    candidates.empty() ? "" : "; " + suggestNames(name, candidates, "names")));
  }

  Term widen(const NamedInteger& integer) {
    if (!integer.isSigned && store_.type(integer.value) == term::kI64) {
      require(store_.compare(Op::Sle, constant(0), integer.value), "it does not fit in 63 bits");
    }
    return store_.resize(integer.value, term::kI64, integer.isSigned);
  }

  std::string_view rest_;
  const Names& names_;
  term::Store& store_;
  std::vector<Term> conditions_;
  unsigned depth_ = 0;
};

}  // namespace

Integer parseExpression(std::string_view text, const Names& names, term::Store& store) {
  return ExpressionParser(text, names, store).parse();
}

Names macroNames(const std::vector<std::string>& buildOptions, term::Store& store) {
  Names names;
  for (const std::string& option : buildOptions) {
    const std::size_t equals = option.find('=');
    if (!option.starts_with("-D") || equals == std::string::npos) continue;
    try {
      const Term value = parseExpression(option.substr(equals + 1), names, store).value;
      names[option.substr(2, equals - 2)] = {value};
    } catch (const Error&) {
      continue;  // The macro is a type, a float or some other text.
    }
  }
  return names;
}

}  // namespace clprove::cli
