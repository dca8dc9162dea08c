#include "cli/build_options.hpp"

#include <cctype>

#include "frontend/limits.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace clprove::cli {
namespace {

using Value = const std::string&;

std::string nameOfOption(Value word) { return word.substr(0, word.find('=')); }

/// Replaces the option of the same name.
void setOption(std::vector<std::string>& options, const std::string& option) {
  std::erase_if(options, [&](Value other) { return nameOfOption(other) == nameOfOption(option); });
  options.push_back(option);
}

/// The last -D or -U of a macro counts.
void setMacro(std::vector<std::string>& options, const std::string& flag, Value value) {
  const bool defines = flag == "-D";
  if ((std::isalpha(static_cast<unsigned char>(value[0])) == 0 && value[0] != '_') ||
      (!defines && value.find('=') != std::string::npos)) {
    throw Error(defines ? "expected NAME or NAME=VALUE" : "expected NAME");
  }
  std::erase_if(options, [&](Value other) {
    return nameOfOption(other) == (defines ? "-U" : "-D") + nameOfOption(value);
  });
  setOption(options, flag + value);
}

void setStandard(std::vector<std::string>& options, Value value) {
  const std::string number =
      value.substr(value.starts_with("CL") || value.starts_with("cl") ? 2 : 0);
  for (const char* known : {"1.0", "1.1", "1.2", "2.0", "3.0"}) {
    if (number == known) return setOption(options, "-cl-std=CL" + number);
  }
  throw Error("expected CL1.2, CL2.0 or CL3.0");
}

}  // namespace

std::string readSource(const std::string& path) {
  return readFile(path, frontend::kMaxSourceBytes);
}

OptionGroup buildOptions(std::vector<std::string>& options) {
  return {"Compiler",
          {{"-D", "NAME[=VALUE]", "define a macro",
            [&](Value value) { setMacro(options, "-D", value); }},
           {"-U", "NAME", "undefine one", [&](Value value) { setMacro(options, "-U", value); }},
           {"-I", "DIR", "look for included files here too",
            [&](Value value) { options.push_back("-I" + value); }},
           {"--std", "CL1.2|CL2.0|CL3.0", "the version of OpenCL C (default CL1.2)",
            [&](Value value) { setStandard(options, value); }},
           {"-cl-*", "", "build options, as for clBuildProgram",
            [&](Value value) {
              if (!value.starts_with("-cl-std=")) return setOption(options, value);
              setStandard(options, value.substr(value.find('=') + 1));
            }},
           {"-O*,-W*,-w,-g,-fwrapv,-fbin-*,-fno-bin-*,-create-library,-enable-link-options", "",
            "likewise; only -fwrapv changes a proof",
            [&](Value value) { setOption(options, value); }}}};
}

}  // namespace clprove::cli
