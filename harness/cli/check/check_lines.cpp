#include "cli/check/check_lines.hpp"

#include <strings.h>

#include <algorithm>

#include "support/text.hpp"

namespace clprove::cli {
namespace {

bool consume(std::string_view& text, std::string_view prefix) {
  if (text.size() < prefix.size() || ::strncasecmp(text.data(), prefix.data(), prefix.size()) != 0)
    return false;
  text = trim(text.substr(prefix.size()));
  return true;
}

/// The comments `// KEY: TEXT`. In another case or another style of comment, which prose may have
/// too, they count if the text starts with `sign`.
std::vector<CheckLine> findKeyedLines(std::string_view source, std::string_view key,
                                      std::string_view sign) {
  if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
  std::vector<CheckLine> lines;
  bool continues = false;
  for (unsigned number = 1; !source.empty(); ++number) {
    const std::size_t end = std::min(source.find_first_of("\r\n"), source.size());
    std::string_view line = trim(source.substr(0, end));
    source.remove_prefix(std::min(end + (source.substr(end, 2) == "\r\n" ? 2 : 1), source.size()));
    const bool isUsual = line.starts_with("//") && trim(line.substr(2)).starts_with(key);
    const bool isComment =
        line.starts_with("//") || line.starts_with("/*") || line.starts_with('*');
    if (!line.starts_with("//") && line.ends_with("*/")) line.remove_suffix(2);
    if (isComment) line = trim(line.substr(std::min(line.find_first_not_of("/*!"), line.size())));
    if (!continues) {
      if (!isComment || !consume(line, key) || !consume(line, ":") ||
          !(isUsual || line.starts_with(sign)))
        continue;
      lines.push_back({number});
    }
    continues = line.ends_with('\\');
    lines.back().flags += std::string(line.substr(0, line.size() - (continues ? 1 : 0))) + " ";
  }
  return lines;
}

}  // namespace

std::vector<CheckLine> findCheckLines(std::string_view source) {
  return findKeyedLines(source, "check", "-");
}

std::set<std::string> findUncheckedKernels(std::string_view source) {
  std::set<std::string> names;
  for (CheckLine& line : findKeyedLines(source, "unchecked", "")) {
    std::ranges::replace(line.flags, ',', ' ');
    for (const std::string_view name : split(line.flags, ' ')) names.emplace(name);
  }
  return names;
}

}  // namespace clprove::cli
