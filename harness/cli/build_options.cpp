#include "cli/build_options.hpp"

#include <cctype>

#include "frontend/limits.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace clprove::cli {
namespace {

using Value = const std::string&;

/// Replaces the option of the same name, which is what precedes its "=".
void setOption(std::vector<std::string>& options, const std::string& option) {
  const auto nameOf = [](const std::string& word) { return word.substr(0, word.find('=')); };
  std::erase_if(options, [&](Value other) { return nameOf(other) == nameOf(option); });
  options.push_back(option);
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
            [&](Value value) {
              if (std::isalpha(static_cast<unsigned char>(value[0])) == 0 && value[0] != '_') {
                throw Error("expected NAME or NAME=VALUE");
              }
              setOption(options, "-D" + value);
            }},
           {"-I", "DIR", "look for included files here too",
            [&](Value value) { options.push_back("-I" + value); }},
           {"--std", "CL1.2|CL2.0|CL3.0", "the version of OpenCL C (default CL1.2)",
            [&](Value value) { setStandard(options, value); }},
           {"-cl-*", "", "build options, as for clBuildProgram", [&](Value value) {
              if (!value.starts_with("-cl-std=")) return setOption(options, value);
              setStandard(options, value.substr(value.find('=') + 1));
            }}}};
}

}  // namespace clprove::cli
