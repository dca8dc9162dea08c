#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace clprove {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool isOpen() const { return number_ >= 0; }
  void close();

  /// On failure `errno` says why.
  [[nodiscard]] bool writeAll(std::string_view bytes) const;
  /// Appends what one read returns. The result is that of read(2): 0 at the end, -1 on failure.
  long readSome(std::string& into) const;

 private:
  int number_;
};

/// Both ends are closed on exec.
struct Pipe {
  Pipe();
  Descriptor reader;
  Descriptor writer;
};

/// Throws an Error that reads "`action`: what `errno` says".
[[noreturn]] void throwSystemError(const std::string& action);

}  // namespace clprove
