#pragma once

#include <string>

#include "plan/result.hpp"

namespace clprove::test {

/// Text that would end a script, a comment, a CDATA section, a string or a terminal's good order.
extern const std::string kHostile;

plan::Result provedResult(const std::string& name);
/// A race with two schedules and their timelines.
plan::Result raceResult();
/// Has every part of a result, with kHostile in each text.
plan::Result hostileResult();

/// A path in the checkout.
std::string sourcePath(const std::string& relative);

}  // namespace clprove::test
