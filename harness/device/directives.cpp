#include "device/directives.hpp"

#include <algorithm>
#include <cctype>

#include "support/text.hpp"

namespace clprove::device {
namespace {

/// Moves `at` to the newline that ends the logical line, and gives the line without comments.
std::string scanLine(std::string_view source, std::size_t& at) {
  enum class Within { Code, Literal, LineComment, BlockComment } within = Within::Code;
  std::string code;
  char quote = 0;
  for (; at < source.size(); ++at) {
    const std::string_view rest = source.substr(at);
    if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
      at = source.find('\n', at);
    } else if (within == Within::BlockComment) {
      if (!rest.starts_with("*/")) continue;
      within = Within::Code;
      code += ' ';
      ++at;
    } else if (rest[0] == '\n') {
      break;
    } else if (within == Within::Literal) {
      code += rest[0];
      if (rest[0] == quote) within = Within::Code;
      if (rest[0] == '\\' && rest.size() > 1) code += source[++at];
    } else if (within == Within::Code && (rest.starts_with("//") || rest.starts_with("/*"))) {
      within = source[++at] == '/' ? Within::LineComment : Within::BlockComment;
    } else if (within == Within::Code) {
      code += quote = rest[0];
      if (quote == '"' || quote == '\'') within = Within::Literal;
    }
  }
  return code;
}

}  // namespace

std::optional<std::string> LogicalLine::includedName() const {
  if (directive != "include" || !(operand.starts_with('"') || operand.starts_with('<')))
    return std::nullopt;
  return operand.substr(1, operand.find_first_of("\">", 1) - 1);
}

std::vector<std::string> LogicalLine::testedNames() const {
  std::vector<std::string> names;
  if (!directive.starts_with("if") && !directive.starts_with("elif")) return names;
  std::string word;
  for (const unsigned char c : operand + ' ') {
    if (std::isalnum(c) != 0 || c == '_') {
      word += static_cast<char>(c);
    } else if (!word.empty()) {
      if (std::isdigit(word[0]) == 0) names.push_back(word);
      word.clear();
    }
  }
  return names;
}

std::vector<LogicalLine> logicalLines(std::string_view source) {
  if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
  std::vector<LogicalLine> lines;
  std::uint32_t number = 1;
  for (std::size_t at = 0; at < source.size(); ++at) {
    const std::size_t start = at;
    LogicalLine line{.number = number, .code = scanLine(source, at)};
    line.text = source.substr(start, at - start);
    number += std::count(line.text.begin(), line.text.end(), '\n') + 1;
    line.nextNumber = number;
    if (std::string_view code = trim(line.code); code.starts_with('#')) {
      code = trim(code.substr(1));
      const auto* end = std::find_if(code.begin(), code.end(),
                                     [](unsigned char c) { return std::isalpha(c) == 0; });
      line.directive.assign(code.begin(), end);
      line.operand = trim({end, code.end()});
    }
    lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace clprove::device
