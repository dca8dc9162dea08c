#include "frontend/cuda/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "frontend/cuda/missing_headers.hpp"
#include "frontend/limits.hpp"
#include "support/error.hpp"

namespace clprove::frontend::cuda {

namespace {

constexpr std::string_view kAttributes = "__attribute__ __attribute __declspec alignas _Alignas";
/// A bracket after these opens no parameters.
constexpr std::string_view kWithOperand =
    "decltype typeof __typeof__ __typeof sizeof alignof noexcept throw explicit asm __asm__ __asm "
    "requires";
constexpr std::string_view kSpecifiers =
    "static inline __inline __inline__ extern const volatile constexpr consteval constinit friend "
    "virtual explicit mutable typename struct class union enum template thread_local __restrict__ "
    "__restrict __extension__";
constexpr std::string_view kBasicTypes =
    "void bool char short int long float double signed unsigned auto __int128";
constexpr std::string_view kCalledUnnamed = "begin end get swap iter_swap";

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

class Outliner {
 public:
  explicit Outliner(const Expansion& expansion)
      : tokens_(expansion.tokens), partners_(pairBrackets(expansion)) {}

  std::vector<Declaration> run() {
    readScope(0, tokens_.size(), {}, 0);
    return std::move(found_);
  }

 private:
  /// What stands outside the brackets and attributes of a declaration.
  struct Head {
    std::vector<std::size_t> items;  ///< Tokens. An opening bracket stands for all that it holds.
    std::set<std::string_view> attributes;
    std::optional<std::size_t> name;        ///< Of a function, among the items.
    std::optional<std::size_t> declarator;  ///< The token that opens `(name)` or `(*name)`.
    bool isUnclear = false;                 ///< Its angle brackets do not pair.
  };

  [[nodiscard]] Token at(std::size_t index) const {
    return index < tokens_.size() ? tokens_[index] : Token{};
  }
  [[nodiscard]] std::size_t after(std::size_t index) const {
    return (index < tokens_.size() ? partners_[index] : index) + 1;
  }

  [[nodiscard]] std::size_t afterAttributes(std::size_t index) const {
    while (isListed(at(index).text, kAttributes) || (at(index) == "[" && at(index + 1) == "["))
      index = after(at(index) == "[" ? index : index + 1);
    return index;
  }

  [[nodiscard]] std::optional<std::size_t> afterAngles(std::size_t index) const {
    for (std::ptrdiff_t depth = 0; index < tokens_.size(); index = after(index)) {
      const Token token = at(index);
      if (token == ";" || token == "}" || (token == "{" && at(index - 1) == ")")) break;
      if (token == "<" && at(index - 1).isWord()) ++depth;
      if (isListed(token.text, "> >> >>>")) depth -= std::ssize(token.text);
      if (depth <= 0) return index + 1;
    }
    return std::nullopt;
  }

  /// `around` has what the declarations share.
  void readScope(std::size_t index, std::size_t end, const Declaration& around, unsigned depth) {
    if (depth > kMaxBracketDepth) throw Error("namespaces and classes nest too deep");
    while (index < end) {
      const std::size_t first = at(index) == "inline" ? index + 1 : index;
      Declaration inner = around;
      std::size_t open = index + 2;
      if (at(first) == "namespace") {
        for (open = afterAttributes(first + 1); at(open).isWord() || at(open) == "::";
             open = afterAttributes(open + 1)) {
          if (!at(open).isWord() || at(open) == "inline") continue;
          namespaces_.insert(at(open).text);
          inner.scope.append(at(open).text) += "::";
        }
      }
      const bool isLinkage = at(index) == "extern" && at(index + 1).text.starts_with('"');
      if ((isLinkage || at(first) == "namespace") && at(open) == "{") {
        readScope(open + 1, partners_[open], inner, depth + 1);
        index = after(open);
      } else if (isListed(at(index).text, "; : public private protected")) {
        ++index;
      } else {
        index = readDeclaration(index, end, around, depth);
      }
    }
  }

  std::size_t readDeclaration(std::size_t index, std::size_t end, Declaration declaration,
                              unsigned depth) {
    declaration.begin = index;
    const Head head = readHead(declaration, end);
    if (head.name && !head.isUnclear) {
      describeFunction(declaration, head);
    } else {
      describeOther(declaration, head);
    }
    const Token first = at(index + (at(index) == "extern" ? 1 : 0));
    if (first == "static_assert" || (first == "template" && !declaration.isTemplate))
      declaration.kind = Declaration::Kind::Instantiation;
    if (first == "using" && isListed(at(index + 1).text, "namespace enum"))
      declaration.kind = Declaration::Kind::UsingDirective;
    // A library's templates use its specialisations.
    const auto mark = std::ranges::find_if(
        head.items, [&](std::size_t item) { return isListed(at(item).text, "std : = {"); });
    declaration.isImplicit |=
        declaration.scope.starts_with("std::") ||
        (declaration.isSpecialization && has(head, "std") && at(*mark) == "std");
    if (has(head, "typedef using namespace"))
      aliases_.insert(declaration.names.begin(), declaration.names.end());
    const bool isMember = declaration.parent.has_value();
    declaration.mayBeMember |= isMember;
    if (!isMember || declaration.kind == Declaration::Kind::Function) found_.push_back(declaration);
    if (declaration.kind != Declaration::Kind::Other || head.isUnclear || has(head, "enum") ||
        has(head, "=") || !has(head, "struct class union"))
      return declaration.end;
    const Declaration members{.scope = declaration.scope,
                              .parent = isMember ? declaration.parent : found_.size() - 1};
    for (const std::size_t item : head.items) {
      if (at(item) != "{") continue;
      readScope(item + 1, partners_[item], members, depth + 1);
      break;
    }
    return declaration.end;
  }

  [[nodiscard]] bool has(const Head& head, std::string_view words) const {
    const auto last = head.name ? head.items.begin() + *head.name : head.items.end();
    return std::any_of(head.items.begin(), last,
                       [&](std::size_t item) { return isListed(at(item).text, words); });
  }

  /// Finds the end of the declaration too, and its parameters and body.
  Head readHead(Declaration& declaration, std::size_t end) const {
    Head head;
    bool hasValue = false;
    bool hasColon = false;  // A bit-field's width or a class's bases follow.
    std::optional<std::size_t> body;
    std::size_t index = declaration.begin;
    while (index < end && at(index) != ";") {
      if (const std::size_t next = afterAttributes(index); next != index) {
        for (; index < next; ++index) head.attributes.insert(at(index).text);
        continue;
      }
      const Token token = at(index);
      const Token previous = head.items.empty() ? Token{} : at(head.items.back());
      if (token == "<" && previous.isWord() && !hasValue) {
        declaration.isTemplate |= previous == "template";
        declaration.isSpecialization |= previous == "template" && at(index + 1) == ">";
        const std::optional<std::size_t> next = afterAngles(index);
        head.isUnclear |= !next;
        index = next.value_or(index + 1);
        continue;
      }
      head.items.push_back(index);
      if (token == "operator" && !head.name && !hasValue) {
        const std::size_t open = parametersOfOperator(index, end);
        if (at(open) == "(") head.name = head.items.size() - 1;
        declaration.parameters = open;
        index = at(open) == "(" ? after(open) : open;
        continue;
      }
      hasColon |= token == ":";
      if (token == "(" && !head.name && !head.declarator && !hasValue && !hasColon) {
        if (opensDeclarator(index, previous)) {
          head.declarator = index;
        } else if (opensParameters(index, previous)) {
          head.name = head.items.size() - 2;
          declaration.parameters = index;
        }
      }
      hasValue |= token == "=" && !head.isUnclear;
      const bool mayBeBody = head.name && !hasValue;
      const bool isInitialiser = body && at(*body) == ":" && previous.isWord();
      if (mayBeBody && !body && (token == ":" || token == "try" || token == "{")) body = index;
      index = after(index);
      if (mayBeBody && token == "{" && !isInitialiser && at(index) != "catch" && at(index) != "{") {
        declaration.end = index;
        declaration.body = *body;
        return head;
      }
      if (head.declarator && !hasValue && token == "{" &&
          !isListed(at(index).text, "; , { catch")) {
        declaration.body = declaration.end = index;
        return head;
      }
    }
    declaration.body = declaration.end = std::min(index + 1, end);
    return head;
  }

  [[nodiscard]] std::size_t parametersOfOperator(std::size_t index, std::size_t end) const {
    index = after(index + 1);
    while (index < end && at(index) != "(" && at(index) != ";") index = after(index);
    return index;
  }

  /// As in `T (name)(int)`, `T (*name)[4]` and `T (name(int))`.
  [[nodiscard]] bool opensDeclarator(std::size_t index, const Token& previous) const {
    if (isListed(previous.text, kWithOperand)) return false;
    const std::size_t next = after(index);
    const Token first = at(index + 1);
    return at(next) == "(" || (at(next) == "[" && at(next + 1) != "[") ||
           isListed(first.text, "* & && operator") || isListed(previous.text, "* & &&") ||
           isListed(previous.text, kBasicTypes) || isListed(previous.text, kSpecifiers) ||
           (first.isWord() && !isListed(first.text, kBasicTypes) &&
            !isListed(first.text, kWithOperand) && at(index + 2) == "(" &&
            after(index + 2) + 1 == next);
  }

  /// Not in `int (*rows)[4]`, nor in `Point origin(0, 0)`.
  [[nodiscard]] bool opensParameters(std::size_t index, const Token& previous) const {
    const Token first = at(index + 1);
    return previous.isWord() && !isListed(previous.text, kWithOperand) &&
           !isListed(previous.text, kBasicTypes) && !isListed(previous.text, kSpecifiers) &&
           (first.isWord() || isListed(first.text, ") :: ... ["));
  }

  void describeFunction(Declaration& declaration, const Head& head) const {
    std::size_t first = head.name.value();
    const Token name = at(head.items[first]);
    const auto item = [&](std::size_t index) {
      return index < head.items.size() ? at(head.items[index]) : Token{};
    };
    if (item(first - 1) == "~") --first;
    if (item(first - 1) == "::" && item(first - 2).isWord() &&
        !namespaces_.contains(item(first - 2).text))
      declaration.owner = item(first - 2).text;
    declaration.isOwnedByAlias = aliases_.contains(declaration.owner);
    declaration.mayBeMember =
        item(first - 1) == "::" && !namespaces_.contains(item(first - 2).text);
    std::string qualifier;
    for (; item(first - 1) == "::" && item(first - 2).isWord(); first -= 2)
      qualifier.insert(0, std::string(item(first - 2).text) + "::");
    declaration.scope += qualifier;
    declaration.nameBegin = head.items[first];

    // A second type before the name may be a missing macro that stands for `__device__`.
    unsigned types = 0;
    bool isBasic = false;
    for (std::size_t index = 0; index < first; ++index) {
      const Token word = item(index);
      if (!word.isWord() || isListed(word.text, kSpecifiers) || item(index + 1) == "::") continue;
      const bool wasBasic = std::exchange(isBasic, isListed(word.text, kBasicTypes));
      if (!isBasic || !wasBasic) ++types;
    }
    const bool isSpecial = types == 0 && (declaration.parent || !declaration.owner.empty());
    const bool hasBody = declaration.body < declaration.end;
    declaration.names = {name.text};
    const bool declaresSeveral = !hasBody && std::ranges::any_of(head.items, [&](std::size_t one) {
      return at(one) == ",";
    });
    if (has(head, "typedef") || declaresSeveral ||
        (!hasBody && !declaration.parent && has(head, "const constexpr") && !has(head, "* &") &&
         !head.attributes.contains("device")))
      return describeOther(declaration, head);
    if (types == 0 && !isSpecial && name != "operator") {
      // A macro that is not defined, which may declare whatever it is given.
      if (!hasBody && !isLibraryMacro(name.text))
        addWords(declaration, declaration.begin, declaration.end);
      return;
    }
    declaration.kind = Declaration::Kind::Function;
    declaration.isImplicit =
        isSpecial || name == "operator" || has(head, "virtual") ||
        isListed(name.text, kCalledUnnamed) ||
        std::ranges::any_of(head.items, [&](std::size_t index) { return at(index) == "override"; });
    declaration.isKernel = head.attributes.contains("global");
    declaration.needsBody = has(head, "constexpr consteval auto decltype");
    const bool isOfDevice = declaration.isKernel || head.attributes.contains("device");
    const bool isOfBoth = has(head, "constexpr consteval");
    declaration.isDeviceOnly = isOfDevice && !head.attributes.contains("host");
    // A definition or a specialisation may leave its side to an earlier declaration.
    declaration.isHostOnly = !isOfDevice && !isOfBoth && types <= 1 &&
                             !declaration.isSpecialization && !hasDeviceNamesake(declaration);
  }

  [[nodiscard]] bool hasDeviceNamesake(const Declaration& function) const {
    return std::ranges::any_of(found_, [&](const Declaration& other) {
      return other.kind == Declaration::Kind::Function && !other.isHostOnly && !other.isKernel &&
             !other.isDefinition() && other.names == function.names &&
             spell(parametersOf(other)) == spell(parametersOf(function));
    });
  }

  [[nodiscard]] std::span<const Token> parametersOf(const Declaration& function) const {
    return std::span(tokens_).subspan(function.parameters,
                                      after(function.parameters) - function.parameters);
  }

  void addWords(Declaration& declaration, std::size_t index, std::size_t end) const {
    for (; index < end; ++index) {
      const Token word = at(index);
      if (word.isWord() && !isListed(word.text, kBasicTypes) && !isListed(word.text, kSpecifiers))
        declaration.names.push_back(word.text);
    }
  }

  void describeOther(Declaration& declaration, const Head& head) const {
    declaration.isDeviceOnly =
        head.attributes.contains("device") || head.attributes.contains("constant");
    declaration.isKernel = head.isUnclear && head.attributes.contains("global");
    if (head.name && head.isUnclear) {
      declaration.kind = Declaration::Kind::Function;
      declaration.needsBody = true;
      declaration.isImplicit = has(head, "operator") || at(head.items[*head.name]) == "operator";
      declaration.names = {at(head.items[*head.name]).text};
    }
    declaration.isType = has(head, "struct class union enum");
    if (head.declarator) {
      addWords(declaration, *head.declarator, after(*head.declarator));
      declaration.isImplicit |= std::ranges::any_of(declaration.names, [](std::string_view name) {
        return name == "operator" || isListed(name, kCalledUnnamed);
      });
      for (std::size_t inner = *head.declarator; inner < after(*head.declarator); ++inner)
        declaration.mayBeMember |= at(inner) == "::";
    }
    bool isInValue = false;
    bool isInBases = false;
    for (std::size_t index = 0; index < head.items.size(); ++index) {
      const std::size_t item = head.items[index];
      const Token token = at(item);
      const Token next = index + 1 < head.items.size() ? at(head.items[index + 1]) : Token{";"};
      isInValue = !head.isUnclear && (token == "=" || (isInValue && token != ","));
      isInBases = !head.isUnclear && (token == ":" || (isInBases && token != "{"));
      if (isInValue || isInBases) continue;
      declaration.isImplicit |= token == "operator";
      if (token.isWord() && isListed(next.text, "; , = [ { ( : final asm __asm__")) {
        addWords(declaration, item, item + 1);
        declaration.isSpecialization |= declaration.isTemplate && at(item + 1) == "<";
        declaration.mayBeMember |= at(item - 1) == "::";
      }
      const bool isAnonymous = token == "{" && next == ";" && at(item - 1) == "union";
      if (isAnonymous || (token == "(" && isListed(at(item + 1).text, "* &")) ||
          (token == "(" && isListed(at(item - 1).text, kBasicTypes)))
        addWords(declaration, item, after(item));
      if (token != "{" || !has(head, "enum")) continue;
      for (std::size_t inner = item + 1; inner < partners_[item]; inner = after(inner)) {
        if (inner == item + 1 || at(inner - 1) == ",") addWords(declaration, inner, inner + 1);
      }
    }
  }

  const std::vector<Token>& tokens_;
  std::vector<std::size_t> partners_;
  std::set<std::string_view> namespaces_{"std"};
  std::set<std::string_view> aliases_;
  std::vector<Declaration> found_;
};

}  // namespace

std::vector<Declaration> outline(const Expansion& expansion) { return Outliner(expansion).run(); }

}  // namespace clprove::frontend::cuda
