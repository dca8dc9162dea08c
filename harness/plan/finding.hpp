#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plan/explanation.hpp"
#include "plan/witness.hpp"
#include "support/source_location.hpp"

namespace clprove::plan {

enum class Kind : std::uint8_t {
  DataRace,
  BenignRace,
  BarrierDivergence,
  Deadlock,
  OutOfBounds,
  Misaligned,
  UninitializedRead,
  DivisionByZero,
  SignedOverflow,
  UndefinedBehavior,
  Assertion,
  WrongResult,
  NonFinite,
  DeviceMismatch,
  BuildError,
  Unsupported,
  Limit,
};

/// A waived finding is a Note.
enum class Severity : std::uint8_t { Error, Warning, Note };

/// The names of the JSON report: "data-race", "error".
std::string_view name(Kind kind);
std::string_view name(Severity severity);
std::optional<Kind> parseKind(std::string_view name);

struct Label {
  Site site;
  std::string text;  ///< "work-item 8 writes here"
};

struct Finding {
  Kind kind = Kind::Limit;
  Severity severity = Severity::Error;
  std::string message;
  std::vector<Label> labels;  ///< The first is the main one.
  std::vector<std::string> notes;
  std::string help;
  bool inReference = false;
  std::optional<Witness> witness;  ///< Set once the fault has been replayed.
  Explanation explanation;
  std::string counterexample;  ///< The text of its file, if that was asked for.
};

}  // namespace clprove::plan
