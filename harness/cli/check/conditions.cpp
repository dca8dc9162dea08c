#include "cli/check/conditions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/check/arguments.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::cli {
namespace {

using Role = plan::Launch::Role;

/// `out[0] = 1` for `out[0] == 1` would compile, and always be true.
bool assigns(std::string text) {
  const auto has = [&](const char* token) { return text.find(token) != std::string::npos; };
  if (has("<<=") || has(">>=") || has("++") || has("--")) return true;
  for (const char* harmless : {"'='", "==", "!=", "<=", ">="}) {
    while (has(harmless)) text.replace(text.find(harmless), std::string_view(harmless).size(), " ");
  }
  return has("=");
}

Condition appendCondition(Role role, std::size_t number, std::string text,
                          const std::string& parameters, Program& program) {
  const char* verb = role == Role::Precondition ? "assume" : "ensure";
  std::replace_if(
      text.begin(), text.end(),
      [](char character) { return character == '\n' || character == '\r'; }, ' ');
  Condition condition{role, fmt::format("__clprove_{}_{}", verb, number), fmt::format("--{}", verb),
                      std::string(trim(text))};
  if (assigns(text)) {
    throw Error(fmt::format("{} {}: a condition must not assign; compare with ==", condition.flag,
                            quoteWord(text)));
  }
  const std::string file =
      number == 1 ? condition.flag : fmt::format("{} #{}", condition.flag, number);
  program.includes[file] = condition.text + "\n";
  // The expression has a line to itself, so that its columns are the user's.
  program.appendix += fmt::format(
      "#line 1 \"{0}\"\n__kernel void {1}({2}) {{\n#line 1\n__{3}((\n#line 1\n{4}\n#line 1\n) != "
      "0);}}\n",
      file, condition.function, parameters, verb, condition.text);
  return condition;
}

}  // namespace

std::vector<Condition> appendConditions(const Request& request, const ir::Function& kernel,
                                        Program& program) {
  std::vector<std::string> declarations;
  for (const ir::Parameter& parameter : kernel.parameters) {
    // Local memory does not exist before a launch or after it.
    if (!isLocal(parameter)) declarations.push_back(parameter.declaration);
  }
  const std::string parameters = declarations.empty() ? "void" : join(declarations, ", ");

  std::vector<Condition> conditions;
  const auto appendAll = [&](Role role, const std::vector<std::string>& texts) {
    for (std::size_t index = 0; index < texts.size(); ++index) {
      conditions.push_back(appendCondition(role, index + 1, texts[index], parameters, program));
    }
  };
  appendAll(Role::Precondition, request.assumptions);
  appendAll(Role::Postcondition, request.claims);
  return conditions;
}

plan::Geometry conditionGeometry(const Condition& condition, const ir::Function& code,
                                 const plan::Geometry& kernel) {
  plan::Geometry geometry{.local = plan::Extent{1, 1, 1}};
  for (const ir::Instruction& instruction : code.code) {
    if (instruction.opcode != ir::Opcode::Id) continue;
    geometry = kernel;
    using enum ir::Query;
    const ir::Query query = instruction.query;
    if (query >= SubGroupId || (!kernel.local && query != GlobalId && query != GlobalSize &&
                                query != GlobalOffset && query != Dimensions)) {
      throw Error(fmt::format("{} {}: {}", condition.flag, quoteWord(condition.text),
                              query >= SubGroupId ? "a condition cannot ask about sub-groups"
                                                  : "it asks about groups, so it needs --local"));
    }
  }
  return geometry;
}

}  // namespace clprove::cli
