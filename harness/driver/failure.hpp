#pragma once

#include <string>

#include "plan/result.hpp"
#include "support/error.hpp"

namespace clprove::driver {

plan::Result errorResult(const std::string& name, const std::string& message);
plan::Result unknownResult(const std::string& name, const GaveUp& cause);

/// For a fault of ours rather than of the kernel or the user.
plan::Result internalErrorResult(const std::string& name, const std::string& what);

/// The result that stands for the exception being handled. Call it inside a `catch`.
plan::Result resultOfException(const std::string& name);

}  // namespace clprove::driver
