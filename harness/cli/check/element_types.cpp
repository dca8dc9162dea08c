#include "cli/check/element_types.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "cli/check/bindings.hpp"
#include "support/text.hpp"

namespace clprove::cli {
namespace {

bool isTypeName(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::ranges::all_of(text, [](unsigned char letter) {
           return std::isalnum(letter) != 0 || letter == '_' || letter == ' ';
         });
}

const char* qualifierOf(ir::Space space) {
  return space == ir::Space::Local      ? "__local"
         : space == ir::Space::Constant ? "__constant"
                                        : "__global";
}

/// Only the compiler knows what a name means, so it is given a function that takes such a pointer.
ir::Parameter pointerTo(std::string_view type, const ir::Parameter& declared, Program source,
                        driver::Compiler& compiler) {
  if (declared.kind != ir::Parameter::Kind::Pointer) throw Error("only a pointer takes a type");
  if (!isTypeName(type)) throw Error("expected COUNT or TYPE:COUNT, as in float:64");
  source.appendix = fmt::format("__kernel void __clprove_type({}{} {} *{}) {{}}\n",
                                declared.isConst ? "const " : "", qualifierOf(declared.space), type,
                                declared.name);
  if (source.isCuda()) {
    source.appendix = fmt::format("__global__ void __clprove_type({}{} *p) {{}}\n",
                                  declared.isConst ? "const " : "", type);
  }
  try {
    return compiler.compile(source).function("__clprove_type").parameters.at(0);
  } catch (const BuildError&) {
    throw Error(fmt::format("'{}' is no type that '{}' knows", type, source.path));
  }
}

}  // namespace

TypedCount splitTypedCount(std::string_view value) {
  const std::size_t colon = value.find(':');
  if (colon == std::string_view::npos) return {{}, value};
  return {trim(value.substr(0, colon)), trim(value.substr(colon + 1))};
}

bool isUntyped(const ir::Parameter& parameter) {
  return parameter.kind == ir::Parameter::Kind::Pointer && parameter.layout.size == 1;
}

ir::Function typedSignature(const Request& request, const ir::Function& kernel,
                            const Program& source, driver::Compiler& compiler) {
  ir::Function signature{.name = kernel.name,
                         .isCuda = kernel.isCuda,
                         .parameters = kernel.parameters,
                         .objects = kernel.objects};
  for (ir::Parameter& parameter : signature.parameters) {
    const Binding* size = findBinding(request.buffers, parameter.name);
    if (size == nullptr || size->value.find(':') == std::string::npos) continue;
    const ir::Parameter typed = blaming("--buffer", *size, [&] {
      return pointerTo(splitTypedCount(size->value).type, parameter, source, compiler);
    });
    parameter.layout = typed.layout;
    parameter.declaration = typed.declaration;
    if (kernel.isCuda)
      parameter.declaration.replace(typed.declaration.size() - 1, 1, parameter.name);
  }
  return signature;
}

}  // namespace clprove::cli
