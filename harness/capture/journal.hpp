#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "capture/records.hpp"

namespace clprove::capture {

/// Names the folder of the journal to the layer.
inline constexpr const char* kJournalVariable = "CLPROVE_JOURNAL";

/// A folder that any number of threads and processes write to at once. Each blob appears whole, and
/// events are appended to one log, so a crash loses nothing that was recorded before it. Everything
/// here throws Error.
class Journal {
 public:
  explicit Journal(std::string folder) : folder_(std::move(folder)) {}

  void setRequest(const Request& request) const;
  [[nodiscard]] Request request() const;

  [[nodiscard]] BlobName put(std::string_view bytes) const;
  [[nodiscard]] std::string get(const BlobName& name) const;

  /// Says that a program binary was made from a build.
  void rememberBinary(std::string_view binary, const Build& build) const;
  [[nodiscard]] std::optional<Build> originOf(std::string_view binary) const;

  /// Returns the entry's name.
  std::string add(const Event& event) const;
  void replace(const std::string& entry, const Event& event) const;
  void remove(const std::string& entry) const;
  /// In the order in which they were added.
  [[nodiscard]] std::vector<Event> events() const;

  /// Leaves a mark that takes no space, for when not even a Lost event can be added.
  void markIncomplete() const noexcept;
  [[nodiscard]] bool isIncomplete() const;

 private:
  [[nodiscard]] std::string path(const std::string& name) const;
  void append(const std::string& entry, const std::string& text) const;

  std::string folder_;
};

}  // namespace clprove::capture
