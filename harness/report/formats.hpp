#pragma once

#include <map>
#include <span>
#include <string>

#include "plan/result.hpp"

namespace clprove::report {

/// What every format is made of.
struct Report {
  std::span<const plan::Result> results;
  std::map<const plan::Finding*, std::string> counterexamples;  ///< The paths of those saved.
};

std::string toJson(const Report& report);
std::string toHtml(const Report& report);
std::string toSarif(const Report& report);
std::string toJunit(const Report& report);

}  // namespace clprove::report
