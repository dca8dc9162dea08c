#include "frontend/cuda/tokens.hpp"

#include <algorithm>
#include <cctype>

namespace clprove::frontend::cuda {

namespace {

bool isDigit(unsigned char c) { return std::isdigit(c) != 0; }
bool isInName(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '$' || c >= 0x80; }

std::size_t endOfName(std::string_view text, std::size_t at) {
  return std::find_if_not(text.begin() + at, text.end(), isInName) - text.begin();
}

std::size_t endOfNumber(std::string_view text, std::size_t at) {
  for (++at; at < text.size(); ++at) {
    const bool isSign = (text[at] == '+' || text[at] == '-') &&
                        std::string_view("eEpP").find(text[at - 1]) != std::string_view::npos;
    const bool isSeparator = text[at] == '\'' && at + 1 < text.size() && isInName(text[at + 1]);
    if (!isInName(text[at]) && text[at] != '.' && !isSign && !isSeparator) break;
  }
  return at;
}

/// One that is not closed ends with its line.
std::size_t endOfQuote(std::string_view text, std::size_t at) {
  const char quote = text[at++];
  while (at < text.size() && text[at] != quote && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  if (at >= text.size()) return text.size();
  return text[at] == quote ? endOfName(text, at + 1) : at;
}

std::size_t endOfRawString(std::string_view text, std::size_t at) {
  const std::size_t open = text.find_first_of("( \n", at);
  if (open == std::string_view::npos || text[open] != '(') return endOfQuote(text, at);
  const std::string closer = ")" + std::string(text.substr(at + 1, open - at - 1)) + '"';
  const std::size_t close = text.find(closer, open);
  return close == std::string_view::npos ? text.size() : endOfName(text, close + closer.size());
}

/// Where the blank, comment or spliced line end at `at` ends; `at` itself if there is none.
std::size_t endOfGap(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("/*")) return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
  if (rest.starts_with("//")) return std::min(text.find_first_of("\r\n", at), text.size());
  if (rest.starts_with("\\\r\n")) return at + 3;
  if (rest.starts_with("\\\n")) return at + 2;
  return std::isspace(static_cast<unsigned char>(rest[0])) != 0 ? at + 1 : at;
}

}  // namespace

bool Token::isWord() const {
  return !text.empty() && isInName(text[0]) && !isDigit(text[0]) &&
         text.find_first_of("\"'") == std::string_view::npos;
}

bool isListed(std::string_view word, std::string_view list) {
  for (std::size_t at = 0; !word.empty() && (at = list.find(word, at)) != std::string_view::npos;
       ++at) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

std::size_t endOfToken(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (isDigit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && isDigit(rest[1])))
    return endOfNumber(text, at);
  const std::size_t end = endOfName(text, at);
  const std::string_view name = text.substr(at, end - at);
  if (end < text.size() && (text[end] == '"' || text[end] == '\'')) {
    if (text[end] == '"' && isListed(name, "R u8R uR UR LR")) return endOfRawString(text, end);
    if (name.empty() || isListed(name, "u8 u U L")) return endOfQuote(text, end);
  }
  if (!name.empty()) return end;
  if (isListed(rest.substr(0, 3), "<<< >>> <<= >>= <=> ->* ...")) return at + 3;
  constexpr std::string_view kPairs =
      ":: -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= .*";
  return at + (rest.size() > 1 && isListed(rest.substr(0, 2), kPairs) ? 2 : 1);
}

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  std::uint32_t line = 1;
  std::size_t lineStart = 0;
  bool startsLine = true;
  bool isInDirective = false;
  for (std::size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < text.size();) {
    const auto column = static_cast<std::uint32_t>(at - lineStart + 1);
    std::size_t end = endOfGap(text, at);
    if (text[at] == '\n' || text[at] == '\r') {
      if (isInDirective) tokens.push_back({"\n", 0, line, column});
      isInDirective = false;
      startsLine = true;
    } else if (end == at) {
      end = endOfToken(text, at);
      tokens.push_back({text.substr(at, end - at), 0, line, column});
      isInDirective |= startsLine && text[at] == '#';
      startsLine = false;
    }
    for (; at < end; ++at) {
      if ((text[at] != '\n' && text[at] != '\r') || text.substr(at, 2) == "\r\n") continue;
      ++line;
      lineStart = at + 1;
    }
  }
  if (isInDirective) tokens.push_back({"\n", 0, line, 1});
  return tokens;
}

std::string spell(std::span<const Token> tokens) {
  std::string text;
  for (const Token& token : tokens) {
    const bool follows = !text.empty() && (isInName(text.back()) || text.back() == '*');
    if ((follows && isInName(token.text[0])) || text.ends_with(',')) text += ' ';
    text += token.text;
  }
  return text;
}

}  // namespace clprove::frontend::cuda
