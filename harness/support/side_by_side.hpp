#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clprove {

using Message = std::vector<std::string>;

/// Runs `work(0)` to `work(count - 1)` at the same time, each in a forked copy of this process, and
/// gives what they return, in order. None if any returns none, throws or dies.
std::optional<std::vector<Message>> runSideBySide(
    unsigned count, const std::function<std::optional<Message>(unsigned)>& work);

}  // namespace clprove
