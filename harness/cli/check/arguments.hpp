#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/check/expression.hpp"
#include "cli/check/request.hpp"
#include "ir/function.hpp"
#include "plan/plan.hpp"

namespace clprove::cli {

/// By the name of the parameter.
using Arguments = std::map<std::string, plan::Argument>;

/// A side of an image that was given no size. It is a scalar input.
struct OpenSide {
  std::string image;
  std::string name;
};

struct Bound {
  Arguments arguments;
  Names names;  ///< What an expression may name.
  std::vector<OpenSide> sides;
};

/// Applies --arg and --buffer to the parameters, adding symbols, buffers and assumptions to `plan`.
/// A `reference` gives its types to the buffers that have none. Throws an Error that names the
/// flag.
Bound bindArguments(const Request& request, const ir::Function& kernel, plan::Plan& plan,
                    const ir::Function* reference = nullptr);

/// The arguments for a launch of `function`.
std::vector<plan::Argument> argumentsFor(const ir::Function& function, const Arguments& arguments);

inline bool isLocal(const ir::Parameter& parameter) {
  return parameter.kind == ir::Parameter::Kind::Pointer && parameter.space == ir::Space::Local;
}

/// Null if there is none.
const ir::Parameter* findParameter(const std::vector<ir::Parameter>& parameters,
                                   const std::string& name);

/// The end of a message about a parameter that does not exist.
std::string suggestParameters(const std::vector<ir::Parameter>& parameters,
                              const std::string& name);

}  // namespace clprove::cli
