#include "support/usage.hpp"

#include <array>

namespace clprove {

std::string_view name(Level level) {
  return std::array{"phase", "method", "tactic"}.at(static_cast<std::size_t>(level));
}

std::size_t rowOf(std::vector<Usage>& rows, Level level, std::string_view name) {
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (rows[at].level == level && rows[at].name == name) return at;
  }
  rows.push_back({level, std::string(name)});
  return rows.size() - 1;
}

void addUp(std::vector<Usage>& rows, const Usage& more) {
  Usage& row = rows[rowOf(rows, more.level, more.name)];
  row.calls += more.calls;
  row.successes += more.successes;
  row.work += more.work;
  row.seconds += more.seconds;
}

}  // namespace clprove
