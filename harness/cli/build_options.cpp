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
  if (value == "c++17" || value == "c++20") return setOption(options, "-std=" + value);
  const std::string number =
      value.substr(value.starts_with("CL") || value.starts_with("cl") ? 2 : 0);
  for (const char* known : {"1.0", "1.1", "1.2", "2.0", "3.0"}) {
    if (number == known) return setOption(options, "-cl-std=CL" + number);
  }
  throw Error("expected CL1.2, CL2.0 or CL3.0; for CUDA, c++17 or c++20");
}

}  // namespace

std::string readSource(const std::string& path) {
  return readFile(path, frontend::kMaxSourceBytes);
}

Program programOf(const std::string& path, const std::string& text,
                  const std::vector<std::string>& options) {
  std::string name = path;
  for (char& letter : name)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return {.language = languageOf(name), .path = path, .text = text, .options = options};
}

OptionGroup buildOptions(std::vector<std::string>& options) {
  return {"Compiler",
          {{"-D", "NAME[=VALUE]", "define a macro",
            [&](Value value) { setMacro(options, "-D", value); }},
           {"-U", "NAME", "undefine one", [&](Value value) { setMacro(options, "-U", value); }},
           {"-I", "DIR", "look for included files here too",
            [&](Value value) { options.push_back("-I" + value); }},
           {"--std", "CL1.2|CL2.0|CL3.0|c++17|c++20",
            "the version of the language (default CL1.2, and c++17 for CUDA)",
            [&](Value value) { setStandard(options, value); }},
           {"--arch", "sm_NN", "the GPU that CUDA is compiled for (default sm_80)",
            [&](Value value) { setOption(options, "-arch=" + value); }},
           {"--use_fast_math", "", "as for nvcc; the proof is about the operations as written",
            [&](Value) { setOption(options, "--use_fast_math"); }},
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
