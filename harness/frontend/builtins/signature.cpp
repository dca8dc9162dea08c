#include "frontend/builtins/signature.hpp"

#include <charconv>

#include "frontend/builtins/call.hpp"

namespace clprove::frontend::builtins {
namespace {

using namespace term;

std::optional<Scalar> scalarOf(char code) {
  switch (code) {
    case 'b': return Scalar{kBool};
    case 'a':
    case 'c': return Scalar{kI8, true};
    case 'v':
    case 'h': return Scalar{kI8};
    case 's': return Scalar{kI16, true};
    case 't': return Scalar{kI16};
    case 'i': return Scalar{kI32, true};
    case 'j': return Scalar{kI32};
    case 'x':
    case 'l': return Scalar{kI64, true};
    case 'y':
    case 'm': return Scalar{kI64};
    case 'f': return Scalar{kF32};
    case 'd': return Scalar{kF64};
    default: return std::nullopt;
  }
}

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool atEnd() const { return rest_.empty() || rest_ == "v"; }

  bool accept(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  /// A length and that many characters; empty if there is none.
  std::string_view identifier() {
    const auto length = number(10);
    if (!length || *length > rest_.size()) return {};
    const std::string_view name = rest_.substr(0, *length);
    rest_.remove_prefix(*length);
    return name;
  }

  std::optional<Parameter> parameter() {
    if (!accept("P")) return unqualified();
    const std::size_t before = rest_.size();
    const bool isLocal = rest_.starts_with("U3AS3");
    if (accept("U")) identifier();
    accept("V");
    accept("K");
    const bool isQualified = rest_.size() != before;
    auto type = unqualified();
    if (!type) return type;
    type->isLocal |= isLocal;
    if (isQualified) remember(*type);
    type->isPointer = true;
    return remember(*type);
  }

 private:
  std::optional<unsigned> number(int base) {
    unsigned value = 0;
    const auto [end, error] =
        std::from_chars(rest_.data(), rest_.data() + rest_.size(), value, base);
    if (error != std::errc{}) return std::nullopt;
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  std::optional<Parameter> scalar() {
    if (accept("Dh")) return Parameter{{kF16}};
    const auto found = rest_.empty() ? std::nullopt : scalarOf(rest_.front());
    if (!found) return std::nullopt;
    rest_.remove_prefix(1);
    return Parameter{*found};
  }

  std::optional<Parameter> unqualified() {
    if (accept("S")) {
      const auto written = number(36);
      const std::size_t index = written ? std::size_t{*written} + 1 : 0;
      if (!accept("_") || index >= seen_.size()) return std::nullopt;
      return seen_[index];
    }
    if (accept("U7_Atomic")) {
      const auto type = scalar();
      return type ? remember(*type) : type;
    }
    if (accept("Dv")) {
      const auto lanes = number(10);
      auto type = lanes && accept("_") ? scalar() : std::nullopt;
      if (!type) return type;
      type->lanes = *lanes;
      return remember(*type);
    }
    if (const auto name = identifier(); !name.empty()) return remember({{kI32}, 1, name});
    return scalar();
  }

  /// Every type but a plain scalar may be referred to later by its position.
  std::optional<Parameter> remember(const Parameter& type) { return seen_.emplace_back(type); }

  std::string_view rest_;
  std::vector<Parameter> seen_;
};

}  // namespace

std::string_view sourceName(std::string_view symbol) {
  if (symbol.starts_with("llvm.")) return symbol.substr(0, symbol.find('.', 5));
  Parser parser(symbol);
  const std::string_view name = parser.accept("_Z") ? parser.identifier() : std::string_view{};
  return name.empty() ? symbol : name;
}

std::optional<std::vector<Parameter>> parseParameters(std::string_view symbol) {
  Parser parser(symbol);
  if (!parser.accept("_Z") || parser.identifier().empty()) return std::nullopt;
  std::vector<Parameter> parameters;
  while (!parser.atEnd()) {
    const auto parameter = parser.parameter();
    if (!parameter) return std::nullopt;
    parameters.push_back(*parameter);
  }
  return parameters;
}

}  // namespace clprove::frontend::builtins
