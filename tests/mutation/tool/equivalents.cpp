#include "equivalents.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::mutation {

std::set<std::string> parseEquivalents(std::string_view list) {
  std::set<std::string> mutants;
  std::string lacksReason;
  for (const std::string_view line : split(list, '\n')) {
    if (line.starts_with('#')) continue;
    if (trim(line).empty()) {
      if (!lacksReason.empty()) break;
    } else if (line.starts_with(' ') || line.starts_with('\t')) {
      lacksReason.clear();
    } else {
      lacksReason = trim(line);
      mutants.insert(lacksReason);
    }
  }
  if (!lacksReason.empty()) throw Error("no reason is given for the mutant " + lacksReason);
  return mutants;
}

}  // namespace clprove::mutation
