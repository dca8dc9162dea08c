#pragma once

#include <set>
#include <string>
#include <string_view>

namespace clprove::mutation {

/// The mutants, as "FILE:LINE:COLUMN change", that a list says are equivalent. Each stands on a
/// line of its own, and indented lines give the reason for those above. Throws an Error if one has
/// none.
std::set<std::string> parseEquivalents(std::string_view list);

}  // namespace clprove::mutation
