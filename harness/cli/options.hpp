#pragma once

#include <functional>
#include <string>
#include <vector>

namespace clprove::cli {

struct Option {
  /// "--jobs,-j". With a star among them, as in "-O*,-g", the names are patterns: each word that
  /// matches one is the value.
  std::string names;
  std::string valueName;  ///< "FILE"; empty for a switch.
  std::string help;
  /// Called for each occurrence, in order. The flag's name is put before an Error that it throws.
  std::function<void(const std::string& value)> apply;
};

/// Options under one heading of the help text.
struct OptionGroup {
  std::string title;
  std::vector<Option> options;
};

/// What an option throws that asks only for some text, in place of the command's work.
struct Listing {
  std::string text;
};

struct ParsedWords {
  std::vector<std::string> operands;  ///< With every word after "--".
  bool wantsHelp = false;
};

/// Applies the options in `words`. If some are wrong, the others are applied all the same before
/// the first Error is thrown, so that it can go into the reports that they ask for.
ParsedWords parseWords(const std::vector<std::string>& words,
                       const std::vector<OptionGroup>& groups);

std::string describeOptions(const std::vector<OptionGroup>& groups);

}  // namespace clprove::cli
