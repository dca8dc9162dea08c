#include "frontend/cuda/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "frontend/cuda/missing_headers.hpp"
#include "frontend/lower/debug_info.hpp"
#include "frontend/source/text.hpp"
#include "support/text.hpp"

namespace clprove::frontend::cuda {

namespace {

void addOnce(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
}

bool isFreeFunction(const Declaration& declaration) {
  return declaration.isDefinition() && !declaration.parent && declaration.owner.empty() &&
         declaration.names.at(0) != "operator";
}

}  // namespace

/// `ns::name<64, float>(float*, int)`, in its three parts.
struct Source::Spelling {
  explicit Spelling(std::string_view whole) {
    whole = trim(whole);
    std::size_t open = whole.size();
    for (int depth = 0; whole.ends_with(')') && open > 0 && (open == whole.size() || depth > 0);) {
      --open;
      depth += whole[open] == ')' ? 1 : whole[open] == '(' ? -1 : 0;
    }
    const std::size_t angle = std::min(whole.find('<'), open);
    name = trim(whole.substr(0, angle));
    arguments = whole.substr(angle, open - angle);
    parameters = whole.substr(open);
  }
  std::string name;
  std::string arguments;
  std::string parameters;
};

struct Source::View {
  View(const Program& program, Side side, const Toolchain& toolchain)
      : expansion(program, side, toolchain), declarations(outline(expansion)) {}

  /// The definitions of this side that the name may mean. Kernels and whole names come first.
  [[nodiscard]] std::vector<const Declaration*> find(const std::string& name) const {
    std::vector<const Declaration*> found;
    for (const Declaration& one : declarations) {
      const bool isOfSide = expansion.side == Side::Host ? !one.isDeviceOnly : suitsDevice(one);
      if (isFreeFunction(one) && isOfSide && isNameOf(name, one.qualifiedName()))
        found.push_back(&one);
    }
    const auto prefer = [&](const auto& isBetter) {
      if (std::ranges::any_of(found, isBetter)) std::erase_if(found, std::not_fn(isBetter));
    };
    prefer([](const Declaration* one) { return one->isKernel; });
    prefer([&](const Declaration* one) { return one->qualifiedName() == name; });
    prefer([](const Declaration* one) { return !one->isSpecialization; });
    return found;
  }

  /// A function for both sides counts as the host's, unless it is a condition that needs no other.
  [[nodiscard]] bool suitsDevice(const Declaration& function) const {
    if (!isFreeFunction(function) || function.isDeviceOnly ||
        !function.names[0].starts_with("__clprove_"))
      return function.isDeviceOnly;
    for (std::size_t at = function.body; at + 1 < function.end; ++at) {
      if (expansion.tokens[at + 1] != "(" && expansion.tokens[at + 1] != "<") continue;
      std::set<bool> areOfHost;
      for (const Declaration& other : declarations) {
        if (other.kind == Declaration::Kind::Function && expansion.tokens[at] == other.names[0])
          areOfHost.insert(other.isHostOnly);
      }
      if (areOfHost == std::set{true}) return false;
    }
    return true;
  }

  /// With the names of the parameters, and without their default values.
  [[nodiscard]] std::string parametersOf(const Declaration& function) const {
    std::vector<Token> kept;
    bool isInValue = false;
    int depth = 0;
    for (std::size_t at = function.parameters; kept.empty() || depth > 0; ++at) {
      const Token& token = expansion.tokens.at(at);
      depth += token == "(" ? 1 : token == ")" ? -1 : 0;
      isInValue = depth > 0 && (token == "=" || (isInValue && (token != "," || depth > 1)));
      if (!isInValue) kept.push_back(token);
    }
    return spell(kept);
  }

  /// Those in launches, as `<4, float>`, that name nothing.
  [[nodiscard]] std::vector<std::string> literalArguments(std::string_view name) const {
    const auto isLiteral = [](const Token& token) {
      return token != "<<<" && token != ";" &&
             (!token.isWord() || isListed(token.text, "true false float double int unsigned long"));
    };
    std::vector<std::string> found;
    const std::vector<Token>& tokens = expansion.tokens;
    for (auto at = tokens.begin(); (at = std::find(at, tokens.end(), name)) != tokens.end();) {
      const auto end = std::find_if_not(++at, tokens.end(), isLiteral);
      if (end != tokens.end() && *at == "<" && *end == "<<<") addOnce(found, spell({at, end}));
    }
    return found;
  }

  [[nodiscard]] Surroundings surroundingsOf(const Slice& slice) const {
    Surroundings around{.libraryFiles = expansion.libraryFiles};
    for (const Declaration& one : declarations) {
      for (std::size_t at = one.begin; at < one.end; ++at) {
        const Token& token = expansion.tokens[at];
        const bool isOfHost = expansion.side == Side::Device && one.isHostOnly && at >= one.body;
        if ((slice.hasToken(at) && !isOfHost) || !token.isWord()) continue;
        if (one.isDefinition() && one.names[0].starts_with("__clprove_")) continue;
        (one.isDeviceOnly ? around.namedByOtherKernels : around.namedByHost).emplace(token.text);
      }
    }
    return around;
  }

  Expansion expansion;
  std::vector<Declaration> declarations;
};

Source::Source(Program program, Toolchain toolchain)
    : program_(std::move(program)), toolchain_(std::move(toolchain)) {
  view(Side::Device);
}

Source::~Source() = default;

const Source::View& Source::view(Side side) {
  std::unique_ptr<View>& known = side == Side::Host ? host_ : device_;
  if (!known) known = std::make_unique<View>(program_, side, toolchain_);
  return *known;
}

std::vector<std::string> Source::names(bool onlyKernels) const {
  std::vector<std::string> found;
  for (const Declaration& one : device_->declarations) {
    if (isFreeFunction(one) && (one.isKernel || !onlyKernels) &&
        !one.names[0].starts_with("__clprove_"))
      addOnce(found, one.qualifiedName());
  }
  return found;
}

bool Source::isOwn(const std::string& name) const {
  const Expansion& expansion = device_->expansion;
  return std::ranges::any_of(device_->find(name), [&](const Declaration* one) {
    return expansion.locationOf(expansion.tokens[one->body]).file == tidyPath(program_.path);
  });
}

/// Those of the one instance that the file makes.
std::string Source::argumentsOf(const Spelling& name, const Declaration& chosen) const {
  const std::string qualified = chosen.qualifiedName();
  std::vector<std::string> instances;
  for (const std::string& symbol : findSymbols(std::string(chosen.names[0]), device_->expansion,
                                               device_->declarations, program_, toolchain_)) {
    const std::string instance = demangledName(symbol);
    if (instance.starts_with(qualified + "<")) addOnce(instances, instance);
  }
  if (instances.empty()) {
    for (const std::string& arguments : device_->literalArguments(chosen.names[0]))
      instances.push_back(qualified + arguments);
  }
  if (instances.size() == 1) return instances[0].substr(qualified.size());
  if (!instances.empty()) {
    throw Error(fmt::format("'{}' makes several instances of '{}', so one must be named: {}",
                            program_.path, name.name, join(instances, "; ")));
  }
  const std::vector<Token>& tokens = device_->expansion.tokens;
  const auto head = tokens.begin() + static_cast<std::ptrdiff_t>(chosen.begin) + 1;
  auto end = head;
  for (int depth = 0; end != tokens.end() && (end == head || depth > 0); ++end)
    depth += *end == "<" ? 1 : end->text.starts_with('>') ? -static_cast<int>(end->text.size()) : 0;
  const auto firstEnd = std::find(head, end, ",");
  if (std::find(head, firstEnd, "=") != firstEnd) return "<>";
  throw Error(
      fmt::format("'{}' is a template, and no instance of it was found in '{}'; name one, "
                  "with arguments for {}{}",
                  name.name, program_.path, qualified, spell({head, end})));
}

Unit Source::compile(const std::string& name) {
  Spelling wanted(name);
  const View& chosen = view(device_->find(wanted.name).empty() ? Side::Host : Side::Device);
  std::vector<const Declaration*> found = chosen.find(wanted.name);
  if (found.empty()) {
    throw Error(fmt::format("{} defines no function '{}'; {}", program_.path, wanted.name,
                            suggestNames(wanted.name, names(false), "functions")));
  }
  const std::string qualified = found[0]->qualifiedName();
  const bool isTold = !wanted.parameters.empty() || !wanted.arguments.empty();
  std::vector<std::string> candidates;
  bool isAmbiguous = false;
  for (const Declaration* one : found) {
    candidates.push_back(one->qualifiedName() + (one->isTemplate ? "<...>" : "") +
                         chosen.parametersOf(*one));
    isAmbiguous |= one->qualifiedName() != qualified || (one != found[0] && !isTold);
  }
  if (isAmbiguous) {
    throw Error(fmt::format("'{}' has several functions called '{}', so one must be named: {}",
                            program_.path, wanted.name, join(candidates, "; ")));
  }
  if (found[0]->isTemplate && !isTold) wanted.arguments = argumentsOf(wanted, *found[0]);

  // The arguments are read in the function's namespace.
  const std::string& scope = found[0]->scope;
  const std::string variable =
      wanted.parameters.empty()
          ? fmt::format("auto* {}", kEntry)
          : fmt::format("void (*{}){}", kEntry, chosen.expansion.withoutMacros(wanted.parameters));
  std::string root = fmt::format(
      "{}{} = &::{}{};", chosen.expansion.side == Side::Device ? "__attribute__((device)) " : "",
      variable, qualified, chosen.expansion.withoutMacros(wanted.arguments));
  if (!scope.empty())
    root = fmt::format("namespace {} {{ {} }}", scope.substr(0, scope.size() - 2), root);

  Slice slice(chosen.expansion, chosen.declarations, root);
  slice.render();
  std::vector<std::string> assumptions =
      judgeMissingHeaders(chosen.expansion, chosen.declarations, slice);
  Unit unit{build(slice, chosen.expansion, chosen.declarations, program_, toolchain_),
            chosen.surroundingsOf(slice), wanted.parameters, slice.plainText()};
  unit.surroundings.assumptions = std::move(assumptions);
  return unit;
}

std::map<std::string, std::string> Source::includes() const {
  std::map<std::string, std::string> all = device_->expansion.includes;
  if (host_) all.insert(host_->expansion.includes.begin(), host_->expansion.includes.end());
  return all;
}

}  // namespace clprove::frontend::cuda
