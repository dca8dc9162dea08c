#include "support/descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "support/error.hpp"

namespace clprove {

void Descriptor::close() {
  if (isOpen()) ::close(std::exchange(number_, -1));
}

bool Descriptor::writeAll(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(number_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

long Descriptor::readSome(std::string& into) const {
  std::array<char, 1 << 16> chunk;
  ssize_t count = 0;
  do {
    count = ::read(number_, chunk.data(), chunk.size());
  } while (count < 0 && errno == EINTR);
  if (count > 0) into.append(chunk.data(), count);
  return count;
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throwSystemError("cannot make a pipe");
  reader = Descriptor(ends[0]);
  writer = Descriptor(ends[1]);
}

void throwSystemError(const std::string& action) {
  const char* cause = std::strerror(errno);
  throw Error(action + ": " + cause);
}

}  // namespace clprove
