#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clprove::mutation {

/// A source file changed in one place.
struct Mutant {
  std::string name;  ///< "7:11 < to <="
  std::string text;
};

/// Every mutant of OpenCL C source, in source order. Comments, strings, directives and the sizes of
/// local arrays are left alone.
std::vector<Mutant> mutantsOf(std::string_view source);

}  // namespace clprove::mutation
