#include "frontend/cuda/slice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/source/clang.hpp"

#include "support/text.hpp"

namespace clprove::frontend::cuda {

namespace {

/// Where the operand of the keyword at `at` ends, or a later token, at most `end`.
std::size_t endOfOperand(const std::vector<Token>& tokens, std::size_t at, std::size_t end) {
  const bool isBracketed = ++at < end && tokens[at] == "(";
  for (int depth = 0; at < end; ++at) {
    const std::string_view text = tokens[at].text;
    if (depth <= 0 && (isBracketed ? text != "(" : text == ";")) break;
    depth += isListed(text, "( {") ? 1 : isListed(text, ") }") ? -1 : 0;
  }
  return at;
}

/// Whether the name can only be that of a member: not in `-> Result` or in `x.Base<T>::y`.
bool isSelected(const std::vector<Token>& tokens, std::size_t at, std::size_t end) {
  if (at < 2) return false;
  const Token& object = tokens[at - 2];
  if (tokens[at - 1] != "." &&
      (tokens[at - 1] != "->" || !object.isWord() ||
       isListed(object.text,
                "const volatile __restrict__ __restrict noexcept mutable constexpr consteval")))
    return false;
  if (++at == end || tokens[at] != "<") return at == end || tokens[at] != "::";
  for (; at < end && tokens[at] != ";"; ++at) {
    if (tokens[at] == "::" && tokens[at - 1].text.ends_with('>')) return false;
  }
  return true;
}

}  // namespace

Slice::Slice(const Expansion& expansion, const std::vector<Declaration>& declarations,
             std::string root)
    : expansion_(expansion), declarations_(declarations), root_(std::move(root)) {}

void Slice::choose() {
  isKept_.assign(declarations_.size(), root_.empty());
  isShown_.assign(expansion_.tokens.size(), true);
  if (root_.empty()) return;
  for (const Declaration& declaration : declarations_)
    std::fill(isShown_.begin() + declaration.begin, isShown_.begin() + declaration.end, false);
  names_.clear();
  selected_.clear();
  unevaluated_.clear();
  hasOwnType_ = false;
  for (const Token& token : tokenize(root_)) names_.insert(token.text);
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    for (std::size_t number = declarations_.size(); number-- > 0;) {
      if (isKept_[number] || !isWanted(number)) continue;
      keep(number);
      hasGrown = true;
    }
  }
}

bool Slice::isWanted(std::size_t number) const {
  const Declaration& declaration = declarations_[number];
  const std::string_view owner = declaration.owner;
  if (dropped_.contains(number) || declaration.kind == Declaration::Kind::Instantiation ||
      (expansion_.side == Side::Host && declaration.isKernel && !declaration.parent) ||
      (declaration.parent && !isKept_[*declaration.parent]) ||
      (!owner.empty() && !declaration.isOwnedByAlias && !names_.contains(owner) &&
       !expansion_.foreignWords.contains(owner) &&
       !(declaration.isSpecialization && expansion_.standardWords.contains(owner))))
    return false;
  if (isForTypesOnly(declaration)) {
    // Outside its class, a member cannot be declared without its body.
    if (declaration.mayBeMember && !declaration.needsBody) return false;
    return isNamed(declaration) ||
           (declaration.names[0] == "operator" && (hasOwnType_ || !unevaluated_.empty())) ||
           (declaration.isImplicit && hasOwnType_ &&
            root_.find(declaration.names[0]) == std::string::npos);
  }
  return declaration.isImplicit || declaration.kind == Declaration::Kind::UsingDirective ||
         isNamed(declaration) || isOpenToStandardLibrary(declaration);
}

/// A device cannot call a function of the host, but `decltype` and its like see it.
bool Slice::isForTypesOnly(const Declaration& declaration) const {
  return expansion_.side == Side::Device && declaration.isHostOnly && !declaration.parent;
}

bool Slice::isNamed(const Declaration& declaration) const {
  return std::ranges::any_of(declaration.names, [&](std::string_view name) {
    if (name == "operator" && declaration.isHostOnly) return false;
    if (!declaration.isKernel && expansion_.foreignWords.contains(name)) return true;
    if (isForTypesOnly(declaration)) return unevaluated_.contains(name);
    return names_.contains(name) || (declaration.mayBeMember && selected_.contains(name));
  });
}

/// Its templates find specialisations, and the functions that belong to the types they are given.
bool Slice::isOpenToStandardLibrary(const Declaration& declaration) const {
  const auto isStandard = [&](std::string_view name) {
    return expansion_.standardWords.contains(name);
  };
  if (declaration.isKernel || std::ranges::none_of(declaration.names, isStandard)) return false;
  if (declaration.kind == Declaration::Kind::Function && hasOwnType_ &&
      (declaration.mayBeMember || !declaration.isSpecialization))
    return true;
  return declaration.isSpecialization &&
         std::ranges::none_of(declarations_, [&](const Declaration& primary) {
           return primary.isTemplate && !primary.isSpecialization && !primary.parent &&
                  primary.scope == declaration.scope && primary.names == declaration.names;
         });
}

bool Slice::isPrecaution(std::size_t declaration) const {
  const Declaration& function = declarations_[declaration];
  if (function.kind != Declaration::Kind::Function || function.isSpecialization) return false;
  if (!isForTypesOnly(function)) return !function.isImplicit && !isNamed(function);
  return function.names[0] == "operator" || !unevaluated_.contains(function.names[0]);
}

/// Clang hides the host's overloads from a device even where only a type is asked. nvcc does not.
bool Slice::servesBothSides(const Declaration& declaration) const {
  if (root_.empty() || expansion_.side != Side::Device) return false;
  if (!declaration.isHostOnly) return declaration.isGuide && !declaration.isDeviceOnly;
  const std::string_view name = declaration.names[0];
  if (isForTypesOnly(declaration)) return true;
  if (expansion_.tokens[declaration.end - 2] == "default") return false;
  if (declaration.isImplicit) return name == "operator" || !unevaluated_.empty();
  return unevaluated_.contains(name) || expansion_.foreignWords.contains(name);
}

void Slice::noteUnevaluated(std::size_t begin, std::size_t end, bool onlyCalls) {
  const std::vector<Token>& tokens = expansion_.tokens;
  for (std::size_t at = begin; at < end; ++at) {
    std::size_t next = at + 1;
    while (next < end && tokens[next] == ")") ++next;
    const bool isCall = next < end && (tokens[next] == "(" || tokens[at + 1] == "<");
    const bool isOperator = isListed(tokens[at].text, "+ - * / % & | ^ << >> == != < > <= >= ! ~");
    if (isOperator || (tokens[at].isWord() && (isCall || !onlyCalls)))
      unevaluated_.insert(tokens[at].text);
  }
}

/// A member for the host stays declared, since that may decide how its class is passed or used.
bool Slice::losesBody(std::size_t number) const {
  const Declaration& declaration = declarations_[number];
  return stubbed_.contains(number) ||
         (!root_.empty() && expansion_.side == Side::Device && declaration.isHostOnly &&
          declaration.isDefinition() && !declaration.needsBody);
}

void Slice::keep(std::size_t number) {
  const Declaration& declaration = declarations_[number];
  const std::vector<Token>& tokens = expansion_.tokens;
  isKept_[number] = true;
  std::size_t member = number + 1;
  const std::size_t end = losesBody(number) ? declaration.body : declaration.end;
  hasOwnType_ |= declaration.isType;
  // To declare a name is not to use it.
  const char* ownName = isPrecaution(number) ? declaration.names[0].data() : nullptr;
  // What it calls may decide its type.
  if (declaration.needsBody && !declaration.isDeviceOnly)
    noteUnevaluated(declaration.body, end, true);
  for (std::size_t at = declaration.begin; at < end; ++at) {
    if (member < declarations_.size() && declarations_[member].begin == at) {
      at = declarations_[member++].end - 1;
      continue;
    }
    isShown_[at] = true;
    if (tokens[at].text.data() == ownName) continue;
    if (tokens[at].isWord())
      (isSelected(tokens, at, end) ? selected_ : names_).insert(tokens[at].text);
    const std::string_view word = tokens[at].text;
    if (isListed(word, "requires concept")) {
      noteUnevaluated(at + 1, end, true);
    } else if (isListed(word,
                        "decltype __decltype typeof __typeof __typeof__ sizeof alignof __alignof "
                        "__alignof__ typeid") ||
               (word == "noexcept" && at + 1 < end && tokens[at + 1] == "(")) {
      // What looks like a function may be a variable, as `Matrix scratch(shape)` is.
      noteUnevaluated(at + 1, endOfOperand(tokens, at, end), false);
    }
  }
}

void Slice::write(const Token& token) {
  const bool isOnLine = last_ && last_->file == token.file && last_->line == token.line;
  const std::size_t reached = isOnLine ? last_->column + last_->text.size() : 1;
  // Two tokens may touch only if they did in the preprocessor's output.
  const bool fits =
      isOnLine &&
      (token.column > reached ||
       (token.column == reached && last_->text.data() + last_->text.size() == token.text.data()));
  if (!fits) {
    const bool isNext = last_ && last_->file == token.file && last_->line + 1 == token.line;
    text_ += '\n';
    if (!isNext) text_ += lineMarker(token.line, expansion_.files[token.file].name);
  }
  text_.append(token.column - (fits ? reached : 1), ' ');
  text_ += token.text;
  last_ = token;
  if (token.text.find('\n') != std::string_view::npos) last_.reset();
}

const std::string& Slice::render() {
  choose();
  std::map<std::size_t, std::size_t> bodies;
  std::set<std::size_t> ofBothSides;
  for (std::size_t number = 0; number < declarations_.size(); ++number) {
    if (isKept_[number] && servesBothSides(declarations_[number]))
      ofBothSides.insert(declarations_[number].nameBegin);
    if (isKept_[number] && losesBody(number)) bodies[declarations_[number].body] = number;
  }
  text_ =
      fmt::format("extern \"C\" __attribute__((host, device, noreturn)) void {}(int);\n", kUnbuilt);
  const std::vector<Token>& tokens = expansion_.tokens;
  offsets_.assign(tokens.size(), kLeftOut);
  last_.reset();
  auto interlude = expansion_.interludes.begin();
  for (std::size_t at = 0; at <= tokens.size(); ++at) {
    if (interlude != expansion_.interludes.end() && interlude->before == at) {
      text_.append("\n").append(interlude++->text);
      last_.reset();
    }
    if (const auto body = bodies.find(at); body != bodies.end()) {
      text_ += stubbed_.contains(body->second)
                   ? fmt::format(" {{ {}({}); }}", kUnbuilt, body->second)
                   : ";";
      last_.reset();
    }
    if (at == tokens.size() || !isShown_[at]) continue;
    if (ofBothSides.contains(at)) {
      text_ += " __attribute__((host, device))";
      last_.reset();
    }
    Token token = tokens[at];
    // nvcc takes `__shared__ alignas(16) float`, and Clang only C's spelling in that place.
    if (token == "alignas" && at > 0 &&
        isListed(tokens[at - 1].text, ") extern static const volatile"))
      token.text = "_Alignas";
    write(token);
    offsets_[at] = text_.size() - token.text.size();
  }
  text_ += fmt::format("\n{}{}\n", lineMarker(1, kAppendixName), root_);
  lines_ = {0};
  for (std::size_t at = 0; (at = text_.find('\n', at)) != std::string::npos;)
    lines_.push_back(++at);
  return text_;
}

std::string Slice::plainText() const {
  // What a toolkit declares only on request.
  constexpr std::string_view kOptionalHeaders =
      "cuComplex.h cuda_fp16.h cuda_bf16.h cuda_fp8.h cooperative_groups.h "
      "cooperative_groups/reduce.h "
      "cooperative_groups/scan.h cuda/atomic cuda/std/atomic";
  std::string text;
  for (const std::string_view header : split(kOptionalHeaders, ' ')) {
    if (std::ranges::any_of(expansion_.libraryFiles, [&](const std::string& path) {
          return path.ends_with("/" + std::string(header));
        }))
      text += fmt::format("#include <{}>\n", header);
  }
  auto interlude = expansion_.interludes.begin();
  const std::vector<Token>& tokens = expansion_.tokens;
  std::set<std::size_t> bodies;
  // These may have types of libraries that the other compiler lacks.
  std::vector<bool> isSpared(tokens.size());
  for (std::size_t number = 0; number < declarations_.size(); ++number) {
    const Declaration& declaration = declarations_[number];
    if (declaration.isDefinition()) bodies.insert(declaration.body);
    if (isForTypesOnly(declaration) && isPrecaution(number))
      std::fill(isSpared.begin() + declaration.begin, isSpared.begin() + declaration.end, true);
  }
  std::size_t from = kLeftOut;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (from + 1 == at && bodies.contains(at) && !hasToken(at)) text += ';';
    if (interlude != expansion_.interludes.end() && interlude->before == at) {
      for (const std::string_view line : split(interlude++->text, '\n'))
        text += line.starts_with("#pragma pack") ? fmt::format("\n{}\n", line) : "";
    }
    if (!hasToken(at) || isSpared[at]) continue;
    text.append(from != kLeftOut && tokens[from].line != tokens[at].line ? "\n" : " ");
    text.append(tokens[at].text);
    from = at;
  }
  return text + '\n';
}

std::size_t Slice::offsetOf(const SourceLocation& place) const {
  return lines_.at(place.line - 1) + place.column - 1;
}

std::optional<std::size_t> Slice::declarationAt(const SourceLocation& place) const {
  const std::size_t offset = offsetOf(place);
  for (std::size_t number = declarations_.size(); number-- > 0;) {
    const Declaration& declaration = declarations_[number];
    if (!isKept_[number] || offsets_[declaration.begin] > offset) continue;
    std::size_t last = declaration.end - 1;
    while (!hasToken(last)) --last;
    if (offset <= offsets_[last] + expansion_.tokens[last].text.size()) return number;
  }
  return std::nullopt;
}

bool Slice::isInBody(std::size_t declaration, const SourceLocation& place) const {
  const Declaration& function = declarations_[declaration];
  return function.isDefinition() && offsets_[function.body] <= offsetOf(place);
}

SourceLocation Slice::sourceOf(const SourceLocation& place) const {
  for (std::uint32_t line = place.line - 1; line-- > 0;) {
    const std::string_view text =
        std::string_view(text_).substr(lines_.at(line), lines_.at(line + 1) - lines_[line]);
    if (const std::optional<SourceLocation> marker = parseMarker(text))
      return {marker->file, marker->line + place.line - line - 2, place.column};
  }
  return {};
}

}  // namespace clprove::frontend::cuda
