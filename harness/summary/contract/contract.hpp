#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "ir/function.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"
#include "support/budget.hpp"

/// Guesses at the precondition of a kernel. No proof rests on them: a guess becomes a stated
/// assumption of an ordinary check.
namespace clprove::summary {

inline constexpr std::uint32_t kUsualSubGroup = 32;

/// A plan with one kernel.
struct Subject {
  const plan::Plan& plan;
  std::vector<const ir::Function*> code;
  const plan::Settings& settings;
  const Budget& budget;

  [[nodiscard]] std::uint32_t kernel() const {
    std::uint32_t launch = 0;
    while (plan.launches[launch].role != plan::Launch::Role::Kernel) ++launch;
    return launch;
  }
};

/// An integer input with no range, on which an address, a divisor or the work of a loop rests.
struct Role {
  std::string name;
  term::Scalar scalar;
  bool isTable = false;
  bool isPositive = false;  ///< A size, a stride or a divisor, which no host makes zero.
};

/// In the order of the parameters. A scalar that is only tested against constants is a switch, each
/// of whose values counts, and has none. Throws GaveUp for code that a summary cannot follow.
std::vector<Role> rolesIn(const Subject& subject);

struct Clause {
  enum class Kind : std::uint8_t { AtLeast, AtMost, MultipleOf };
  std::string name;
  Kind kind = Kind::AtLeast;
  std::string value;           ///< As the command line takes it.
  std::set<std::string> uses;  ///< The scalars in it. They depend on each other in no circle.
  friend bool operator==(const Clause&, const Clause&) = default;
};

struct Sketch {
  std::vector<Clause> clauses;
  /// By scalar: a value up to which all the kernel's work is done at least once.
  std::map<std::string, std::uint64_t> reach;
};

/// Clauses on the inputs named `open` that make rows disjoint and indices fit, if nothing wraps
/// around. None takes work away from the kernel. With `coversSizes`, the launch is also taken to
/// cover each size that it is guarded by.
Sketch sketchContract(const Subject& subject, const std::set<std::string>& open, bool coversSizes);

/// What summaries say of the kernel's safety, with nothing replayed.
struct Probe {
  bool isSafe = false;
  bool suspectsRace = false;  ///< Or divergence, with all accesses in bounds.
  std::size_t warnings = 0;
  std::map<std::string, std::string> sizes;  ///< Of the buffers that were given none.
};

Probe probe(const Subject& subject);

bool usesSubGroups(const ir::Function& kernel);

}  // namespace clprove::summary
