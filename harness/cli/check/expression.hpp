#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "term/store.hpp"

namespace clprove::cli {

/// An integer that an expression may name.
struct NamedInteger {
  term::Term value = term::kNone;
  bool isSigned = true;
};

using Names = std::map<std::string, NamedInteger>;

/// The value of an expression over the integers, held as a signed 64-bit term.
struct Integer {
  term::Term value = term::kNone;
  /// Where these hold, nothing overflowed or was divided by zero.
  std::vector<term::Term> conditions;
};

/// Takes literals, `names`, constants such as INT_MAX, + - * / % << >> |, parentheses, min, max,
/// ceildiv and roundup. Throws Error.
Integer parseExpression(std::string_view text, const Names& names, term::Store& store);

/// The macros among build options that are integer expressions, in order.
Names macroNames(const std::vector<std::string>& buildOptions, term::Store& store);

}  // namespace clprove::cli
