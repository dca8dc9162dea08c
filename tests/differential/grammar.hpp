#pragma once

#include <cstdint>
#include <string>

namespace clprove::test {

/// Random statements for the body of a generated kernel.
struct Body {
  std::string text;
  bool mayBeFaulty = false;
};

/// The text uses the names that generator.cpp declares, with `$` for their suffix.
Body randomBody(std::uint64_t seed);

}  // namespace clprove::test
