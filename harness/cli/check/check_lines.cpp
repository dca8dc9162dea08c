#include "cli/check/check_lines.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace clprove::cli {
namespace {

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text = trim(text.substr(prefix.size()));
  return true;
}

}  // namespace

std::vector<CheckLine> findCheckLines(std::string_view source) {
  if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
  std::vector<CheckLine> lines;
  bool continues = false;
  for (unsigned number = 1; !source.empty(); ++number) {
    const std::size_t end = std::min(source.find_first_of("\r\n"), source.size());
    std::string_view line = trim(source.substr(0, end));
    source.remove_prefix(std::min(end + (source.substr(end, 2) == "\r\n" ? 2 : 1), source.size()));

    const bool isComment = consume(line, "//");
    if (!continues) {
      if (!isComment || !consume(line, "check") || !consume(line, ":")) continue;
      lines.push_back({number});
    }
    continues = line.ends_with('\\');
    lines.back().flags += std::string(line.substr(0, line.size() - (continues ? 1 : 0))) + " ";
  }
  return lines;
}

}  // namespace clprove::cli
