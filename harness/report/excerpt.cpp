#include "report/excerpt.hpp"

#include <algorithm>
#include <cctype>

#include "report/text.hpp"

// Clang gives a point, not a range: the start of a load or a call, and the operator of a store.
// The extent of the expression is recovered from the text of the line.
namespace clprove::report {
namespace {

constexpr std::size_t kLongLine = 160;
constexpr std::size_t kContext = 50;

bool isWord(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

bool isOneOf(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

/// Scans an operand such as `p->a[i].x` or `f(x)`, forwards or in a reversed line.
std::size_t operandEnd(std::string_view line, std::size_t at, bool reversed) {
  const std::string_view opening = reversed ? ")]" : "([";
  const std::string_view closing = reversed ? "([" : ")]";
  for (std::size_t depth = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (isOneOf(c, opening)) {
      ++depth;
    } else if (depth > 0) {
      if (isOneOf(c, closing)) --depth;
    } else if (line.substr(at).starts_with(reversed ? ">-" : "->")) {
      ++at;
    } else if (!isWord(c) && c != '.') {
      break;
    }
  }
  return at;
}

bool isAssignment(std::string_view text) {
  if (text.starts_with("<<=") || text.starts_with(">>=")) return true;
  if (text.starts_with("++") || text.starts_with("--")) return true;
  if (text.starts_with('=')) return !text.starts_with("==");
  return text.size() > 1 && text[1] == '=' && isOneOf(text[0], "+-*/%&|^");
}

std::pair<std::size_t, std::size_t> extentAt(std::string_view line, std::size_t at) {
  const std::string left(line.rend() - static_cast<std::ptrdiff_t>(at), line.rend());
  const std::size_t blanks = std::min(left.find_first_not_of(" \t"), left.size());
  const std::string_view right = line.substr(at);
  const bool prefix =
      (right.starts_with("++") || right.starts_with("--")) && right.size() > 2 && isWord(right[2]);
  if (prefix) return {at + 2, operandEnd(line, at + 2, false)};

  const bool member = left.starts_with('.') || left.starts_with(">-");
  if (isAssignment(right) || member) {
    std::size_t length = operandEnd(left, blanks, true);
    while (!member && length < left.size() && left[length] == '*') ++length;
    if (length > blanks) return {at - length, member ? operandEnd(line, at, false) : at - blanks};
  }
  const std::size_t operand = std::min(line.find_first_not_of('*', at), line.size());
  if (const std::size_t end = operandEnd(line, operand, false); end > operand) return {at, end};
  const std::size_t operatorEnd = std::min(line.find_first_not_of("<>=&|", at + 1), line.size());
  return {at, operatorEnd};
}

/// Moves an offset back to the start of its character.
std::size_t characterStart(std::string_view text, std::size_t at) {
  while (at > 0 && at < text.size() && (text[at] & 0xC0) == 0x80) --at;
  return at;
}

std::string head(std::string_view text, std::size_t most) {
  if (text.size() <= most) return printable(text);
  return printable(text.substr(0, characterStart(text, most))) + "...";
}

std::string tail(std::string_view text, std::size_t most) {
  if (text.size() <= most) return printable(text);
  return "..." + printable(text.substr(characterStart(text, text.size() - most)));
}

}  // namespace

std::vector<std::string_view> splitLines(std::string_view source) {
  if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
  std::vector<std::string_view> lines;
  while (!source.empty()) {
    const std::size_t end = std::min(source.find_first_of("\r\n"), source.size());
    lines.push_back(source.substr(0, end));
    source.remove_prefix(end);
    source.remove_prefix(source.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, source.size()));
  }
  return lines;
}

std::optional<Excerpt> excerptAt(const plan::Result& result, const SourceLocation& location) {
  const auto source = result.sources.find(location.file);
  if (source == result.sources.end() || location.line == 0) return std::nullopt;
  const std::vector<std::string_view> lines = splitLines(source->second);
  if (location.line > lines.size()) return std::nullopt;
  const std::string_view line = lines[location.line - 1];
  if (location.column > line.size()) return Excerpt{line, {}, {}};

  const std::size_t indent = std::min(line.find_first_not_of(" \t"), line.size());
  const auto [begin, end] = location.column == 0
                                ? std::pair{indent, line.size()}
                                : extentAt(line, characterStart(line, location.column - 1));
  return Excerpt{line.substr(0, begin), line.substr(begin, end - begin), line.substr(end)};
}

ShownExcerpt::ShownExcerpt(const Excerpt& excerpt) {
  const std::size_t length = excerpt.before.size() + excerpt.marked.size() + excerpt.after.size();
  const std::size_t most = length > kLongLine ? kContext : kLongLine;
  before = tail(excerpt.before, most);
  marked = head(excerpt.marked, most);
  after = head(excerpt.after, most);
}

std::string formatLocation(const SourceLocation& location) {
  std::string text = printable(location.file);
  if (location.line > 0) text += ":" + std::to_string(location.line);
  if (location.line > 0 && location.column > 0) text += ":" + std::to_string(location.column);
  return text;
}

}  // namespace clprove::report
