#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clprove {

/// From the outermost to the innermost: a phase runs methods, whose questions go to tactics.
enum class Level : std::uint8_t { Phase, Method, Tactic };

std::string_view name(Level level);

/// Something that `--disable` can leave out.
struct Technique {
  Level level = Level::Phase;
  std::string_view name;
  std::string_view summary;
};

/// What one phase, method or tactic took in one check, with all that ran inside it.
struct Usage {
  Level level = Level::Phase;
  std::string name;
  std::uint64_t calls = 0;
  std::uint64_t successes = 0;  ///< Calls that decided or simplified something.
  std::uint64_t work = 0;       ///< In the units of Fuel.
  double seconds = 0;
};

/// Where the row of this level and name is, which it makes if there is none.
std::size_t rowOf(std::vector<Usage>& rows, Level level, std::string_view name);
void addUp(std::vector<Usage>& rows, const Usage& more);

}  // namespace clprove
