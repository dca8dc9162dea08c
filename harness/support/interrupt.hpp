#pragma once

#include <string>

namespace clprove {

/// From now on SIGINT, SIGTERM, SIGHUP and SIGPIPE kill the children and remove the paths that are
/// under a guard, and then end the program as they would have. Only a `main` should call it.
void cleanUpOnInterrupt();

/// While it lives, an interrupt of this process (not of a fork of it) disposes of something.
class InterruptGuard {
 public:
  /// A child process or, if negative, a process group.
  explicit InterruptGuard(int process);
  /// A file or a folder. The string must outlive the guard, unchanged.
  explicit InterruptGuard(const std::string& path);
  ~InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;

 private:
  int slot_;
};

/// Removes a file, or a folder with its contents, following no link. Safe in a signal handler.
void removeTree(const char* path);

}  // namespace clprove
