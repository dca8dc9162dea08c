#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <optional>
#include "cli/check/expression.hpp"
#include "term/store.hpp"

namespace clprove::cli {

/// The items of "1,2,3", where commas inside parentheses do not count.
std::vector<std::string_view> splitItems(std::string_view text);

/// VALUE or LO..HI, as bits of `scalar`. An integer may be a constant expression over `names`.
/// Throws an Error for a value that does not fit, and for an empty range.
term::Symbol::Range parseRange(std::string_view text, term::Scalar scalar, const Names& names,
                               term::Store& store);

/// "n = 3" or "0 <= n <= 7".
std::string describeRange(const std::string& name, term::Scalar scalar, term::Symbol::Range range);

/// The ends of an integer range, as signed 64-bit terms within the type, if one follows a scalar.
struct OpenRange {
  term::Term low = term::kNone;
  term::Term high = term::kNone;
  term::Term isValid = term::kTrue;  ///< Nothing in them overflows or divides by zero.
  term::Symbol::Range hull;
};
std::optional<OpenRange> parseOpenRange(std::string_view text, term::Scalar scalar,
                                        const Names& names, term::Store& store);

/// "0 <= name <= n - 1", as the ends were written.
std::string describeOpenRange(const std::string& name, std::string_view text);

}  // namespace clprove::cli
