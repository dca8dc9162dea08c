#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace clprove::explore::blind {

/// Appends a number in as few bytes as it takes, since a walk keeps millions of small ones.
inline void pack(std::string& bytes, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}

inline std::uint64_t unpack(const char*& bytes) {
  std::uint64_t number = 0;
  for (unsigned shift = 0;; shift += 7) {
    const auto byte = static_cast<std::uint8_t>(*bytes++);
    number |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return number;
  }
}

/// A set of packed states, each with its mark in a depth-first search.
class States {
 public:
  using Id = std::uint32_t;
  enum class Mark : char { New, OnPath, Finished };

  States() = default;
  States(const States&) = delete;
  States& operator=(const States&) = delete;

  /// Finds the state, or adds it as New.
  Id enter(std::string_view state) {
    return *ids_.lazy_emplace(state, [&](const auto& construct) {
      const auto id = static_cast<Id>(arena_.size());
      arena_ += static_cast<char>(Mark::New);
      pack(arena_, state.size());
      arena_ += state;
      construct(id);
    });
  }

  /// Valid until the next `enter`.
  [[nodiscard]] std::string_view operator[](Id id) const {
    const char* start = arena_.data() + id + 1;
    const std::uint64_t size = unpack(start);
    return {start, size};
  }
  [[nodiscard]] Mark mark(Id id) const { return static_cast<Mark>(arena_[id]); }
  void setMark(Id id, Mark mark) { arena_[id] = static_cast<char>(mark); }

  [[nodiscard]] std::size_t count() const { return ids_.size(); }
  [[nodiscard]] std::size_t bytes() const { return arena_.size(); }
  void clear() {
    ids_.clear();
    arena_.clear();
  }

 private:
  /// Hashes and compares an id as the state that it names.
  struct ByContents {
    using is_transparent = void;
    [[nodiscard]] std::string_view view(Id id) const { return (*states)[id]; }
    static std::string_view view(std::string_view state) { return state; }
    std::size_t operator()(const auto& key) const {
      return absl::Hash<std::string_view>()(view(key));
    }
    bool operator()(const auto& a, const auto& b) const { return view(a) == view(b); }
    const States* states;
  };

  std::string arena_;  ///< For each state its mark, its size and its bytes.
  absl::flat_hash_set<Id, ByContents, ByContents> ids_{0, ByContents{this}, ByContents{this}};
};

}  // namespace clprove::explore::blind
