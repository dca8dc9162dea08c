#include "cli/check/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/check/buffers.hpp"
#include "cli/check/element_types.hpp"
#include "cli/check/reference.hpp"
#include "cli/check/scalars.hpp"
#include "support/text.hpp"

namespace clprove::cli {
namespace {

using Kind = ir::Parameter::Kind;

class Binder {
 public:
  Binder(const Request& request, const ir::Function& kernel, plan::Plan& plan,
         const ir::Function* reference)
      : request_(request),
        kernel_(kernel),
        parameters_(reference != nullptr ? mergeParameters(request, kernel, *reference)
                                         : kernel.parameters),
        reference_(reference),
        draft_{request, plan, *plan.terms, macroNames(request.buildOptions, *plan.terms)} {}

  Bound bind() {
    for (const Binding& binding : request_.values) {
      blaming("--arg", binding, [&] { checkValueTarget(binding); });
    }
    for (const Binding& binding : request_.buffers) {
      blaming("--buffer", binding, [&] { checkBufferTarget(binding); });
    }
    // Counts are expressions over the values, and an alias needs the buffer that it names.
    arguments_ = bindScalars(draft_, parameters_);
    for (const ir::Parameter& parameter : parameters_) {
      if (parameter.origin == ir::Parameter::Origin::Variable) {
        const bool isOfKernel = findParameter(kernel_.parameters, parameter.name) != nullptr;
        arguments_[parameter.name] =
            bindVariable(draft_, isOfKernel ? kernel_ : *reference_, parameter);
      } else if (parameter.kind != Kind::Value && aliasOf(parameter.name) == nullptr) {
        arguments_[parameter.name] = bindMemory(draft_, parameter, elementOf(parameter), sides_);
      }
    }
    for (const Binding& binding : request_.values) {
      if (const ir::Parameter* other = aliasOf(binding.name)) {
        blaming("--arg", binding, [&] { bindAlias(binding.name, *other); });
      }
    }
    return {std::move(arguments_), std::move(draft_.names), std::move(sides_)};
  }

 private:
  [[nodiscard]] const ir::Parameter& parameterNamed(const std::string& name) const {
    if (const ir::Parameter* parameter = findParameter(parameters_, name)) return *parameter;
    throw Error(fmt::format("the kernel has no parameter '{}'; {}", name,
                            suggestParameters(parameters_, name)));
  }

  void checkValueTarget(const Binding& binding) const {
    const ir::Parameter& parameter = parameterNamed(rootOf(binding.name));
    if (isLocal(parameter)) {
      throw Error("local memory starts uninitialised; give its size with --buffer");
    }
    if (parameter.kind == Kind::Value || binding.name == parameter.name) return;
    if (binding.name[parameter.name.size()] != '.') {
      throw Error("--arg bounds all elements of a buffer alike; bound a part with --assume");
    }
    if (const ir::Parameter* other = aliasOf(parameter.name)) {
      throw Error(fmt::format("it is the buffer of '{}', so bound that one's fields", other->name));
    }
  }

  void checkBufferTarget(const Binding& binding) const {
    if (parameterNamed(binding.name).kind == Kind::Value) {
      throw Error(fmt::format("'{}' is not a pointer; give its value with --arg", binding.name));
    }
    if (parameterNamed(binding.name).origin == ir::Parameter::Origin::Variable)
      throw Error(
          fmt::format("the variable '{}' has the size that it is declared with", binding.name));
    if (const ir::Parameter* other = aliasOf(binding.name)) {
      throw Error(fmt::format("it is the buffer of '{}', so give that one's size", other->name));
    }
  }

  /// The pointer whose buffer `name` is given too, as in `--arg out=in`.
  [[nodiscard]] const ir::Parameter* aliasOf(const std::string& name) const {
    const Binding* binding = findBinding(request_.values, name);
    const ir::Parameter* self = findParameter(parameters_, name);
    if (binding == nullptr || self == nullptr || self->kind != Kind::Pointer) return nullptr;
    const ir::Parameter* other = findParameter(parameters_, binding->value);
    return other != nullptr && other->kind == Kind::Pointer ? other : nullptr;
  }

  void bindAlias(const std::string& name, const ir::Parameter& other) {
    if (isLocal(other) || aliasOf(other.name) != nullptr) {
      throw Error(fmt::format("'{}' has no global buffer of its own", other.name));
    }
    arguments_[name] = arguments_.at(other.name);
    draft_.assume(fmt::format("{} and {} are one buffer", name, other.name));
  }

  /// Where the kernel sees only bytes, the reference may know what they hold.
  [[nodiscard]] const term::Layout& elementOf(const ir::Parameter& parameter) const {
    if (reference_ == nullptr || !isUntyped(parameter)) return parameter.layout;
    for (const ir::Parameter& other : reference_->parameters) {
      const bool isSame = other.name == parameter.name || aliasOf(other.name) == &parameter;
      if (isSame && !isUntyped(other)) return other.layout;
    }
    return parameter.layout;
  }

  const Request& request_;
  const ir::Function& kernel_;
  std::vector<ir::Parameter> parameters_;
  const ir::Function* reference_;
  Draft draft_;
  std::vector<OpenSide> sides_;
  Arguments arguments_;
};

}  // namespace

Bound bindArguments(const Request& request, const ir::Function& kernel, plan::Plan& plan,
                    const ir::Function* reference) {
  return Binder(request, kernel, plan, reference).bind();
}

std::vector<plan::Argument> argumentsFor(const ir::Function& function, const Arguments& arguments) {
  std::vector<plan::Argument> ordered;
  ordered.reserve(function.parameters.size());
  for (const ir::Parameter& parameter : function.parameters) {
    if (!arguments.contains(parameter.name))
      throw Error(
          fmt::format("a condition names '{}', which the kernel does not use", parameter.name));
    ordered.push_back(arguments.at(parameter.name));
  }
  return ordered;
}

const ir::Parameter* findParameter(const std::vector<ir::Parameter>& parameters,
                                   const std::string& name) {
  const auto found = std::find_if(parameters.begin(), parameters.end(),
                                  [&](const ir::Parameter& other) { return other.name == name; });
  return found == parameters.end() ? nullptr : &*found;
}

std::string suggestParameters(const std::vector<ir::Parameter>& parameters,
                              const std::string& name) {
  std::vector<std::string> names;
  names.reserve(parameters.size());
  for (const ir::Parameter& parameter : parameters) names.push_back(parameter.name);
  return suggestNames(name, names, "parameters");
}

}  // namespace clprove::cli
