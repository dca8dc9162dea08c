#include "cli/progress_line.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace clprove::cli {
namespace {

constexpr std::chrono::milliseconds kFirstDelay{700};
constexpr std::chrono::milliseconds kInterval{150};
constexpr const char* kEraseLine = "\r\x1b[K";

bool canRewriteLines() {
  const char* terminal = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::size_t columns() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

ProgressLine::ProgressLine() : enabled_(canRewriteLines()), next_(start_ + kFirstDelay) {}

void ProgressLine::show(const std::string& text) {
  const auto now = Clock::now();
  if (!enabled_ || now < next_) return;
  next_ = now + kInterval;
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(now - start_).count();
  // A line that wraps could not be erased, so every byte must take one column.
  std::string line = fmt::format("{} s {}", seconds, text).substr(0, columns() - 1);
  std::replace_if(
      line.begin(), line.end(), [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '?');
  fmt::print(stderr, "{}{}", kEraseLine, line);
  visible_ = true;
}

void ProgressLine::clear() {
  if (visible_) fmt::print(stderr, "{}", kEraseLine);
  visible_ = false;
}

}  // namespace clprove::cli
