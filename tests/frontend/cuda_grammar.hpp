#pragma once

#include <map>
#include <string>
#include <vector>

namespace clprove::test {

/// The alternatives of each rule. In them, `@rule(a, b)` stands for one of that rule, with `$1` and
/// `$2` for its arguments. `$n` is the number of the puzzle, `$v` a number that occurs nowhere
/// else, and `$d` the attributes of a function's side. A line that starts with `?` may be left out,
/// and host code may go between any two lines.
const std::map<std::string, std::vector<std::string>>& cudaGrammar();

}  // namespace clprove::test
