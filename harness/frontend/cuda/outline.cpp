#include "frontend/cuda/outline.hpp"

#include <algorithm>
#include <cctype>

#include "frontend/cuda/brackets.hpp"
#include "frontend/cuda/keywords.hpp"
#include "frontend/cuda/missing_headers.hpp"
#include "frontend/limits.hpp"
#include "support/error.hpp"

namespace clprove::frontend::cuda {

namespace {

class Outliner : Brackets {
 public:
  using Brackets::Brackets;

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
    const bool isAlias = has(head, "typedef using namespace");
    if (isAlias) aliases_.insert(declaration.names.begin(), declaration.names.end());
    const bool isMember = declaration.parent.has_value();
    if (!isMember && runsOn(declaration, head)) describeGarbled(declaration, head);
    if (declaration.kind == Declaration::Kind::Other) {
      for (const std::string_view name : declaration.names)
        mayBeType_[name] |= isAlias || declaration.isType || head.name.has_value();
    }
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

  /// Those that the items before `end` name. A second one may be a macro that is not defined.
  [[nodiscard]] unsigned countTypes(const Head& head, std::size_t end) const {
    unsigned types = 0;
    bool isBasic = false;
    for (std::size_t index = 0; index < end; ++index) {
      const Token word = at(head.items[index]);
      if (!word.isWord() || isListed(word.text, kSpecifiers) || word == "typedef" ||
          (index + 1 < head.items.size() && at(head.items[index + 1]) == "::"))
        continue;
      const bool wasBasic = std::exchange(isBasic, isListed(word.text, kBasicTypes));
      if (!isBasic || !wasBasic) ++types;
    }
    return types;
  }

  /// Whether the second token cannot follow the first in a value or a type.
  static bool cannotFollow(const Token& previous, const Token& token) {
    const auto isOperand = [](const Token& one) {
      return (one.isWord() || std::isdigit(static_cast<unsigned char>(one.text[0])) != 0) &&
             !isListed(one.text, kJoining) && !isListed(one.text, kOperatorWords);
    };
    if (isListed(previous.text, kBasicTypes) && isListed(token.text, kBasicTypes)) return false;
    return (isOperand(previous) && isOperand(token)) ||
           (token == "{" && isListed(previous.text, "( enum union")) ||
           (isListed(token.text, "struct class union enum template =") &&
            !isListed(previous.text, ":: = -> using"));
  }

  /// Whether a semicolon seems to be missing, so that another declaration is hidden in this one.
  [[nodiscard]] bool runsOn(const Declaration& declaration, const Head& head) const {
    const std::vector<std::size_t>& items = head.items;
    if (at(declaration.begin) == "static_assert") return items.size() > 2;
    if (declaration.kind == Declaration::Kind::Instantiation &&
        std::ranges::any_of(
            items, [&](std::size_t item) { return isListed(at(item).text, "{ = typedef"); }))
      return true;
    // What `using` names, and a type after `->`, count as values.
    bool isInValue = at(declaration.begin) == "using" && items.size() > 2 && at(items[2]) != "=";
    for (std::size_t index = 1; index < items.size() && items[index] < declaration.body; ++index) {
      const Token token = at(items[index]);
      const Token previous = at(items[index - 1]);
      const bool isLambda = isInValue && token == "[" && !previous.isWord() && previous != "[";
      if (head.isUnclear || token == "requires" || isLambda) break;
      const bool isAfterParameters = head.name && items[index] > declaration.parameters;
      if (isInValue) {
        if (cannotFollow(previous, token)) return true;
      } else if (isAfterParameters) {
        if (token == "->" && !has(head, "auto") && !declaration.isGuide) return true;
        if (token.isWord() && !isListed(token.text, kQualifiers) &&
            !isListed(previous.text, ", * &") && !isListed(at(items[index] + 1).text, "{ ;"))
          return true;
      } else if (head.name && token == "{") {
        return true;
      }
      isInValue =
          token == "=" || (token == "->" && isAfterParameters) || (isInValue && token != ",");
    }
    return false;
  }

  /// It may declare any word that it has, but for those in what are clearly parameters or bodies.
  void describeGarbled(Declaration& declaration, const Head& head) const {
    declaration = {.begin = declaration.begin,
                   .end = declaration.end,
                   .body = declaration.end,
                   .scope = declaration.scope,
                   .isImplicit = declaration.kind == Declaration::Kind::UsingDirective,
                   .mayBeMember = true};
    Token previous;
    for (const std::size_t item : head.items) {
      const Token token = at(item);
      const bool isLocal = token == "("
                               ? isListed(at(item + 1).text, kBasicTypes) || at(item + 1) == "const"
                               : token == "{" && previous == "(";
      if (!isLocal) addWords(declaration, item, after(item));
      previous = token;
    }
    declaration.isImplicit |= std::ranges::any_of(declaration.names, [](std::string_view name) {
      return isListed(name, "operator std") || isListed(name, kCalledUnnamed);
    });
  }

  /// Finds the end of the declaration too, and its parameters and body.
  Head readHead(Declaration& declaration, std::size_t end) const {
    Head head;
    bool hasValue = false;
    bool hasColon = false;      // A bit-field's width or a class's bases follow.
    unsigned requirements = 0;  // After the parameters. Each but the first has braces.
    std::size_t macros = 0;     // The items at the start that are calls of macros.
    std::optional<std::size_t> body;
    std::size_t index = declaration.begin;
    while (index < end && at(index) != ";") {
      if (const std::size_t next = afterAttributes(index); next != index) {
        for (; index < next; ++index) head.attributes.insert(at(index).text);
        continue;
      }
      const Token token = at(index);
      const Token previous = head.items.empty() ? Token{} : at(head.items.back());
      // What comes before these lacks its end, as a macro that is not defined may.
      if (!head.items.empty() &&
          ((token == "namespace" && previous != "using" && previous != "inline") ||
           (token == "using" && !declaration.isTemplate) ||
           (token == "inline" && at(index + 1) == "namespace") ||
           (token == "extern" && at(index + 1).text.starts_with('"') && at(index + 2) == "{"))) {
        declaration.body = declaration.end = index;
        return head;
      }
      // Such a macro with arguments is no function, if a declaration follows.
      if (head.name == macros && head.items.size() == macros + 2 && !declaration.parent &&
          token.isWord() && !isListed(token.text, kQualifiers) && at(after(index + 1)) != ";") {
        head.name.reset();
        macros += 2;
      }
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
      requirements += head.name && token == "requires" ? 1 : 0;
      const bool isRequirement = token == "{" && requirements > 1;
      requirements -= isRequirement ? 1 : 0;
      const bool mayBeBody = head.name && !hasValue && !isRequirement;
      const bool isInitialiser = body && at(*body) == ":" && previous.isWord();
      if (mayBeBody && !body && (token == ":" || token == "try" || token == "{")) body = index;
      index = after(index);
      if (mayBeBody && token == "{" && !isInitialiser && at(index) != "catch" && at(index) != "{") {
        declaration.end = index;
        declaration.body = *body;
        return head;
      }
      // No value goes on with another word after braces.
      const bool hasRunOn =
          hasValue && at(index).isWord() && !isListed(at(index).text, kOperatorWords);
      if (token == "{" && (hasRunOn || (head.declarator && !hasValue &&
                                        !isListed(at(index).text, "; , { catch")))) {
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
    const unsigned types = countTypes(head, first);
    const bool isSpecial = types == 0 && (declaration.parent || declaration.isOwnedByAlias ||
                                          name == declaration.owner || name == "operator");
    const bool hasBody = declaration.body < declaration.end;
    declaration.names = {name.text};
    const bool declaresSeveral = !hasBody && std::ranges::any_of(head.items, [&](std::size_t one) {
      return at(one) == ",";
    });
    // As in `Matrix scratch(rows)`.
    const auto known = mayBeType_.find(at(declaration.parameters + 1).text);
    const bool isVariable = !hasBody && !declaration.parent && known != mayBeType_.end() &&
                            !known->second && !declaration.isTemplate &&
                            !at(declaration.parameters + 2).isWord() &&
                            !isListed(at(declaration.parameters + 2).text, ":: < &") && types > 0;
    if (has(head, "typedef") || declaresSeveral || isVariable ||
        (!hasBody && !declaration.parent && has(head, "const constexpr") && !has(head, "* &") &&
         !head.attributes.contains("device")))
      return describeOther(declaration, head);
    if (types == 0 && !isSpecial) {
      declaration.owner = {};
      declaration.isGuide = at(after(declaration.parameters)) == "->";
      declaration.isDeviceOnly = declaration.isGuide && head.attributes.contains("device");
      // `Index (n){2}`, or a macro that is not defined, which may declare whatever it is given.
      if ((!hasBody || at(declaration.end) == ";") && !isLibraryMacro(name.text))
        addWords(declaration, declaration.begin, declaration.body);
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
      isInBases = !head.isUnclear && ((token == ":" && !isInValue) || (isInBases && token != "{"));
      if (isInValue || isInBases) continue;
      declaration.isImplicit |= token == "operator";
      if (token.isWord() && isListed(next.text, "; , = [ { ( : final asm __asm__")) {
        addWords(declaration, item, item + 1);
        declaration.isSpecialization |= declaration.isTemplate && at(item + 1) == "<";
        declaration.mayBeMember |= at(item - 1) == "::";
      }
      const bool isAnonymous = token == "{" && next == ";" && at(item - 1) == "union";
      const Token previous = index > 0 ? at(head.items[index - 1]) : Token{};
      const bool holdsName =
          token == "(" && !isListed(previous.text, kWithOperand) && previous != "static_assert" &&
          (isListed(at(item + 1).text, "* &") || isListed(previous.text, ", }") ||
           (!head.declarator && countTypes(head, index) <= 1));
      if (isAnonymous || holdsName || (token == "[" && isListed(previous.text, "auto const & &&")))
        addWords(declaration, item, after(item));
      if (token != "{" || !has(head, "enum")) continue;
      for (std::size_t inner = item + 1; inner < partners_[item]; inner = after(inner)) {
        if (inner == item + 1 || at(inner - 1) == ",") addWords(declaration, inner, inner + 1);
      }
    }
  }

  std::set<std::string_view> namespaces_{"std"};
  std::set<std::string_view> aliases_;
  std::map<std::string_view, bool> mayBeType_;  ///< For the names that are not of functions.
  std::vector<Declaration> found_;
};

}  // namespace

std::vector<Declaration> outline(const Expansion& expansion) { return Outliner(expansion).run(); }

}  // namespace clprove::frontend::cuda
