#pragma once

#include <string>
#include <vector>

#include "cli/check/request.hpp"
#include "ir/function.hpp"
#include "plan/plan.hpp"

namespace clprove::cli {

/// An --assume or an --ensure, compiled as a function of its own.
struct Condition {
  plan::Launch::Role role;
  std::string function;
  std::string flag;
  std::string text;
};

/// Appends a function for each condition to `program`. The compiler's messages and findings place
/// a condition in a file named after its flag, whose text is added to the program's includes.
std::vector<Condition> appendConditions(const Request& request, const ir::Function& kernel,
                                        Program& program);

/// One work-item, unless the condition asks for ids or sizes: then it is stated for each work-item
/// of the kernel's launch.
plan::Geometry conditionGeometry(const Condition& condition, const ir::Function& code,
                                 const plan::Geometry& kernel);

}  // namespace clprove::cli
