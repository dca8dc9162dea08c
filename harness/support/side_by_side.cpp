#include "support/side_by_side.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <list>

#include "support/descriptor.hpp"
#include "support/process.hpp"

namespace clprove {

namespace {

/// A count, and then each part after its size.
std::string encode(const Message& message) {
  std::string bytes;
  const auto add = [&](std::uint64_t number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
  };
  add(message.size());
  for (const std::string& part : message) {
    add(part.size());
    bytes += part;
  }
  return bytes;
}

/// None if it was cut short.
std::optional<Message> decode(std::string_view bytes) {
  const auto take = [&](std::uint64_t& number) {
    if (bytes.size() < sizeof number) return false;
    std::memcpy(&number, bytes.data(), sizeof number);
    bytes.remove_prefix(sizeof number);
    return true;
  };
  Message message;
  std::uint64_t count = 0;
  if (!take(count)) return std::nullopt;
  for (std::uint64_t size = 0; message.size() < count; bytes.remove_prefix(size)) {
    if (!take(size) || size > bytes.size()) return std::nullopt;
    message.emplace_back(bytes.substr(0, size));
  }
  return message;
}

class Child {
 public:
  explicit Child(const std::function<std::optional<Message>()>& work) : process_(forkBoundChild()) {
    if (process_ == 0) {
      bool delivered = false;
      try {
        const std::optional<Message> message = work();
        delivered = message && pipe_.writer.writeAll(encode(*message));
      } catch (...) {
        delivered = false;
      }
      pipe_.writer.close();
      ::_exit(delivered ? 0 : 1);
    }
    pipe_.writer.close();
  }
  ~Child() {
    ::kill(process_, SIGKILL);
    while (::waitpid(process_, nullptr, 0) < 0 && errno == EINTR) continue;
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  [[nodiscard]] std::optional<Message> receive() const {
    std::string bytes;
    while (pipe_.reader.readSome(bytes) > 0) continue;
    return decode(bytes);
  }

 private:
  Pipe pipe_;
  int process_;
};

}  // namespace

std::optional<std::vector<Message>> runSideBySide(
    unsigned count, const std::function<std::optional<Message>(unsigned)>& work) {
  std::list<Child> children;
  for (unsigned number = 0; number < count; ++number)
    children.emplace_back([&] { return work(number); });
  std::vector<Message> messages;
  for (const Child& child : children) {
    std::optional<Message> message = child.receive();
    if (!message) return std::nullopt;
    messages.push_back(std::move(*message));
  }
  return messages;
}

}  // namespace clprove
