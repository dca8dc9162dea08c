#include "mutants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace clprove::mutation {
namespace {

struct Swap {
  std::string_view from;
  std::string_view to;
};

constexpr Swap kSwaps[] = {
    {"CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE"},
    {"CLK_GLOBAL_MEM_FENCE", "CLK_LOCAL_MEM_FENCE"},
    {"<", "<="},
    {"<=", "<"},
    {">", ">="},
    {">=", ">"},
    {"==", "!="},
    {"!=", "=="},
    {"&&", "||"},
    {"||", "&&"},
    {"+", "-"},
    {"-", "+"},
    {"*", "+"},
    {"/", "%"},
    {"%", "/"},
    {"^", "|"},
    {"+=", "-="},
    {"*=", "<<="},
    {"/=", ">>="},
    {"++", "--"},
    {"min", "max"},
    {"max", "min"},
    {"atomic_add", "atomic_xchg"},
    {"atomic_inc", "atomic_dec"},
    {"get_global_id", "get_local_id"},
    {"get_local_id", "get_global_id"},
    {"get_group_id", "get_global_id"},
    {"get_global_size", "get_local_size"},
    {"get_local_size", "get_global_size"},
    {"threadIdx", "blockIdx"},
    {"blockIdx", "threadIdx"},
    {"blockDim", "gridDim"},
    {"gridDim", "blockDim"},
};

constexpr std::string_view kPairs[] = {
    "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=", "++", "--", "<<", ">>", "->"};
constexpr std::string_view kSharedDeclarations[] = {"__local", "__shared__", "extern"};
constexpr std::string_view kTypes[] = {"void", "char", "uchar", "short", "ushort", "int",
                                       "uint", "long", "ulong", "half",  "float",  "double"};

bool isWordCharacter(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

bool isAmong(const auto& words, std::string_view word) {
  return std::find(std::begin(words), std::end(words), word) != std::end(words);
}

/// The length of the comment, directive, string or blank that `rest` starts with, or 0.
std::size_t ignoredLength(std::string_view rest) {
  const auto through = [rest](std::string_view end, std::size_t from) {
    const std::size_t at = rest.find(end, from);
    return at == std::string_view::npos ? rest.size() : at + end.size();
  };
  if (rest.starts_with("//") || rest.starts_with('#')) return through("\n", 1);
  if (rest.starts_with("/*")) return through("*/", 2);
  if (rest.starts_with('"') || rest.starts_with('\'')) {
    std::size_t length = 1;
    while (length < rest.size() && rest[length] != rest[0]) length += rest[length] == '\\' ? 2 : 1;
    return std::min(length + 1, rest.size());
  }
  return std::isspace(static_cast<unsigned char>(rest[0])) != 0 ? 1 : 0;
}

/// Views into `source`.
std::vector<std::string_view> tokensOf(std::string_view source) {
  std::vector<std::string_view> tokens;
  while (!source.empty()) {
    std::size_t length = ignoredLength(source);
    if (length == 0) {
      while (length < source.size() && isWordCharacter(source[length])) ++length;
      if (length == 0) length = isAmong(kPairs, source.substr(0, 2)) ? 2 : 1;
      tokens.push_back(source.substr(0, length));
    }
    source.remove_prefix(length);
  }
  return tokens;
}

class Mutator {
 public:
  explicit Mutator(std::string_view source) : source_(source), tokens_(tokensOf(source)) {}

  std::vector<Mutant> all() && {
    for (std::size_t i = 1; i < tokens_.size(); ++i) {
      const bool startsStatement = tokens_[i - 1] == ";" || tokens_[i - 1] == "{";
      if (startsStatement && isAmong(kSharedDeclarations, tokens_[i])) {
        while (i < tokens_.size() && tokens_[i] != ";") ++i;
      } else if (tokens_[i - 1] == "template") {
        while (i < tokens_.size() && tokens_[i] != ">") ++i;
      } else {
        mutate(i);
      }
    }
    return std::move(mutants_);
  }

 private:
  void mutate(std::size_t i) {
    const std::string_view token = tokens_[i];
    if (token == "*" && !endsOperand(tokens_[i - 1])) return;
    for (const Swap& swap : kSwaps) {
      if (token == swap.from) replace(i, swap.to);
    }
    if (token == "barrier") add(i, "(void)", "drop barrier");
    if (token == "__syncthreads") add(i, "void", "drop barrier");
    if (token == "]") add(i, " + 1]", "index + 1");
    if (token.size() < 10 && token.find_first_not_of("0123456789") == std::string_view::npos) {
      replace(i, std::to_string(std::stoi(std::string(token)) + 1));
    }
  }

  /// Tells a product from a pointer type and a dereference.
  static bool endsOperand(std::string_view token) {
    return token == ")" || token == "]" || (isWordCharacter(token[0]) && !isAmong(kTypes, token));
  }

  void replace(std::size_t i, std::string_view text) {
    add(i, text, fmt::format("{} to {}", tokens_[i], text));
  }

  void add(std::size_t i, std::string_view text, std::string_view description) {
    const std::size_t offset = tokens_[i].data() - source_.data();
    const std::string_view before = source_.substr(0, offset);
    const auto line = std::count(before.begin(), before.end(), '\n') + 1;
    const std::size_t column = offset - (before.rfind('\n') + 1) + 1;
    mutants_.push_back(
        {fmt::format("{}:{} {}", line, column, description),
         fmt::format("{}{}{}", before, text, source_.substr(offset + tokens_[i].size()))});
  }

  std::string_view source_;
  std::vector<std::string_view> tokens_;
  std::vector<Mutant> mutants_;
};

}  // namespace

std::vector<Mutant> mutantsOf(std::string_view source) { return Mutator(source).all(); }

}  // namespace clprove::mutation
