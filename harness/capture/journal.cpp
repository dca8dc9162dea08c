#include "capture/journal.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <map>

#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clprove::capture {
namespace {

/// A record is an entry's name and its text, in a line that starts with a line break too, so one
/// that was cut short spoils no other. Of an entry, the last record counts.
constexpr const char* kLog = "events";
constexpr std::uint64_t kAnySize = ~std::uint64_t{0} >> 1;

/// Sorts by time, and differs between all threads and processes.
std::string freshName() {
  static std::atomic<unsigned> count;
  return fmt::format("{:020}-{}-{}", std::chrono::steady_clock::now().time_since_epoch().count(),
                     getpid(), count++);
}

}  // namespace

std::string Journal::path(const std::string& name) const { return joinPath(folder_, name); }

void Journal::setRequest(const Request& request) const {
  writeFileAtomically(path("request"), encode(request));
  writeFileAtomically(path(kLog), "");
}

Request Journal::request() const { return decode<Request>(readFile(path("request"))); }

BlobName Journal::put(std::string_view bytes) const {
  const std::size_t hash = std::hash<std::string_view>()(bytes);
  for (unsigned collisions = 0;; ++collisions) {
    BlobName name = fmt::format("{:016x}-{}.blob", hash, collisions);
    if (!pathExists(path(name))) {
      // A link, unlike a rename, never replaces what another process has just put there.
      const std::string draft = path(freshName());
      writeFileAtomically(draft, bytes);
      const bool linked = link(draft.c_str(), path(name).c_str()) == 0;
      if (!linked && errno != EEXIST) throwSystemError("cannot write to " + folder_);
      unlink(draft.c_str());
      if (linked) return name;
    }
    if (get(name) == bytes) return name;
  }
}

std::string Journal::get(const BlobName& name) const { return readFile(path(name), kAnySize); }

void Journal::rememberBinary(std::string_view binary, const Build& build) const {
  writeFileAtomically(path(put(binary) + ".origin"), encode(build));
}

std::optional<Build> Journal::originOf(std::string_view binary) const {
  const std::string origin = path(put(binary) + ".origin");
  if (!pathExists(origin)) return std::nullopt;
  return decode<Build>(readFile(origin));
}

/// The log is opened anew each time, since a program may close descriptors that are not its own.
void Journal::append(const std::string& entry, const std::string& text) const {
  const Descriptor log(open(path(kLog).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!log.isOpen() || !log.writeAll(fmt::format("\n{} {}\n", entry, text)))
    throwSystemError("cannot write to " + folder_);
}

std::string Journal::add(const Event& event) const {
  std::string entry = freshName();
  replace(entry, event);
  return entry;
}

void Journal::replace(const std::string& entry, const Event& event) const {
  append(entry, encode(event));
}

void Journal::remove(const std::string& entry) const { append(entry, ""); }

std::vector<Event> Journal::events() const {
  const std::string log = readFile(path(kLog), kAnySize);
  std::map<std::string_view, std::string_view> entries;
  for (const std::string_view line : split(log, '\n'))
    if (const std::size_t blank = line.find(' '); blank != std::string_view::npos)
      entries[line.substr(0, blank)] = line.substr(blank + 1);
  std::vector<Event> events;
  for (const auto& [entry, text] : entries) {
    try {
      if (!text.empty()) events.push_back(decode<Event>(std::string(text)));
    } catch (const Error&) {
      events.push_back({.kind = Event::Kind::Lost, .text = "a record was cut short"});
    }
  }
  return events;
}

void Journal::markIncomplete() const noexcept { unlink(path("request").c_str()); }

bool Journal::isIncomplete() const { return !pathExists(path("request")); }

}  // namespace clprove::capture
