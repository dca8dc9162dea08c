#include "cli/check/reference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "cli/check/arguments.hpp"
#include "cli/check/bindings.hpp"
#include "cli/check/element_types.hpp"
#include "explore/facts.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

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

/// Without its case, and without what tells the host's copy from the device's.
std::string stemOf(std::string name) {
  for (char& letter : name)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  for (const std::string mark :
       {"h", "d", "g", "c", "host", "dev", "device", "cpu", "gpu", "ref"}) {
    if (name.starts_with(mark + "_")) return name.substr(mark.size() + 1);
    if (name.ends_with("_" + mark)) return name.substr(0, name.size() - mark.size() - 1);
  }
  return name;
}

/// The names of the declared parameters that the other function has not.
std::vector<std::string> ownNames(const ir::Function& function, const ir::Function& other,
                                  bool withVariables = false) {
  std::vector<std::string> names;
  for (const ir::Parameter& parameter : function.parameters) {
    if ((parameter.origin == ir::Parameter::Origin::Declared ||
         (withVariables && parameter.origin == ir::Parameter::Origin::Variable)) &&
        findParameter(other.parameters, parameter.name) == nullptr)
      names.push_back(parameter.name);
  }
  return names;
}

}  // namespace

ir::Function withVariablesOf(const ir::Function& kernel, ir::Function function) {
  for (ir::Parameter& parameter : function.parameters) {
    if (parameter.origin != ir::Parameter::Origin::Variable) continue;
    const auto same = std::ranges::find(kernel.parameters, parameter.qualifiedName,
                                        &ir::Parameter::qualifiedName);
    if (same != kernel.parameters.end()) {
      parameter.name = same->name;
    } else if (findParameter(kernel.parameters, parameter.name) != nullptr) {
      parameter.name = "::" + parameter.qualifiedName;
    }
  }
  return function;
}

ir::Function withNamesOf(const Request& request, const ir::Function& kernel,
                         const ir::Function& reference, plan::Plan& plan) {
  ir::Function renamed = withVariablesOf(kernel, reference);
  if (!kernel.isCuda) return renamed;
  const auto isGiven = [&](const std::string& name) {
    return findBinding(request.values, name) != nullptr;
  };
  std::vector<std::string> pairs;
  const auto rename = [&](const std::string& from, const std::string& to) {
    for (ir::Parameter& parameter : renamed.parameters) {
      if (isPartOf(parameter.name, from)) parameter.name.replace(0, from.size(), to);
    }
    pairs.push_back(fmt::format("{} is {}", from, to));
  };
  for (const std::string& name : ownNames(reference, kernel)) {
    std::vector<std::string> alike = ownNames(kernel, renamed, true);
    std::erase_if(alike, [&](const std::string& other) { return stemOf(other) != stemOf(name); });
    if (alike.size() == 1 && !isGiven(name)) rename(name, alike[0]);
  }
  std::vector<std::string> from = ownNames(renamed, kernel);
  std::erase_if(from, isGiven);
  const std::vector<std::string> to = ownNames(kernel, renamed);
  const bool areAlike =
      from.size() == to.size() && ownNames(kernel, {}).size() == ownNames(reference, {}).size();
  for (std::size_t at = 0; areAlike && at < from.size(); ++at) rename(from[at], to[at]);
  if (!pairs.empty())
    plan.assumptions.push_back(
        {.text = fmt::format("in {}, {}", reference.name, join(pairs, ", "))});
  return renamed;
}

std::vector<ir::Parameter> mergeParameters(const Request& request, const ir::Function& kernel,
                                           const ir::Function& reference) {
  std::vector<ir::Parameter> merged = kernel.parameters;
  bool hasOutput = false;
  // Few of CUDA's authors mark their inputs as const.
  const std::vector<bool> isWritten = explore::Facts(reference).written;
  for (const ir::Parameter& parameter : reference.parameters) {
    const ir::Parameter* shared = findParameter(kernel.parameters, parameter.name);
    const bool isGiven = kernel.isCuda && parameter.kind == Kind::Value &&
                         findBinding(request.values, parameter.name) != nullptr;
    if (shared == nullptr &&
        (isGiven || isLocal(parameter) || parameter.origin == ir::Parameter::Origin::Variable)) {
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
                 parameter.space != ir::Space::Constant &&
                 (!reference.isCuda || isWritten[parameter.object]);
  }
  if (!hasOutput && reference.isCuda) {
    throw Error(
        fmt::format("--against: '{0}' writes no buffer, so there is nothing to compare; if it "
                    "returns the result, state that as in --ensure 'out[0] == {0}(...)'",
                    reference.name));
  }
  if (!hasOutput) {
    throw Error(
        fmt::format("--against: '{}' takes no non-const buffer, so there is nothing to compare",
                    reference.name));
  }
  return merged;
}

}  // namespace clprove::cli
