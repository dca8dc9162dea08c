#pragma once

#include "cli/check/expression.hpp"
#include "cli/numbers.hpp"
#include "plan/plan.hpp"

namespace clprove::cli {

/// One to three sizes that may follow the scalars.
struct Sides {
  Sizes most;  ///< The sizes themselves, unless they are open.
  std::optional<plan::OpenExtent> open;
  term::Term isValid =
      term::kTrue;  ///< Each is at least 1, and together they are within the limit.
};

/// False for plain numbers, such as 16,16 or 16x16.
bool mayBeExpression(std::string_view text);

/// No side of open sizes is above `longest`, nor their product above `largest`. Throws Error.
Sides parseSides(std::string_view text, const Names& names, term::Store& store,
                 std::uint64_t longest, std::uint64_t largest);

}  // namespace clprove::cli
