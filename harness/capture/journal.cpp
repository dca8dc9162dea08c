#include "capture/journal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>

#include "support/descriptor.hpp"
#include "support/files.hpp"

namespace clprove::capture {
namespace {

constexpr std::string_view kEventSuffix = ".event";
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

std::string Journal::add(const Event& event) const {
  std::string entry = freshName().append(kEventSuffix);
  replace(entry, event);
  return entry;
}

void Journal::replace(const std::string& entry, const Event& event) const {
  writeFileAtomically(path(entry), encode(event));
}

void Journal::remove(const std::string& entry) const {
  if (unlink(path(entry).c_str()) != 0) throwSystemError("cannot write to " + folder_);
}

std::vector<Event> Journal::events() const {
  std::vector<Event> events;
  for (const std::string& file : findFiles(folder_, kEventSuffix))
    events.push_back(decode<Event>(readFile(file)));
  return events;
}

void Journal::markIncomplete() const noexcept { unlink(path("request").c_str()); }

bool Journal::isIncomplete() const { return !pathExists(path("request")); }

}  // namespace clprove::capture
