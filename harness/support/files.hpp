#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/interrupt.hpp"

namespace clprove {

/// Throws an Error that names the path and the cause, also for a file above `maxBytes`.
std::string readFile(const std::string& path, std::uint64_t maxBytes = std::uint64_t{1} << 30);

/// Readers see the old contents or the new, never a part. Throws Error.
void writeFileAtomically(const std::string& path, std::string_view contents);

/// Throws the Error that writing to `path` would, and leaves an existing file as it is.
void requireWritable(const std::string& path);

/// Makes the folder and its missing parents. Throws Error.
void makeDirectories(const std::string& path);

[[nodiscard]] bool pathExists(const std::string& path);
[[nodiscard]] bool isDirectory(const std::string& path);
[[nodiscard]] bool isSameFile(const std::string& first, const std::string& second);

/// The paths of the files in and below `folder` whose names are wanted, sorted. Hidden files and
/// folders are left out. Throws Error.
std::vector<std::string> findFiles(const std::string& folder,
                                   const std::function<bool(std::string_view)>& isWanted);
inline std::vector<std::string> findFiles(const std::string& folder, std::string_view suffix) {
  return findFiles(folder, [=](std::string_view name) { return name.ends_with(suffix); });
}
/// Whether the name ends in .cl or .ocl, in any case.
bool isKernelFile(std::string_view name);

/// `path` without its last component; empty if it has only one.
std::string parentPath(const std::string& path);
std::string fileName(const std::string& path);
/// Absolute, and with `.` and `..` taken by their spelling.
std::string normalPath(const std::string& path);
/// `path` as seen from `folder`: itself, if it is absolute or `folder` is empty.
std::string joinPath(const std::string& folder, const std::string& path);

/// The folder of the running program.
std::string programDirectory();

/// A fresh private folder, removed with its contents on destruction.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  InterruptGuard guard_;
};

}  // namespace clprove
