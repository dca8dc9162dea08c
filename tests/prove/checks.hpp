#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "driver/compiler.hpp"
#include "prove/prove.hpp"

namespace clprove::testing {

/// A plan made as `clprove check` makes it, to be proved in this process.
struct Check {
  /// `flags` are those of a `// check:` line.
  Check(driver::Compiler& compiler, const std::string& source, const std::string& flags,
        const std::string& path = "test.cl");

  [[nodiscard]] prove::Task task() const {
    return {plan, code, settings, budget, cores, largeFrom};
  }
  [[nodiscard]] plan::Result prove() const { return prove::prove(task()); }

  plan::Plan plan;
  std::vector<const ir::Function*> code;
  plan::Settings settings;
  Budget budget;
  unsigned cores = 1;
  std::optional<std::uint64_t> largeFrom;
};

/// Turns all other methods off.
void keepOnly(Check& check, const std::vector<std::string_view>& kept);

/// The verdict, and the kinds of the errors: "refuted data-race".
std::string summaryOf(const plan::Result& result);

/// A search keeps atomics in the order of the meetings between them, and says so where that
/// matters.
bool restsOnWeakMeeting(const plan::Result& result);

/// The value of an environment variable that scales a seeded test.
std::uint64_t numberFromEnvironment(const char* name, std::uint64_t otherwise);

}  // namespace clprove::testing
