#include "capture/device_names.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "device/directives.hpp"

namespace clprove::capture {
namespace {

/// Past this, pasted names are not worth a longer question to the device.
constexpr std::size_t kMostPastedNames = 4096;

bool isReserved(std::string_view name) {
  // These are operators of the preprocessor or change as it goes, and have no value to ask for.
  constexpr std::array<std::string_view, 12> kOthers{"__has_",
                                                     "__is_",
                                                     "__VA_",
                                                     "__LINE",
                                                     "__FILE",
                                                     "__COUNTER",
                                                     "__DATE",
                                                     "__TIME",
                                                     "__BASE",
                                                     "__INCLUDE",
                                                     "__building_module",
                                                     "__attribute"};
  constexpr std::array<std::string_view, 8> kPrefixes{"__",    "cl_",  "CL_VERSION_", "FP_FAST_",
                                                      "POCL_", "_WIN", "CLANG_",      "LLVM_"};
  // A device may spell these keywords as macros.
  constexpr std::array<std::string_view, 10> kKeywords{
      "__kernel",  "__kernel_exec", "__global",    "__local",      "__constant",
      "__private", "__generic",     "__read_only", "__write_only", "__read_write"};
  if (std::ranges::count(kKeywords, name) != 0) return false;
  const auto starts = [&](std::string_view prefix) { return name.starts_with(prefix); };
  return std::any_of(kPrefixes.begin(), kPrefixes.end(), starts) &&
         std::none_of(kOthers.begin(), kOthers.end(), starts);
}

/// Identifiers, numbers and the operator ##.
std::vector<std::string> wordsOf(std::string_view code) {
  std::vector<std::string> words(1);
  for (const unsigned char c : code) {
    if (std::isalnum(c) != 0 || c == '_')
      words.back() += static_cast<char>(c);
    else if (!words.back().empty())
      words.emplace_back();
  }
  if (code.find("##") != std::string_view::npos) words.emplace_back("##");
  std::erase(words, "");
  return words;
}

/// The words that a unit's conditionals may come to through its macros, whichever of their
/// definitions are in force.
class Reach {
 public:
  explicit Reach(const Unit& unit) {
    for (const std::string& option : unit.options)
      if (option.starts_with("-D")) define(std::string_view(option).substr(2));
    scan(unit.text);
    for (const auto& [path, text] : unit.includes) scan(text);
    while (!pending_.empty()) {
      const std::string word = std::move(pending_.back());
      pending_.pop_back();
      add(word);
      if (pending_.empty()) pasteMacroNames();
    }
  }

  std::set<std::string> words;

 private:
  void define(std::string_view definition) {
    const std::vector<std::string> all = wordsOf(definition);
    if (!all.empty()) bodies_[all.front()].insert(all.begin() + 1, all.end());
  }

  void scan(const std::string& text) {
    for (const device::LogicalLine& line : device::logicalLines(text)) {
      if (line.directive == "define") define(line.operand);
      if (!line.directive.starts_with("if") && !line.directive.starts_with("elif")) continue;
      for (std::string& word : wordsOf(line.operand)) pending_.push_back(std::move(word));
    }
  }

  void add(const std::string& word) {
    const auto body = bodies_.find(word);
    if (words.insert(word).second && body != bodies_.end())
      pending_.insert(pending_.end(), body->second.begin(), body->second.end());
  }

  void pasteMacroNames() {
    if (!words.contains("##")) return;
    for (const auto& [name, body] : bodies_)
      for (std::size_t cut = 1; cut < name.size() && !words.contains(name); ++cut)
        if (words.contains(name.substr(0, cut)) && words.contains(name.substr(cut)))
          pending_.push_back(name);
  }

  std::map<std::string, std::set<std::string>> bodies_;
  std::vector<std::string> pending_;
};

}  // namespace

std::set<std::string> deviceNames(const Unit& unit) {
  std::set<std::string> words = Reach(unit).words;
  const bool pastes = words.erase("##") != 0;
  std::set<std::string> names;
  for (const std::string& word : words)
    if (isReserved(word)) names.insert(word);
  // Twice, for a name between a prefix and a suffix, as in __##x##__.
  for (int round = 0; pastes && round < 2; ++round)
    for (const std::string& start : std::set<std::string>(names))
      for (const std::string& word : words)
        if (names.size() < kMostPastedNames && isReserved(start + word)) names.insert(start + word);
  return names;
}

}  // namespace clprove::capture
