#include "device/directives.hpp"

#include <algorithm>
#include <cctype>

#include "support/text.hpp"

namespace clprove::device {
namespace {

/// The bytes of the line break that starts the text, if one does: LF, CRLF or a lone CR.
std::size_t breakAt(std::string_view text) {
  if (text.starts_with("\r\n")) return 2;
  return text.starts_with('\n') || text.starts_with('\r') ? 1 : 0;
}

/// Moves `at` to the line break that ends the logical line, and gives the line without comments.
std::string scanLine(std::string_view source, std::size_t& at) {
  enum class Within { Code, Literal, LineComment, BlockComment } within = Within::Code;
  std::string code;
  char quote = 0;
  for (; at < source.size(); ++at) {
    const std::string_view rest = source.substr(at);
    if (rest[0] == '\\' && breakAt(rest.substr(1)) > 0) {
      at += breakAt(rest.substr(1));
    } else if (within == Within::BlockComment) {
      if (!rest.starts_with("*/")) continue;
      within = Within::Code;
      code += ' ';
      ++at;
    } else if (breakAt(rest) > 0) {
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
  source = source.substr(0, source.find_last_not_of('\0') + 1);
  std::vector<LogicalLine> lines;
  std::uint32_t number = 1;
  for (std::size_t at = 0; at < source.size(); at += breakAt(source.substr(at))) {
    const std::size_t start = at;
    LogicalLine line{.number = number, .code = scanLine(source, at)};
    line.text = source.substr(start, at - start);
    // Of a CRLF, only the second byte is a break of one byte.
    for (std::size_t i = 0; i < line.text.size(); ++i)
      number += breakAt(line.text.substr(i)) == 1 ? 1 : 0;
    line.nextNumber = ++number;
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
