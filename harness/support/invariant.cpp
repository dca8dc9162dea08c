#include "support/invariant.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <string_view>

namespace clprove {

void brokenInvariant(const char* condition, const char* file, int line) {
  const std::string_view path = file;
  throw std::logic_error(fmt::format("the invariant `{}` at {}:{} does not hold", condition,
                                     path.substr(path.rfind('/') + 1), line));
}

}  // namespace clprove
