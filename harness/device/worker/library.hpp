#pragma once

#include <functional>
#include <string>
#include <vector>

namespace clprove::device {

/// One of NVIDIA's libraries. They are loaded at run time, so that the runner builds and starts
/// without them, and are never unloaded, since they leave threads behind.
class Library {
 public:
  /// Loads the file that the environment variable names, or else the first of the others that can
  /// be. Throws NoCuda, with a message that starts with `absence`.
  Library(const char* variable, const std::vector<std::string>& files, const std::string& absence);

  /// Null if it has none.
  [[nodiscard]] void* find(const char* symbol) const;
  /// The file's real folder.
  [[nodiscard]] std::string folder() const;

  /// Says what a status other than 0 means.
  std::function<std::string(int)> nameOfStatus;

  /// A function that returns a status.
  template <class... Parameters>
  struct Entry {
    [[nodiscard]] bool exists() const { return library.find(name) != nullptr; }
    int attempt(Parameters... arguments) const {  // NOLINT(modernize-use-nodiscard)
      return reinterpret_cast<int (*)(Parameters...)>(library.require(name))(arguments...);
    }
    /// Throws Error unless it succeeds.
    void operator()(Parameters... arguments) const {
      if (const int status = attempt(arguments...); status != 0) library.fail(name, status);
    }

    const Library& library;
    const char* name;
  };

 private:
  [[nodiscard]] void* require(const char* symbol) const;
  [[noreturn]] void fail(const char* function, int status) const;

  void* handle_ = nullptr;
  std::string file_;
};

}  // namespace clprove::device
