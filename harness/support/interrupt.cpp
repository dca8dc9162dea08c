#include "support/interrupt.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <string_view>

namespace clprove {
namespace {

/// A signal handler can neither lock nor allocate, hence a fixed table of atomics.
struct Slot {
  std::atomic<int> owner;  ///< 0 when free.
  std::atomic<int> process;
  std::atomic<const char*> path;
};
std::array<Slot, 2048> slots;

int claimSlot(int process, const char* path) {
  const int self = ::getpid();
  for (std::size_t index = 0; index < slots.size(); ++index) {
    int free = 0;
    if (!slots[index].owner.compare_exchange_strong(free, self)) continue;
    slots[index].process = process;
    slots[index].path = path;
    return static_cast<int>(index);
  }
  return -1;
}

void removeAt(int parent, const char* name) {
  if (::unlinkat(parent, name, 0) == 0) return;
  const int folder = ::openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) return;
  alignas(dirent64) std::array<char, 4096> entries;
  for (ssize_t size = 0; (size = ::getdents64(folder, entries.data(), entries.size())) > 0;) {
    for (ssize_t offset = 0; offset < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + offset);
      const std::string_view entryName = entry->d_name;
      if (entryName != "." && entryName != "..") removeAt(folder, entry->d_name);
      offset += entry->d_reclen;
    }
  }
  ::close(folder);
  ::unlinkat(parent, name, AT_REMOVEDIR);
}

void onInterrupt(int signal) {
  const int self = ::getpid();
  // Children go first, or they could write into a folder while it is being removed.
  for (const Slot& slot : slots) {
    const int process = slot.process;
    if (slot.owner != self || process == 0) continue;
    ::kill(process, SIGKILL);
    ::waitpid(std::abs(process), nullptr, 0);
  }
  for (const Slot& slot : slots) {
    const char* path = slot.path;
    if (slot.owner == self && path != nullptr) removeTree(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void cleanUpOnInterrupt() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action {};
    ::sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
    action.sa_handler = onInterrupt;
    ::sigfillset(&action.sa_mask);
    ::sigaction(signal, &action, nullptr);
  }
}

InterruptGuard::InterruptGuard(int process) : slot_(claimSlot(process, nullptr)) {}

InterruptGuard::InterruptGuard(const std::string& path) : slot_(claimSlot(0, path.c_str())) {}

InterruptGuard::~InterruptGuard() {
  if (slot_ < 0) return;
  slots[slot_].process = 0;
  slots[slot_].path = nullptr;
  slots[slot_].owner = 0;
}

void removeTree(const char* path) { removeAt(AT_FDCWD, path); }

}  // namespace clprove
