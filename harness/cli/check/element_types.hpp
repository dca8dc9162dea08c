#pragma once

#include <string_view>
#include <vector>

#include "cli/check/request.hpp"
#include "driver/compiler.hpp"

namespace clprove::cli {

/// The value of a --buffer: COUNT, TYPE:COUNT, or TYPE: with the count left open.
struct TypedCount {
  std::string_view type;
  std::string_view count;
};
TypedCount splitTypedCount(std::string_view value);

/// Whether it points to `void`, or to single bytes, which may stand for anything.
bool isUntyped(const ir::Parameter& parameter);

/// The kernel, with the parameters that --buffer gives a type declared as pointers to that. It has
/// no code. A type may be any that `source` knows.
ir::Function typedSignature(const Request& request, const ir::Function& kernel,
                            const Program& source, driver::Compiler& compiler);

}  // namespace clprove::cli
