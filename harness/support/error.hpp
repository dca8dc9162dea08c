#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "support/source_location.hpp"

namespace clprove {

/// A mistake in what the user gave us: usage, files, devices. The verdict is `error`.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The compiler rejected a kernel; `what()` is its message. The finding is `build-error`.
class BuildError : public Error {
 public:
  BuildError(const std::string& message, SourceLocation where)
      : Error(message), location(std::move(where)) {}
  SourceLocation location;
};

/// The check cannot be finished, through no fault of the kernel. The verdict is `unknown`.
class GaveUp : public std::runtime_error {
 public:
  enum class Reason { Unsupported, Limit };
  GaveUp(Reason why, const std::string& message, std::string advice = {}, SourceLocation where = {})
      : std::runtime_error(message),
        reason(why),
        help(std::move(advice)),
        location(std::move(where)) {}
  Reason reason;
  std::string help;
  SourceLocation location;
};

}  // namespace clprove
