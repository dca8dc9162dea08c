#include "frontend/source/text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <cctype>
#include <utility>
#include "frontend/limits.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::frontend {

namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string_view withoutByteOrderMark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

bool isLineBreak(char c) { return c == '\n' || c == '\r'; }

/// Where a string or character literal ends; at the end of its line, if it is not closed.
std::size_t skipLiteral(std::string_view text, std::size_t at) {
  const char quote = text[at++];
  while (at < text.size() && text[at] != quote && !isLineBreak(text[at])) {
    at += text[at] == '\\' ? 2 : 1;
  }
  return at + 1;
}

/// Counts lines as Clang does: LF, CRLF and a lone CR each end one.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text) : text_(text) {}

  /// Offsets must not decrease.
  Comment commentAt(std::size_t begin, std::size_t end) {
    for (; at_ < begin; ++at_) {
      if (!isLineBreak(text_[at_]) || text_.substr(at_, 2) == "\r\n") continue;
      ++line_;
      lineStart_ = at_ + 1;
    }
    return {text_.substr(begin, end - begin), line_,
            static_cast<std::uint32_t>(begin - lineStart_ + 1)};
  }

 private:
  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t lineStart_ = 0;
  std::uint32_t line_ = 1;
};

bool consume(std::string_view& text, std::string_view prefix) {
  text = trim(text);
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool isInWord(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

/// Where the comment, literal, directive, word or other character at `at` ends.
std::size_t skipToken(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("/*")) return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
  if (rest[0] == '"' || rest[0] == '\'') return std::min(skipLiteral(text, at), text.size());
  if (isInWord(rest[0]))
    return std::find_if_not(text.begin() + at, text.end(), isInWord) - text.begin();
  if (rest[0] != '#' && !rest.starts_with("//")) return at + 1;
  for (++at; at < text.size() && !isLineBreak(text[at]);) {
    if (text[at] == '\\') {
      at += text.substr(at + 1, 2) == "\r\n" ? 3 : 2;
    } else {
      at = rest[0] == '#' && text[at] != '#' ? skipToken(text, at) : at + 1;
    }
  }
  return std::min(at, text.size());
}

/// Blanks that end at the same line and column as the text.
std::string sameRoom(std::string_view text) {
  const std::size_t lastLine = text.find_last_of("\r\n") + 1;
  std::string blanks;
  for (std::size_t at = 0; at < lastLine; ++at) {
    if (isLineBreak(text[at]) && text.substr(at, 2) != "\r\n") blanks += '\n';
  }
  return blanks.append(text.size() - lastLine, ' ');
}

}  // namespace

std::string_view checkedSource(const std::string& path, std::string_view text) {
  if (text.size() > kMaxSourceBytes) {
    throw Error(fmt::format("{} is larger than the limit of {} MiB", path, kMaxSourceBytes >> 20));
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw Error(fmt::format("{} is UTF-16, which compilers do not read; save it as UTF-8", path));
  }
  // Programs often pass a string with its terminator.
  while (text.ends_with('\0')) text.remove_suffix(1);
  if (text.find('\0') != std::string_view::npos) {
    throw Error(fmt::format("{} is a binary file, not source text", path));
  }
  text = withoutByteOrderMark(text);
  if (trim(text).empty()) throw Error(fmt::format("{} is empty", path));
  return text;
}

std::string tidyPath(std::string_view path) {
  std::vector<std::string> parts;
  for (const std::string_view part : split(path, '/')) {
    if (!part.empty() && part != ".") parts.emplace_back(part);
  }
  return (path.starts_with('/') ? "/" : "") + join(parts, "/");
}

std::vector<Comment> findComments(std::string_view text) {
  text = withoutByteOrderMark(text);
  std::vector<Comment> comments;
  LineCounter lines(text);
  for (std::size_t at = 0; (at = text.find_first_of("\"'/", at)) != std::string_view::npos;) {
    const std::string_view opener = text.substr(at, 2);
    if (opener == "//" || opener == "/*") {
      const std::size_t close =
          opener == "//" ? text.find_first_of("\r\n", at) : text.find("*/", at + 2);
      const std::size_t end = std::min(close, text.size());
      comments.push_back(lines.commentAt(at + 2, end));
      at = end + (opener == "//" ? 0 : 2);
    } else {
      at = text[at] == '/' ? at + 1 : skipLiteral(text, at);
    }
  }
  return comments;
}

std::vector<std::string> findKernelNames(std::string text) {
  for (const Comment& comment : findComments(text))
    std::fill_n(text.begin() + (comment.text.data() - text.data()), comment.text.size(), ' ');
  std::vector<std::string> names;
  bool isKernel = false;
  std::string last;
  for (auto at = text.begin(); (at = std::find_if(at, text.end(), isInWord)) != text.end();) {
    const auto end = std::find_if_not(at, text.end(), isInWord);
    const std::string word(std::exchange(at, end), end);
    if (isKernel && last == "void" && !word.starts_with("__attribute")) {
      if (std::ranges::count(names, word) == 0) names.push_back(word);
      isKernel = false;
    }
    isKernel |= word == "kernel" || word == "__kernel";
    last = word;
  }
  return names;
}

std::optional<std::uint32_t> findRawString(std::string_view text) {
  constexpr std::size_t kLongestDelimiter = 16;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = skipToken(text, at);
    const std::string_view word = text.substr(at, end - at);
    if ((word != "R" && word != "u8R" && word != "LR") || !text.substr(end).starts_with('"'))
      continue;
    const std::size_t open = text.find_first_of("( )\\\"\r\n", end + 1);
    if (open - end <= kLongestDelimiter + 1 && text[open] == '(')
      return LineCounter(text).commentAt(at, end).line;
  }
  return std::nullopt;
}

std::string withoutKernelBodies(std::string_view text) {
  std::string kept;
  std::size_t copied = 0;
  std::size_t body = 0;
  int depth = 0;
  bool isKernel = false;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = skipToken(text, at);
    const std::string_view token = text.substr(at, end - at);
    if (depth == 0 && token == "{") body = at;
    if (depth == 0 && (token == "kernel" || token == "__kernel")) isKernel = true;
    depth += token == "{" || token == "(" ? 1 : token == "}" || token == ")" ? -1 : 0;
    // Another directive may hide a brace, or matter to what follows the kernel.
    const bool isDirective = token[0] == '#' && !token.starts_with("#pragma unroll");
    if (isKernel && depth == 0 && token == "}" && body >= copied) {
      kept.append(text.substr(copied, body - copied)).append(";");
      kept += sameRoom(text.substr(body + 1, end - body - 1));
      copied = end;
    }
    if (isDirective || (depth == 0 && (token == ";" || token == "}"))) isKernel = false;
  }
  return kept.append(text.substr(copied));
}

std::vector<AllowComment> findAllowComments(const std::string& path, std::string_view text) {
  std::vector<AllowComment> found;
  for (const Comment& comment : findComments(text)) {
    std::string_view rest = comment.text;
    if (!consume(rest, "clprove:") || !consume(rest, "allow")) continue;
    // Kinds are separated by commas; whatever follows them is the author's reason.
    do {
      rest = trim(rest);
      const std::string_view kind = rest.substr(0, rest.find_first_of(" \t\r\n,:;.("));
      found.push_back({std::string(kind), {path, comment.line, comment.column - 2}});
      rest.remove_prefix(kind.size());
    } while (consume(rest, ","));
  }
  return found;
}

}  // namespace clprove::frontend
