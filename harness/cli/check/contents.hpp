#pragma once

#include "cli/check/bindings.hpp"

namespace clprove::cli {

/// Gives a buffer the contents that --arg allows it. A list of values may also give its count.
void bindContents(Draft& draft, plan::Buffer& buffer);

}  // namespace clprove::cli
