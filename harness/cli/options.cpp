#include "cli/options.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <map>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::cli {
namespace {

constexpr std::size_t kHelpColumn = 30;
constexpr std::size_t kHelpWidth = 100;

class Parser {
 public:
  explicit Parser(const std::vector<OptionGroup>& groups) {
    app_.allow_extras();
    app_.set_help_flag();
    help_ = app_.add_flag("--help,-h");
    for (const OptionGroup& group : groups) {
      for (const Option& option : group.options) add(option);
    }
  }

  ParsedWords parse(const std::vector<std::string>& words) {
    const auto separator = std::find(words.begin(), words.end(), "--");
    std::vector<std::string> flags = prepare({words.begin(), separator});
    std::reverse(flags.begin(), flags.end());  // As CLI11 takes them.
    try {
      app_.parse(flags);
    } catch (const CLI::ParseError& error) {
      problems_.emplace_back(error.what());
    }

    ParsedWords parsed{.wantsHelp = help_->count() > 0};
    for (const std::string& word : app_.remaining()) {
      if (word.size() > 1 && word.starts_with('-')) {
        const std::string flag = word.substr(0, word.find('='));
        problems_.push_back(
            fmt::format("unknown flag '{}'; {}", flag, suggestNames(flag, flags_, "flags")));
      }
      parsed.operands.push_back(word);
    }
    if (separator != words.end()) {
      parsed.operands.insert(parsed.operands.end(), separator + 1, words.end());
    }
    applyInOrder();
    if (!problems_.empty() && !parsed.wantsHelp) throw Error(problems_.front());
    return parsed;
  }

 private:
  void add(const Option& option) {
    std::string names = option.names;
    const bool takesWords = names.find('*') != std::string::npos;
    if (takesWords) {
      names = fmt::format("--words-{}", options_.size());
      for (const std::string_view pattern : split(option.names, ','))
        patterns_[std::string(pattern)] = names;
    } else {
      for (const std::string_view name : split(names, ',')) {
        flags_.emplace_back(name);
        if (!option.valueName.empty()) valueNames_[flags_.back()] = option.valueName;
      }
    }
    const bool isSwitch = option.valueName.empty() && !takesWords;
    CLI::Option* added = isSwitch ? app_.add_flag(names)->disable_flag_override()
                                  : app_.add_option(names)->expected(1)->take_all();
    options_[added] = &option;
  }

  /// Spells the words that match a pattern as CLI11 can take them, and keeps a flag that lacks its
  /// value from swallowing the next flag.
  std::vector<std::string> prepare(const std::vector<std::string>& words) {
    std::vector<std::string> prepared;
    for (std::size_t index = 0; index < words.size(); ++index) {
      std::string word = words[index];
      if (word.ends_with('=') && valueNames_.contains(word.substr(0, word.size() - 1))) {
        problems_.push_back(fmt::format("{} needs a value", word));
      } else if (!valueNames_.contains(word)) {
        for (const auto& [pattern, name] : patterns_) {
          if (pattern.ends_with('*') ? word.starts_with(pattern.substr(0, pattern.size() - 1))
                                     : word == pattern)
            word.insert(0, name + "=");
        }
        prepared.push_back(word);
      } else if (index + 1 == words.size() || words[index + 1].empty() ||
                 words[index + 1].starts_with("--")) {
        problems_.push_back(fmt::format("{0} needs a value: {0} {1}", word, valueNames_[word]));
      } else {
        prepared.insert(prepared.end(), {word, words[++index]});
      }
    }
    return prepared;
  }

  void applyInOrder() {
    std::map<const CLI::Option*, std::size_t> used;
    for (const CLI::Option* occurrence : app_.parse_order()) {
      if (occurrence == help_) continue;
      const Option& option = *options_.at(occurrence);
      const std::string& value = occurrence->results().at(used[occurrence]++);
      try {
        option.apply(value);
      } catch (const Error& error) {
        const std::string flag =
            option.valueName.empty()
                ? value
                : fmt::format("{} {}", split(option.names, ',').front(), quoteWord(value));
        problems_.push_back(fmt::format("{}: {}", flag, error.what()));
      }
    }
  }

  CLI::App app_;
  CLI::Option* help_ = nullptr;
  std::map<const CLI::Option*, const Option*> options_;
  std::vector<std::string> flags_;
  std::map<std::string, std::string> valueNames_;  ///< By flag.
  std::map<std::string, std::string> patterns_;    ///< The flag that stands for each.
  std::vector<std::string> problems_;
};

std::string describeOption(const Option& option) {
  std::string line = "  ";
  for (const std::string_view name : split(option.names, ',')) {
    line += fmt::format("{}{}", line.size() > 2 ? ", " : "", name);
  }
  if (!option.valueName.empty()) line += " " + option.valueName;
  std::string text;
  bool first = true;
  for (const std::string_view word : split(option.help, ' ')) {
    if (first ? line.size() + 2 > kHelpColumn : line.size() + 1 + word.size() > kHelpWidth) {
      text += std::exchange(line, "") + "\n";
    }
    line.resize(std::max(line.size() + 1, kHelpColumn), ' ');
    line += word;
    first = false;
  }
  return text + line + "\n";
}

}  // namespace

ParsedWords parseWords(const std::vector<std::string>& words,
                       const std::vector<OptionGroup>& groups) {
  return Parser(groups).parse(words);
}

std::string describeOptions(const std::vector<OptionGroup>& groups) {
  std::string text;
  for (const OptionGroup& group : groups) {
    if (group.options.empty()) continue;
    text += fmt::format("\n{}:\n", group.title);
    for (const Option& option : group.options) text += describeOption(option);
  }
  return text;
}

}  // namespace clprove::cli
