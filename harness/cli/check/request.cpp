#include "cli/check/request.hpp"

#include <fmt/core.h>

#include "cli/check/sides.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clprove::cli {
namespace {

using Value = const std::string&;

Option bindingOption(const char* flag, const char* form, const char* help,
                     std::vector<Binding>& bindings) {
  return {flag, form, help, [form, &bindings](Value text) {
            const std::size_t equals = std::min(text.find('='), text.size());
            const Binding binding{
                std::string(trim(text.substr(0, equals))),
                std::string(trim(text.substr(std::min(equals + 1, text.size()))))};
            if (binding.name.empty() || binding.value.empty()) {
              throw Error(fmt::format("expected {}", form));
            }
            std::erase_if(bindings, [&](const Binding& old) { return old.name == binding.name; });
            bindings.push_back(binding);
          }};
}

Option sizesOption(const char* flag, const char* help, std::optional<Sizes>& sizes,
                   std::uint64_t fill = 1) {
  return {flag, "X[,Y[,Z]]", help, [&sizes, fill](Value text) { sizes = parseSizes(text, fill); }};
}

/// What names no scalar can be refused before the kernel is known.
std::string checkedSides(Value text) {
  if (!mayBeExpression(text)) parseSizes(text);
  return text;
}

void setReference(Request& request, Value text) {
  // The colons of a qualified name come in pairs.
  std::size_t colon = text.rfind(':');
  while (colon != std::string::npos && colon > 1 && text[colon - 1] == ':')
    colon = text.rfind(':', colon - 2);
  if (text.starts_with("::") && colon <= 1) colon = std::string::npos;
  request.referenceFile = colon == std::string::npos ? "" : text.substr(0, colon);
  request.reference = text.substr(colon + 1);
  if (request.reference.empty() || isKernelFile(request.reference)) {
    throw Error("expected FUNCTION or FILE:FUNCTION");
  }
}

}  // namespace

OptionGroup requestOptions(Request& request) {
  return {
      "Check",
      {{"--kernel", "NAME",
        "needed only if the file has several; in CUDA also 'ns::name<64,float>'",
        [&](Value name) { request.kernel = name; }},
       {"--global", "X[,Y[,Z]]",
        "the global size, such as 1024 or 'roundup(w,16),h'. Without it, each '// check: FLAGS' "
        "line in the file is a check",
        [&](Value text) {
          request.global = checkedSides(text);
          request.grid.clear();
        }},
       sizesOption("--local",
                   "the size of a group. Without it, every size that a runtime may choose",
                   request.local),
       {"--grid", "X[,Y[,Z]]",
        "in place of --global, the number of blocks, such as 'ceildiv(n,256)'",
        [&](Value text) {
          request.grid = checkedSides(text);
          request.global.clear();
        }},
       sizesOption("--block", "the threads of a block; the same as --local", request.local),
       {"--shared", "BYTES",
        "a block's dynamic shared memory. Without it, the result gives the size needed",
        [&](Value text) { request.shared = text; }},
       sizesOption("--offset", "the global offset", request.offset, 0),
       bindingOption("--buffer", "NAME=COUNT",
                     "the elements behind a pointer, such as 64, rows*cols or, with their type, "
                     "float:64; WxH for an image. "
                     "Without it, the result gives the size needed",
                     request.buffers),
       bindingOption("--arg", "NAME=VALUE|LO..HI",
                     "a scalar, a field (p.x=1), a vector (v=1,2,3,4) or each element of a buffer "
                     "(col=0..cols-1, sets.count=1..16). "
                     "What is not given may hold any value",
                     request.values),
       {"--assume", "EXPR", "a condition, in the kernel's language, on the arguments at launch",
        [&](Value text) { request.assumptions.push_back(text); }},
       {"--infer", "",
        "find the ranges and sizes under which the kernel is safe, and prove it under them",
        [&](Value) { request.infers = true; }},
       {"--ensure", "EXPR", "a condition that must hold afterwards",
        [&](Value text) { request.claims.push_back(text); }},
       {"--against", "[FILE:]FUNCTION",
        "a sequential function, or another kernel, whose non-const buffers must end equal",
        [&](Value text) { setReference(request, text); }},
       {"--against-global", "X[,Y[,Z]]", "the global size of a reference kernel, if it differs",
        [&](Value text) {
          request.referenceGlobal = checkedSides(text);
          request.referenceGrid.clear();
        }},
       sizesOption("--against-local", "its local size, if it differs", request.referenceLocal),
       {"--against-grid", "X[,Y[,Z]]", "its grid, in place of --against-global",
        [&](Value text) {
          request.referenceGrid = checkedSides(text);
          request.referenceGlobal.clear();
        }},
       sizesOption("--against-block", "the same as --against-local", request.referenceLocal)}};
}

}  // namespace clprove::cli
