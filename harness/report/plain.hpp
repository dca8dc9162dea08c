#pragma once

#include <span>
#include <string>

#include "plan/result.hpp"

/// Results as lines of printable text, in the manner of a compiler.
namespace clprove::report {

/// `result` has the sources.
std::string formatFinding(const plan::Finding& finding, const plan::Result& result, bool colour);

/// The verdict of one result, or the common one of several of a sweep, with its assumptions.
std::string formatVerdict(std::span<const plan::Result* const> results, bool colour);

/// The findings of a result, then its verdict.
std::string formatResult(const plan::Result& result, bool colour);

/// The `stats` of the results, summed up, as a table; nothing if they have none.
std::string formatStats(std::span<const plan::Result> results);

/// One numbered line for each step.
std::string formatTimeline(const plan::Timeline& timeline);

}  // namespace clprove::report
