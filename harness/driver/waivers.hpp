#pragma once

#include <string>
#include <vector>

#include "frontend/module.hpp"
#include "plan/settings.hpp"

namespace clprove::driver {

/// Throws an Error that lists the kinds, unless `name` is a kind of fault in a kernel. The kinds
/// that say why nothing was proved cannot be waived.
plan::Kind parseWaivableKind(const std::string& name);

/// Adds a waiver for each `// clprove: allow KIND` comment that has none yet.
void addCommentWaivers(const frontend::Module& module, std::vector<plan::Waiver>& waivers);

}  // namespace clprove::driver
