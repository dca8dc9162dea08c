#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "support/descriptor.hpp"
#include "support/error.hpp"

namespace clprove {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannotWrite(const std::string& path) {
  throwSystemError(fmt::format("cannot write '{}'", path));
}

/// Devices, pipes and our own standard streams are written through: they cannot be replaced.
bool isStream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || path.starts_with("/dev/std") ||
         path.starts_with("/dev/fd/");
}

/// The new contents of a file, kept beside it until they are complete.
class Replacement {
 public:
  explicit Replacement(const std::string& path)
      : path_(path), target_(followLinks(path)), draft_(draftBeside(target_)), guard_(draft_) {
    struct stat old {};
    const bool exists = ::stat(target_.c_str(), &old) == 0;
    if (path.empty() || (exists && S_ISDIR(old.st_mode))) {
      errno = path.empty() ? ENOENT : EISDIR;
      cannotWrite(path_);
    }
    if (::access(target_.c_str(), W_OK) != 0 && errno != ENOENT) cannotWrite(path_);
    file_ = Descriptor(::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file_.isOpen()) cannotWrite(path_);
    if (exists) ::fchmod(file_.number(), old.st_mode & 0777);
  }
  ~Replacement() { ::unlink(draft_.c_str()); }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;

  void commit(std::string_view contents) {
    if (!file_.writeAll(contents) || ::rename(draft_.c_str(), target_.c_str()) != 0) {
      cannotWrite(path_);
    }
  }

 private:
  static std::string followLinks(const std::string& path) {
    std::error_code failure;
    const fs::path real = fs::canonical(path, failure);
    return failure ? path : real.string();
  }

  static std::string draftBeside(const std::string& path) {
    static std::atomic<unsigned> count;
    return joinPath(parentPath(path), fmt::format(".clprove-{}-{}.tmp", ::getpid(), count++));
  }

  std::string path_;
  std::string target_;
  std::string draft_;
  InterruptGuard guard_;
  Descriptor file_;
};

std::string makeTemporaryDirectory() {
  const char* configured = std::getenv("TMPDIR");
  const std::string parent = configured != nullptr && *configured != '\0' ? configured : "/tmp";
  std::string path = fs::absolute(parent) / "clprove-XXXXXX";
  if (::mkdtemp(path.data()) == nullptr) {
    throwSystemError(fmt::format("cannot make a temporary folder in '{}'", parent));
  }
  return path;
}

}  // namespace

std::string readFile(const std::string& path, std::uint64_t maxBytes) {
  const std::string action = fmt::format("cannot read '{}'", path);
  const auto tooLarge = [&] {
    return Error(fmt::format("{}: it is larger than the limit of {} bytes", action, maxBytes));
  };
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file.isOpen() || ::fstat(file.number(), &status) != 0) throwSystemError(action);
  std::string contents;
  if (S_ISREG(status.st_mode)) {
    if (static_cast<std::uint64_t>(status.st_size) > maxBytes) throw tooLarge();
    contents.reserve(status.st_size);
  }
  while (const long count = file.readSome(contents)) {
    if (count < 0) throwSystemError(action);
    if (contents.size() > maxBytes) throw tooLarge();
  }
  return contents;
}

void writeFileAtomically(const std::string& path, std::string_view contents) {
  if (!isStream(path)) return Replacement(path).commit(contents);
  const Descriptor stream(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!stream.isOpen() || !stream.writeAll(contents)) cannotWrite(path);
}

void requireWritable(const std::string& path) {
  if (!isStream(path)) {
    const Replacement abandoned(path);
  } else if (::access(path.c_str(), W_OK) != 0) {
    cannotWrite(path);
  }
}

void makeDirectories(const std::string& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  if (failure) throw Error(fmt::format("cannot make the folder '{}': {}", path, failure.message()));
}

bool pathExists(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

bool isDirectory(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool isSameFile(const std::string& first, const std::string& second) {
  std::error_code ignored;
  return fs::equivalent(first, second, ignored);
}

std::vector<std::string> findFiles(const std::string& folder,
                                   const std::function<bool(std::string_view)>& isWanted) {
  std::vector<std::string> paths;
  try {
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      const std::string name = entry->path().filename();
      if (name.starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (isWanted(name) && !isDirectory(entry->path())) {
        paths.push_back(entry->path());
      }
    }
  } catch (const fs::filesystem_error& failure) {
    throw Error(fmt::format("cannot list '{}': {}", folder, failure.code().message()));
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

bool isKernelFile(std::string_view name) {
  const std::string suffix = fs::path(name).extension();
  return ::strcasecmp(suffix.c_str(), ".cu") == 0 || ::strcasecmp(suffix.c_str(), ".cuh") == 0 ||
         ::strcasecmp(suffix.c_str(), ".cl") == 0 || ::strcasecmp(suffix.c_str(), ".ocl") == 0;
}

std::string normalPath(const std::string& path) { return fs::absolute(path).lexically_normal(); }

std::string parentPath(const std::string& path) { return fs::path(path).parent_path(); }

std::string fileName(const std::string& path) { return fs::path(path).filename(); }

std::string joinPath(const std::string& folder, const std::string& path) {
  return fs::path(folder) / path;
}

std::string programDirectory() {
  std::error_code failure;
  const fs::path program = fs::read_symlink("/proc/self/exe", failure);
  if (failure) throw Error("cannot find the running program: " + failure.message());
  return program.parent_path();
}

TemporaryDirectory::TemporaryDirectory() : path_(makeTemporaryDirectory()), guard_(path_) {}

TemporaryDirectory::~TemporaryDirectory() { removeTree(path_.c_str()); }

}  // namespace clprove
