#include "capture/layer/units.hpp"

#include <filesystem>

#include "device/directives.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clprove::capture {
namespace {

/// A made-up folder for the headers of clCompileProgram, so that units that are linked may have
/// different headers of one name.
std::string folderFor(const std::map<std::string, std::string>& headers) {
  std::string all;
  for (const auto& [name, text] : headers) all += name + '\0' + text + '\0';
  return "/headers-" + std::to_string(std::hash<std::string>()(all));
}

std::string absolute(const std::string& folder, const std::string& path) {
  return std::filesystem::path(joinPath(folder, path)).lexically_normal();
}

std::vector<std::string> splitOptions(const std::string& options) {
  std::vector<std::string> words;
  try {
    words = splitWords(options);
  } catch (const Error&) {
    for (const std::string_view word : split(options, ' ')) words.emplace_back(word);
  }
  std::vector<std::string> joined;
  for (const std::string& word : words) {
    const std::string last = joined.empty() ? "" : joined.back();
    if (last == "-D" || last == "-U" || last == "-I")
      joined.back() += word;
    else if (!word.empty())
      joined.push_back(word);
  }
  return joined;
}

/// Follows every #include, also those in branches that are not taken.
void gatherIncludes(Unit& unit, const std::vector<std::string>& folders) {
  std::vector<std::pair<std::string, const std::string*>> pending{{unit.directory, &unit.text}};
  for (const auto& [path, text] : unit.includes) pending.emplace_back(parentPath(path), &text);
  while (!pending.empty()) {
    std::vector<std::string> places = folders;
    places.insert(places.begin(), pending.back().first);
    const auto lines = device::logicalLines(*pending.back().second);
    pending.pop_back();
    for (const device::LogicalLine& line : lines) {
      const auto name = line.includedName();
      if (!name) continue;
      for (const std::string& place : places) {
        const std::string path = absolute(place, *name);
        if (unit.includes.contains(path) || !std::filesystem::is_regular_file(path)) continue;
        pending.emplace_back(parentPath(path), &(unit.includes[path] = readFile(path)));
      }
    }
  }
}

}  // namespace

Unit makeUnit(std::string text, const std::string& options,
              const std::map<std::string, std::string>& headers) {
  Unit unit{std::move(text), std::filesystem::current_path(), splitOptions(options), {}};
  // Drivers look in the working folder before those of the options.
  if (unit.text.find("include") != std::string::npos)
    unit.options.insert(unit.options.begin(), "-I" + unit.directory);
  const std::string headerFolder = folderFor(headers);
  for (const auto& [name, header] : headers) unit.includes[absolute(headerFolder, name)] = header;
  if (!headers.empty()) unit.options.insert(unit.options.begin(), "-I" + headerFolder);
  std::vector<std::string> folders;
  for (std::string& option : unit.options)
    if (option.starts_with("-I"))
      option = "-I" + folders.emplace_back(absolute(unit.directory, option.substr(2)));
  gatherIncludes(unit, folders);
  return unit;
}

}  // namespace clprove::capture
