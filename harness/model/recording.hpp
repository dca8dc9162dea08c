#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clprove/model.hpp"
#include "plan/plan.hpp"
#include "support/error.hpp"

namespace clprove::model {

/// The option that one call of a sweep took.
struct Choice {
  std::size_t index = 0;
  std::size_t options = 0;
  std::string setting;  ///< "width=16"
  friend bool operator==(const Choice&, const Choice&) = default;
};

struct BufferRecord {
  /// A launch that was given the buffer, and its contents afterwards once they have been read.
  struct Use {
    std::uint32_t launch = 0;
    std::optional<term::SymbolId> snapshot;
  };
  detail::Type type;
  detail::Access access = detail::Access::Input;
  detail::Contents contents;
  Where where;
  std::vector<Use> uses;
};

/// What one run of a model's body has said. It needs no compiled kernel, so that the points of a
/// sweep can be found without one; `plan` lacks its programs and launches until they are bound.
///
/// Operators on values have no other way to their terms, so a recording is its thread's current
/// one for as long as it lives.
class Recording {
 public:
  /// Sweeps take these options, and after them their first.
  explicit Recording(std::vector<std::size_t> wantedOptions);
  ~Recording();
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  /// Throws outside a model's body.
  static Recording& current();
  /// Also throws if `run` is an earlier one, whose terms would mean something else here.
  static Recording& owning(std::uint32_t run);

  [[nodiscard]] term::Store& terms() const { return *plan.terms; }
  [[nodiscard]] detail::Expression wrap(term::Term term, detail::Type type) const {
    return {run, term, type};
  }

  const std::uint32_t run;
  const std::vector<std::size_t> wanted;
  std::vector<Choice> choices;
  plan::Plan plan;
  std::vector<BufferRecord> buffers;  ///< One for each of the plan's.
  std::vector<detail::Launch> launches;
  /// By program and name: the buffer of each CUDA variable, unless the model gives it one.
  std::map<std::pair<std::uint32_t, std::string>, std::optional<plan::BufferArgument>> variables;
  std::optional<std::uint32_t> loop;  ///< The innermost whose body is running.
  std::vector<Where> loopPlaces;      ///< One for each loop of the plan.
  bool audit = false;
  bool allSchedules = false;

 private:
  Recording* outer_;
};

term::Scalar scalarOf(detail::Type type);
/// As OpenCL C spells it.
std::string typeName(term::Scalar scalar);
SourceLocation locationOf(Where where);

/// An Error whose message starts with a line of a model.
class Misuse : public Error {
 public:
  using Error::Error;
};

[[noreturn]] void misuse(Where where, const std::string& message);

}  // namespace clprove::model
