#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clprove {

/// Throws an Error that names the path and the cause, also for a file above `maxBytes`.
std::string readFile(const std::string& path, std::uint64_t maxBytes = std::uint64_t{1} << 30);

/// Readers see the old contents or the new, never a part. Throws Error.
void writeFileAtomically(const std::string& path, std::string_view contents);

/// Throws the Error that writing to `path` would, and leaves an existing file as it is.
void requireWritable(const std::string& path);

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
};

}  // namespace clprove
