#include "frontend/cuda/slice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/source/clang.hpp"

#include "support/text.hpp"

namespace clprove::frontend::cuda {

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
  const bool isMember = declaration.parent || !declaration.owner.empty();
  const bool isOfOtherSide =
      expansion_.side == Side::Device ? declaration.isHostOnly : declaration.isKernel;
  if (dropped_.contains(number) || declaration.kind == Declaration::Kind::Instantiation ||
      (isOfOtherSide && !declaration.parent) ||
      (declaration.parent && !isKept_[*declaration.parent]) ||
      (!declaration.owner.empty() && !names_.contains(declaration.owner)))
    return false;
  return declaration.isImplicit || declaration.kind == Declaration::Kind::UsingDirective ||
         std::ranges::any_of(declaration.names, [&](std::string_view name) {
           return names_.contains(name) || (isMember && selected_.contains(name));
         });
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
  for (std::size_t at = declaration.begin; at < end; ++at) {
    if (member < declarations_.size() && declarations_[member].begin == at) {
      at = declarations_[member++].end - 1;
      continue;
    }
    isShown_[at] = true;
    const bool isSelected = at > 0 && (tokens[at - 1] == "." || tokens[at - 1] == "->");
    if (tokens[at].isWord()) (isSelected ? selected_ : names_).insert(tokens[at].text);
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
  for (std::size_t number = 0; number < declarations_.size(); ++number) {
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
  for (const Declaration& declaration : declarations_) {
    if (declaration.isDefinition()) bodies.insert(declaration.body);
  }
  std::size_t from = kLeftOut;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (from + 1 == at && bodies.contains(at) && !hasToken(at)) text += ';';
    if (interlude != expansion_.interludes.end() && interlude->before == at) {
      for (const std::string_view line : split(interlude++->text, '\n'))
        text += line.starts_with("#pragma pack") ? fmt::format("\n{}\n", line) : "";
    }
    if (!hasToken(at)) continue;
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
