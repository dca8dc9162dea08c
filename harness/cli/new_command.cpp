#include <fmt/core.h>

#include <memory>

#include "cli/build_options.hpp"
#include "cli/commands.hpp"
#include "cli/starter_model.hpp"
#include "driver/compiler.hpp"
#include "support/error.hpp"

namespace clprove::cli {
namespace {

struct Choice {
  std::string kernel;
  std::vector<std::string> buildOptions;
};

int printStarter(const Choice& choice, const std::vector<std::string>& operands) {
  if (operands.size() != 1) throw Error("'new' takes one .cl or .cu file");
  const Program program = programOf(operands[0], readSource(operands[0]), choice.buildOptions);
  driver::Compiler compiler;
  std::vector<std::string> names = compiler.compile(program).kernels();
  if (!choice.kernel.empty() || names.empty()) names = {choice.kernel};
  std::vector<const ir::Function*> kernels;
  kernels.reserve(names.size());
  for (const std::string& name : names) kernels.push_back(&compiler.kernel(program, name));
  fmt::print("{}", starterModels(program, kernels, compiler));
  return 0;
}

}  // namespace

Subcommand newCommand() {
  const auto choice = std::make_shared<Choice>();
  const Option kernel{"--kernel", "NAME", "without it, a model for each kernel in the file",
                      [choice](const std::string& name) { choice->kernel = name; }};
  return {.name = "new",
          .usage = "FILE.cl|FILE.cu [flags]",
          .summary = "Print a starter model in C++ for a kernel.",
          .options = {{"Model", {kernel}}, buildOptions(choice->buildOptions)},
          .run = [choice](const auto& operands) { return printStarter(*choice, operands); }};
}

}  // namespace clprove::cli
