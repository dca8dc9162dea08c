#include "frontend/cuda/brackets.hpp"

#include <fmt/core.h>

#include <numeric>

#include "support/error.hpp"

namespace clprove::frontend::cuda {

namespace {

constexpr std::string_view kAttributes = "__attribute__ __attribute __declspec alignas _Alignas";

/// For each opening bracket its partner; any other token is its own.
std::vector<std::size_t> pairBrackets(const Expansion& expansion) {
  const std::vector<Token>& tokens = expansion.tokens;
  std::vector<std::size_t> partners(tokens.size());
  std::iota(partners.begin(), partners.end(), 0);
  const auto refuse = [&](std::size_t at) {
    const SourceLocation where = expansion.locationOf(tokens[at]);
    throw BuildError(fmt::format("{}:{}:{}: error: this '{}' has no partner", where.file,
                                 where.line, where.column, tokens[at].text),
                     where);
  };
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token == "{" || token == "(" || token == "[") open.push_back(at);
    // A mistake within a function's braces must not spread.
    while (token == "}" && !open.empty() && tokens[open.back()] != "{") open.pop_back();
    if (token == "}" && open.empty()) refuse(at);
    const char* opener = token == "}" ? "{" : token == ")" ? "(" : token == "]" ? "[" : "";
    if (open.empty() || tokens[open.back()] != opener) continue;
    partners[open.back()] = at;
    open.pop_back();
  }
  for (const std::size_t at : open) {
    if (tokens[at] == "{") refuse(at);
  }
  return partners;
}

}  // namespace

Brackets::Brackets(const Expansion& expansion)
    : tokens_(expansion.tokens), partners_(pairBrackets(expansion)) {}

std::size_t Brackets::afterAttributes(std::size_t index) const {
  while (isListed(at(index).text, kAttributes) || (at(index) == "[" && at(index + 1) == "["))
    index = after(at(index) == "[" ? index : index + 1);
  return index;
}

std::optional<std::size_t> Brackets::afterAngles(std::size_t index) const {
  for (std::ptrdiff_t depth = 0; index < tokens_.size(); index = after(index)) {
    const Token token = at(index);
    if (token == ";" || token == "}" || (token == "{" && at(index - 1) == ")")) break;
    if (token == "<" && at(index - 1).isWord()) ++depth;
    if (isListed(token.text, "> >> >>>")) depth -= std::ssize(token.text);
    if (depth <= 0) return index + 1;
  }
  return std::nullopt;
}

}  // namespace clprove::frontend::cuda
