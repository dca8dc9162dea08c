#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace clprove::plan {

/// One value of a JSON document that is being written or read. A type's saved form is a single
/// function, `describe(const Archive&, T&)`, that serves both directions, so they cannot disagree.
/// Writing never changes the described value. Reading trusts nothing: it throws an Error that
/// gives the path of the bad value. An archive must not outlive the one that it came from.
class Archive {
 public:
  static Archive writer(nlohmann::json& value);
  static Archive reader(const nlohmann::json& value);

  [[nodiscard]] bool reading() const { return reading_; }
  [[noreturn]] void fail(const std::string& problem) const;
  /// Fails, when reading, unless the condition holds.
  void require(bool condition, const char* problem) const;

  [[nodiscard]] Archive member(const char* key) const;
  /// Whether a member that is left out when it says nothing is there.
  [[nodiscard]] bool has(const char* key, bool written) const;
  /// Makes this an array of `written` elements, or gives the size of the one being read.
  [[nodiscard]] std::size_t length(std::size_t written) const;
  void tuple(std::size_t size) const;
  /// Only below the length.
  [[nodiscard]] Archive element(std::size_t index) const;
  /// Whether there is a value here rather than null.
  [[nodiscard]] bool present(bool written) const;

  template <class T>
  const Archive& field(const char* key, T& value) const {
    describe(member(key), value);
    return *this;
  }

  /// An array whose elements are described by `each(archive, element)`.
  template <class T, class Each>
  void list(std::vector<T>& values, Each each) const {
    const std::size_t size = length(values.size());
    if (reading_) values.clear();
    for (std::size_t i = 0; i < size; ++i)
      each(element(i), reading_ ? values.emplace_back() : values[i]);
  }

  void number(std::uint64_t& value, std::uint64_t most) const;
  /// An index, saved as the name at that place.
  void choice(std::size_t& index, std::span<const std::string_view> names) const;
  template <class Enum>
  void enumerator(Enum& value, std::span<const std::string_view> names) const {
    auto index = static_cast<std::size_t>(value);
    choice(index, names);
    if (reading_) value = static_cast<Enum>(index);
  }
  /// The members "format" and "version" of a file. Reading refuses other formats, and later
  /// versions.
  void header(const std::string& format, std::uint64_t version) const;
  /// False only in a file of an earlier version.
  [[nodiscard]] bool isAtLeast(std::uint64_t version) const {
    return parent_ != nullptr ? parent_->isAtLeast(version) : version_ >= version;
  }

  friend void describe(const Archive& archive, bool& value);
  friend void describe(const Archive& archive, double& value);
  friend void describe(const Archive& archive, std::string& text);

 private:
  Archive(nlohmann::json* value, bool reading) : value_(value), reading_(reading) {}

  nlohmann::json* value_;
  bool reading_;
  const Archive* parent_ = nullptr;
  const char* key_ = nullptr;  ///< In the parent; null for an element.
  std::size_t index_ = 0;
  mutable std::uint64_t version_ = std::numeric_limits<std::uint64_t>::max();
};

using Description = std::function<void(const Archive&)>;

std::string writeDocument(const Description& description);
/// Throws Error if the text is not JSON, is nested absurdly deep or does not fit the description.
void readDocument(std::string_view text, const Description& description);

template <class T>
std::string encode(const T& value) {
  return writeDocument([&](const Archive& archive) { describe(archive, const_cast<T&>(value)); });
}

template <class T>
T decode(std::string_view text) {
  T value;
  readDocument(text, [&](const Archive& archive) { describe(archive, value); });
  return value;
}

void describe(const Archive& archive, bool& value);
void describe(const Archive& archive, double& value);
/// A JSON string if it is valid UTF-8, or else {"hex": "..."}.
void describe(const Archive& archive, std::string& text);
/// A string of hexadecimal digits.
void describe(const Archive& archive, std::vector<std::uint8_t>& bytes);

template <std::unsigned_integral T>
void describe(const Archive& archive, T& value) {
  std::uint64_t wide = value;
  archive.number(wide, std::numeric_limits<T>::max());
  if (archive.reading()) value = static_cast<T>(wide);
}

template <class T>
void describe(const Archive& archive, std::vector<T>& values) {
  archive.list(values, [](const Archive& element, T& value) { describe(element, value); });
}

template <class T, std::size_t Size>
void describe(const Archive& archive, std::array<T, Size>& values) {
  archive.tuple(Size);
  for (std::size_t i = 0; i < Size; ++i) describe(archive.element(i), values[i]);
}

template <class T>
void describe(const Archive& archive, std::optional<T>& value) {
  if (archive.present(value.has_value()))
    describe(archive, archive.reading() ? value.emplace(T{}) : *value);
  else if (archive.reading())
    value.reset();
}

template <class First, class Second>
void describe(const Archive& archive, std::pair<First, Second>& pair) {
  archive.tuple(2);
  describe(archive.element(0), pair.first);
  describe(archive.element(1), pair.second);
}

/// An array of pairs, since a JSON key cannot hold arbitrary bytes.
template <class Key, class Value>
void describe(const Archive& archive, std::map<Key, Value>& map) {
  std::vector<std::pair<Key, Value>> pairs(map.begin(), map.end());
  describe(archive, pairs);
  if (archive.reading()) map = {pairs.begin(), pairs.end()};
}

}  // namespace clprove::plan
