#include "cli/check/reference.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/check/arguments.hpp"
#include "cli/check/element_types.hpp"
#include "support/error.hpp"

namespace clprove::cli {
namespace {

using Kind = ir::Parameter::Kind;

/// Signedness may differ. A pointer to scalars may stand for one to vectors of them, and one to
/// bytes for any.
bool canShareArgument(const ir::Parameter& first, const ir::Parameter& second) {
  if (first.kind != second.kind || isLocal(first) != isLocal(second)) return false;
  if (first.origin == ir::Parameter::Origin::DynamicShared) return true;
  if (isUntyped(first) || isUntyped(second)) return true;
  if (first.kind != Kind::Value) return first.layout.cell().type == second.layout.cell().type;
  return std::equal(first.layout.fields.begin(), first.layout.fields.end(),
                    second.layout.fields.begin(), second.layout.fields.end(),
                    [](const term::Field& one, const term::Field& other) {
                      return one.scalar.type == other.scalar.type;
                    });
}

}  // namespace

std::vector<ir::Parameter> mergeParameters(const ir::Function& kernel,
                                           const ir::Function& reference) {
  std::vector<ir::Parameter> merged = kernel.parameters;
  bool hasOutput = false;
  for (const ir::Parameter& parameter : reference.parameters) {
    const ir::Parameter* shared = findParameter(kernel.parameters, parameter.name);
    if (shared == nullptr &&
        (isLocal(parameter) || parameter.origin == ir::Parameter::Origin::Variable)) {
      merged.push_back(parameter);
    } else if (shared == nullptr) {
      throw Error(fmt::format("--against: '{}' takes '{}', but kernel '{}' does not; {}",
                              reference.name, parameter.name, kernel.name,
                              suggestParameters(kernel.parameters, parameter.name)));
    } else if (!canShareArgument(*shared, parameter)) {
      throw Error(fmt::format("--against: '{}' takes '{}', but kernel '{}' takes '{}'",
                              reference.name, parameter.declaration, kernel.name,
                              shared->declaration));
    }
    hasOutput |= parameter.kind != Kind::Value && !isLocal(parameter) && !parameter.isConst &&
                 parameter.space != ir::Space::Constant;
  }
  if (!hasOutput) {
    throw Error(
        fmt::format("--against: '{}' takes no non-const buffer, so there is nothing to compare",
                    reference.name));
  }
  return merged;
}

}  // namespace clprove::cli
