#include "plan/json/archive.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/utf8.hpp"

namespace clprove::plan {
namespace {

constexpr std::size_t kMaxNesting = 64;

/// Refuses deep nesting before the parser spends memory on it.
void requireShallow(std::string_view text) {
  std::size_t depth = 0;
  bool inString = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      inString = !inString;
    } else if (inString) {
      if (c == '\\') ++i;
    } else if (c == '[' || c == '{') {
      if (++depth > kMaxNesting) throw Error("the JSON is nested too deeply");
    } else if ((c == ']' || c == '}') && depth > 0) {
      --depth;
    }
  }
}

}  // namespace

Archive Archive::writer(nlohmann::json& value) { return {&value, false}; }

Archive Archive::reader(const nlohmann::json& value) {
  return {const_cast<nlohmann::json*>(&value), true};
}

void Archive::fail(const std::string& problem) const {
  std::string path;
  for (const Archive* at = this; at->parent_ != nullptr; at = at->parent_)
    path.insert(0, at->key_ != nullptr ? std::string(".") + at->key_
                                       : "[" + std::to_string(at->index_) + "]");
  if (path.starts_with('.')) path.erase(0, 1);
  throw Error(path.empty() ? problem : path + ": " + problem);
}

void Archive::require(bool condition, const char* problem) const {
  if (reading_ && !condition) fail(problem);
}

Archive Archive::member(const char* key) const {
  Archive child(nullptr, reading_);
  child.parent_ = this;
  child.key_ = key;
  require(value_->is_object(), "expected an object");
  child.require(!reading_ || value_->contains(key), "missing");
  child.value_ = &(*value_)[key];
  return child;
}

bool Archive::has(const char* key, bool written) const {
  return reading_ ? value_->contains(key) : written;
}

std::size_t Archive::length(std::size_t written) const {
  if (!reading_) *value_ = nlohmann::json::array_t(written);
  require(value_->is_array(), "expected an array");
  return value_->size();
}

void Archive::tuple(std::size_t size) const {
  if (length(size) != size) fail("expected " + std::to_string(size) + " elements");
}

Archive Archive::element(std::size_t index) const {
  require(index < value_->size(), "too few elements");
  Archive child(&value_->at(index), reading_);
  child.parent_ = this;
  child.index_ = index;
  return child;
}

bool Archive::present(bool written) const { return reading_ ? !value_->is_null() : written; }

void Archive::number(std::uint64_t& value, std::uint64_t most) const {
  if (!reading_) {
    *value_ = value;
    return;
  }
  if (!value_->is_number_unsigned() || value_->get<std::uint64_t>() > most)
    fail("expected a whole number from 0 to " + std::to_string(most));
  value = value_->get<std::uint64_t>();
}

void Archive::choice(std::size_t& index, std::span<const std::string_view> names) const {
  if (!reading_) {
    *value_ = names[index];
    return;
  }
  require(value_->is_string(), "expected a name");
  index =
      std::find(names.begin(), names.end(), value_->get_ref<const std::string&>()) - names.begin();
  require(index < names.size(), "not a name that this version knows");
}

void Archive::header(const std::string& format, std::uint64_t version) const {
  if (reading_ && !(value_->contains("format") && (*value_)["format"] == format))
    fail("not a " + format + " file");
  std::string savedFormat = format;
  std::uint64_t saved = version;
  field("format", savedFormat).field("version", saved);
  version_ = saved;
  if (saved == 0 || saved > version)
    fail("the file has version " + std::to_string(saved) + " and this clprove reads version " +
         std::to_string(version) + (saved > version ? "; it needs a newer clprove" : ""));
}

void describe(const Archive& archive, bool& value) {
  if (!archive.reading_) {
    *archive.value_ = value;
    return;
  }
  archive.require(archive.value_->is_boolean(), "expected true or false");
  value = archive.value_->get<bool>();
}

void describe(const Archive& archive, double& value) {
  if (!archive.reading_) {
    // JSON has no infinity.
    *archive.value_ =
        std::isinf(value) ? std::copysign(std::numeric_limits<double>::max(), value) : value;
    return;
  }
  archive.require(archive.value_->is_number(), "expected a number");
  value = archive.value_->get<double>();
}

void describe(const Archive& archive, std::string& text) {
  if (archive.reading_ ? archive.value_->is_object() : !isUtf8(text)) {
    std::vector<std::uint8_t> bytes(text.begin(), text.end());
    archive.field("hex", bytes);
    if (archive.reading_) text.assign(bytes.begin(), bytes.end());
  } else if (archive.reading_) {
    archive.require(archive.value_->is_string(), "expected a string");
    text = archive.value_->get_ref<const std::string&>();
  } else {
    *archive.value_ = text;
  }
}

void describe(const Archive& archive, std::vector<std::uint8_t>& bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  if (!archive.reading()) {
    hex.reserve(2 * bytes.size());
    for (const std::uint8_t byte : bytes) hex += {kDigits[byte >> 4], kDigits[byte & 15]};
  }
  describe(archive, hex);
  if (!archive.reading()) return;
  archive.require(hex.size() % 2 == 0, "expected pairs of hexadecimal digits");
  bytes.resize(hex.size() / 2);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const char* pair = hex.data() + 2 * i;
    archive.require(std::from_chars(pair, pair + 2, bytes[i], 16).ptr == pair + 2,
                    "expected pairs of hexadecimal digits");
  }
}

std::string writeDocument(const Description& description) {
  nlohmann::json document;
  description(Archive::writer(document));
  return document.dump();
}

void readDocument(std::string_view text, const Description& description) {
  if (text.empty()) throw Error("the file is empty");
  requireShallow(text);
  nlohmann::json document;
  try {
    document = nlohmann::json::parse(text);
  } catch (const nlohmann::json::parse_error& error) {
    throw Error(error.byte > text.size() ? "the JSON is cut short"
                                         : "not valid JSON at byte " + std::to_string(error.byte));
  } catch (const nlohmann::json::out_of_range&) {
    throw Error("the JSON has a number that is too large");
  }
  description(Archive::reader(document));
}

}  // namespace clprove::plan
