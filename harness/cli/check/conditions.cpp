#include "cli/check/conditions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/check/arguments.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::cli {
namespace {

using Role = plan::Launch::Role;

/// The operator, or else the character, with which the text starts.
std::string_view firstToken(std::string_view text) {
  if (text.size() >= 3 && text[0] == '\'' && text[2] == '\'') return text.substr(0, 3);
  for (const std::string_view token :
       {"<<=", ">>=", "<<", ">>", "->", "++", "--", "==", "!=", "<=", ">="}) {
    if (text.starts_with(token)) return token;
  }
  return text.substr(0, 1);
}

/// What is wrong with a condition that would compile and yet claim less than it seems to, as
/// `out[0] = 1`, `0 < n < 9` and `n > 0, m > 0` do. Null if nothing is.
const char* findTrap(std::string_view text) {
  struct Operand {
    bool orders = false;
    bool equates = false;
  };
  std::vector<Operand> open(1);  // One for each level of brackets.
  for (std::string_view token; !text.empty(); text.remove_prefix(token.size())) {
    token = firstToken(text);
    const auto isAmong = [&](std::string_view tokens) {
      const std::vector<std::string_view> all = split(tokens, ' ');
      return std::find(all.begin(), all.end(), token) != all.end();
    };
    constexpr const char* kChained = "comparisons do not chain in C; join them with &&";
    if (isAmong("= <<= >>= ++ --")) return "a condition must not assign; compare with ==";
    if (token == "," && open.size() == 1) return "a comma drops what precedes it; join with &&";
    if (isAmong("( [")) open.emplace_back();
    if (isAmong(") ]")) open.pop_back();
    if (open.empty()) return "it closes a bracket that it did not open";
    if (isAmong("& | ^ ? : ,")) open.back() = {};
    if (isAmong("< <= > >=") && std::exchange(open.back().orders, true)) return kChained;
    if (isAmong("== !=") && std::exchange(open.back(), {.equates = true}).equates) return kChained;
  }
  return nullptr;
}

std::string parametersFor(const ir::Function& kernel, const std::string& condition) {
  std::vector<std::string> declarations;
  for (const ir::Parameter& parameter : kernel.parameters) {
    // Local memory does not exist before a launch or after it, and not every type of C++ has a
    // name.
    if (!isLocal(parameter) && parameter.origin == ir::Parameter::Origin::Declared &&
        (!kernel.isCuda || condition.find(parameter.name) != std::string::npos))
      declarations.push_back(parameter.declaration);
  }
  return declarations.empty() ? "void" : join(declarations, ", ");
}

Condition appendCondition(Role role, std::size_t number, std::string text,
                          const ir::Function& kernel, Program& program) {
  const char* verb = role == Role::Precondition ? "assume" : "ensure";
  std::replace_if(
      text.begin(), text.end(),
      [](char character) { return character == '\n' || character == '\r'; }, ' ');
  Condition condition{role, fmt::format("__clprove_{}_{}", verb, number), fmt::format("--{}", verb),
                      std::string(trim(text))};
  if (const char* trap = findTrap(text)) {
    throw Error(fmt::format("{} {}: {}", condition.flag, quoteWord(text), trap));
  }
  const std::string file =
      number == 1 ? condition.flag : fmt::format("{} #{}", condition.flag, number);
  program.includes[file] = condition.text + "\n";
  std::string head =
      fmt::format("__kernel void {}({}) {{", condition.function, parametersFor(kernel, text));
  std::string call = fmt::format("__{}", verb);
  std::string tail;
  if (kernel.isCuda) {
    head.replace(0, head.find(' '), "__host__ __device__");
    call = role == Role::Precondition ? "__clprove___requires" : "__clprove___ensure";
    // It sees the names that the kernel sees.
    const std::string name = kernel.name.substr(0, kernel.name.find_first_of("<("));
    if (const std::size_t end = name.rfind("::"); end != std::string::npos) {
      head.insert(0, fmt::format("namespace {} {{ ", name.substr(0, end)));
      tail = "}";
    }
  }
  // The expression has a line to itself, so that its columns are the user's.
  program.appendix +=
      fmt::format("#line 1 \"{}\"\n{}\n#line 1\n{}((\n#line 1\n{}\n#line 1\n) != 0);}}{}\n", file,
                  head, call, condition.text, tail);
  return condition;
}

}  // namespace

std::vector<Condition> appendConditions(const Request& request, const ir::Function& kernel,
                                        Program& program) {
  std::vector<Condition> conditions;
  const auto appendAll = [&](Role role, const std::vector<std::string>& texts) {
    for (std::size_t index = 0; index < texts.size(); ++index) {
      conditions.push_back(appendCondition(role, index + 1, texts[index], kernel, program));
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
