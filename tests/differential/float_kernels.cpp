#include "float_kernels.hpp"

#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <random>
#include <vector>

namespace clprove::test {
namespace {

using Wide = long double;
using Values = std::vector<Wide>;

/// Straight-line code: the inputs, and then one variable for each step.
class FloatGrammar {
 public:
  FloatGrammar(std::uint64_t seed, std::string type) : random_(seed), type_(std::move(type)) {}

  FloatFunction make(const std::string& name) {
    constexpr std::array<std::pair<double, double>, 12> kRanges{{{0, 1},
                                                                 {-1, 1},
                                                                 {1, 2},
                                                                 {0.25, 64},
                                                                 {-20, 20},
                                                                 {-100, 100},
                                                                 {-3, -0.5},
                                                                 {1000, 1001},
                                                                 {0x1p-70, 0x1p-60},
                                                                 {-0x1p-120, 0x1p-120},
                                                                 {0x1p40, 0x1p62},
                                                                 {-0x1p126, 0x1p126}}};
    const auto [low, high] = kRanges[pick(2) == 0 ? pick(6) : pick(kRanges.size())];
    for (unsigned i = 0; i < FloatFunction::kRow; ++i)
      text_ += fmt::format("  {} v{} = x[{}];\n", type_, i, i);
    width_ = pick(2) == 0 ? 1 + pick(2) : FloatFunction::kRow;
    for (unsigned steps = 1 + pick(5); steps > 0; --steps)
      pick(4) == 0 && width_ > 2 ? addRowStep() : addStep();
    return {fmt::format("{0} {1}(__global const {0}* x) {{\n{2}  return v{3};\n}}\n", type_, name,
                        text_, last()),
            low, high, [steps = steps_](std::span<const double> inputs) {
              Values values(inputs.begin(), inputs.end());
              for (const auto& step : steps) values.push_back(step(values));
              return values.back();
            }};
  }

 private:
  using Operation = Wide (*)(Wide, Wide, Wide);
  struct Form {
    const char* text;
    Operation value;
  };

  unsigned pick(std::size_t count) { return random_() % count; }
  [[nodiscard]] unsigned last() const { return FloatFunction::kRow + steps_.size() - 1; }

  unsigned define(const std::string& expression, std::function<Wide(const Values&)> value) {
    steps_.push_back(std::move(value));
    text_ += fmt::format("  {} v{} = {};\n", type_, last(), expression);
    return last();
  }

  unsigned constant(double value) {
    if (type_ == "float") value = static_cast<float>(value);
    return define(fmt::format("{:a}{}", value, type_ == "float" ? "f" : ""),
                  [value](const Values&) { return value; });
  }

  unsigned apply(const Form& form, unsigned a, unsigned b = 0, unsigned c = 0) {
    return define(
        fmt::format(fmt::runtime(form.text), fmt::format("v{}", a), fmt::format("v{}", b),
                    fmt::format("v{}", c)),
        [=](const Values& values) { return form.value(values[a], values[b], values[c]); });
  }

  unsigned operand() {
    constexpr std::array kConstants{0.0, 1.0, 2.0, 0.5, -3.0, 0.1, 1e-5, 7.25};
    if (pick(4) == 0) return constant(kConstants[pick(kConstants.size())]);
    return steps_.empty() || pick(2) == 0 ? pick(width_)
                                          : FloatFunction::kRow + pick(steps_.size());
  }

  static constexpr Form kAdd{"{0} + {1}", [](Wide a, Wide b, Wide) { return a + b; }};
  static constexpr Form kSubtract{"{0} - {1}", [](Wide a, Wide b, Wide) { return a - b; }};
  static constexpr Form kMultiply{"{0} * {1}", [](Wide a, Wide b, Wide) { return a * b; }};
  static constexpr Form kDivide{"{0} / {1}", [](Wide a, Wide b, Wide) { return a / b; }};
  static constexpr Form kMultiplyAdd{"{0} * {1} + {2}",
                                     [](Wide a, Wide b, Wide c) { return std::fma(a, b, c); }};
  static constexpr Form kMax{"fmax({0}, {1})",
                             [](Wide a, Wide b, Wide) { return std::fmax(a, b); }};
  static constexpr Form kSelectMax{"{0} < {1} ? {1} : {0}",
                                   [](Wide a, Wide b, Wide) { return a < b ? b : a; }};
  static constexpr Form kExp{"exp({0})", [](Wide a, Wide, Wide) { return std::exp(a); }};
  static constexpr Form kLog{"log({0})", [](Wide a, Wide, Wide) { return std::log(a); }};
  static constexpr Form kRsqrt{"rsqrt({0})", [](Wide a, Wide, Wide) { return 1 / std::sqrt(a); }};
  static constexpr Form kAbs{"fabs({0})", [](Wide a, Wide, Wide) { return std::abs(a); }};

  void addStep() {
    static const std::vector<Form> forms{
        kAdd,
        kAdd,
        kSubtract,
        kSubtract,
        kMultiply,
        kMultiply,
        kDivide,
        kDivide,
        kMultiplyAdd,
        kMax,
        kSelectMax,
        kExp,
        kLog,
        kRsqrt,
        kAbs,
        {"fma({0}, {1}, {2})", kMultiplyAdd.value},
        {"{0} * {0}", [](Wide a, Wide, Wide) { return a * a; }},
        {"fmin({0}, {1})", [](Wide a, Wide b, Wide) { return std::fmin(a, b); }},
        {"sqrt({0})", [](Wide a, Wide, Wide) { return std::sqrt(a); }},
        {"sqrt(fabs({0}))", [](Wide a, Wide, Wide) { return std::sqrt(std::abs(a)); }},
        {"1 / (1 + exp(-{0}))", [](Wide a, Wide, Wide) { return 1 / (1 + std::exp(-a)); }},
        {"{0} > 20 ? {0} : log1p(exp({0}))",
         [](Wide a, Wide, Wide) { return a > 20 ? a : std::log1p(std::exp(a)); }},
        {"{0} > 0 ? {0} : {1} * {0}", [](Wide a, Wide b, Wide) { return a > 0 ? a : b * a; }},
        {"{0} < {1} ? {2} : {0}", [](Wide a, Wide b, Wide c) { return a < b ? c : a; }},
        {"fabs({1}) > 0.125f ? {0} / {1} : {2}",
         [](Wide a, Wide b, Wide c) { return std::abs(b) > 0.125 ? a / b : c; }},
        {"{0} - floor({0})", [](Wide a, Wide, Wide) { return a - std::floor(a); }},
        {"rint({0})", [](Wide a, Wide, Wide) { return std::rint(a); }},
        {"through_half({0})", [](Wide a, Wide, Wide) { return a; }},
        {"hypot({0}, {1})", [](Wide a, Wide b, Wide) { return std::hypot(a, b); }},
        {"pow(fabs({0}) + 1, {1})",
         [](Wide a, Wide b, Wide) { return std::pow(std::abs(a) + 1, b); }},
        {"pown({0}, 3)", [](Wide a, Wide, Wide) { return a * a * a; }},
        {"tanh({0})", [](Wide a, Wide, Wide) { return std::tanh(a); }},
        {"erf({0})", [](Wide a, Wide, Wide) { return std::erf(a); }},
        {"atan({0})", [](Wide a, Wide, Wide) { return std::atan(a); }},
        {"asin({0})", [](Wide a, Wide, Wide) { return std::asin(a); }},
        {"sin({0})", [](Wide a, Wide, Wide) { return std::sin(a); }},
        {"cos({0})", [](Wide a, Wide, Wide) { return std::cos(a); }},
        {"cosh({0})", [](Wide a, Wide, Wide) { return std::cosh(a); }},
        {"cbrt({0})", [](Wide a, Wide, Wide) { return std::cbrt(a); }},
        {"exp2({0})", [](Wide a, Wide, Wide) { return std::exp2(a); }},
        {"expm1({0})", [](Wide a, Wide, Wide) { return std::expm1(a); }},
        {"log2({0})", [](Wide a, Wide, Wide) { return std::log2(a); }}};
    const unsigned a = steps_.empty() ? 0 : last();
    const unsigned b = operand();
    const unsigned c = operand();
    const bool swaps = pick(4) == 0;
    apply(forms[pick(forms.size())], swaps ? b : a, swaps ? a : b, c);
  }

  /// One of the folds that kernels are made of. Some leave out a member, which a relation must see.
  void addRowStep() {
    std::vector<unsigned> row(FloatFunction::kRow);
    for (unsigned i = 0; i < row.size(); ++i) row[i] = i;
    const auto fold = [&](const Form& form, std::vector<unsigned> parts) {
      if (pick(6) == 0) parts.erase(parts.begin() + pick(parts.size()));
      for (const bool isTree = pick(2) == 0; parts.size() > 1;) {
        const unsigned joined = apply(form, parts[0], parts[1]);
        parts.erase(parts.begin(), parts.begin() + 2);
        parts.insert(isTree ? parts.end() : parts.begin(), joined);
      }
      return parts[0];
    };
    const auto map = [&](const Form& form, std::vector<unsigned> parts,
                         std::optional<unsigned> second = {}) {
      for (unsigned& part : parts) part = apply(form, part, second.value_or(part));
      return parts;
    };
    if (!steps_.empty() && pick(2) == 0) row = map(pick(2) == 0 ? kMultiply : kAdd, row, last());
    const unsigned chosen = pick(row.size());
    switch (pick(6)) {
      case 0: fold(kAdd, pick(2) == 0 ? row : map(kMultiply, row)); break;
      case 1: {
        const std::vector<unsigned> weights =
            map(kExp, map(kSubtract, row, fold(pick(2) == 0 ? kMax : kSelectMax, row)));
        const unsigned total = fold(kAdd, weights);
        pick(2) == 0 ? apply(kDivide, weights[chosen], total) : apply(kLog, total);
        break;
      }
      case 2: {
        unsigned top = row[0];
        unsigned total = constant(1);
        for (unsigned i = 1; i < row.size(); ++i) {
          const unsigned higher = apply(kMax, top, row[i]);
          const unsigned scale = apply(kExp, apply(kSubtract, top, higher));
          total = apply(kMultiplyAdd, total, scale, apply(kExp, apply(kSubtract, row[i], higher)));
          top = higher;
        }
        apply(kDivide, apply(kExp, apply(kSubtract, row[chosen], top)), total);
        break;
      }
      case 3: {
        const unsigned sum = fold(kAdd, row);
        row = map(kSubtract, row, apply(kDivide, sum, constant(8)));
      }
        [[fallthrough]];
      case 4: {
        const unsigned squares = fold(kAdd, map(kMultiply, row));
        const unsigned mean = apply(kDivide, squares, constant(8));
        apply(kMultiply, row[chosen],
              apply(kRsqrt, apply(kAdd, mean, constant(pick(4) == 0 ? 0 : 1e-5))));
        break;
      }
      default: {
        const std::vector<unsigned> sizes = map(kAbs, row);
        const unsigned whole = fold(pick(2) == 0 ? kAdd : kMax, sizes);
        apply(kDivide, sizes[chosen], pick(2) == 0 ? whole : apply(kMax, whole, constant(1e-5)));
      }
    }
  }

  std::mt19937_64 random_;
  std::string type_;
  std::string text_;
  unsigned width_ = 1;  ///< How many of the inputs it reads.
  std::vector<std::function<Wide(const Values&)>> steps_;
};

}  // namespace

FloatFunction makeFloatFunction(std::uint64_t seed, const std::string& name,
                                const std::string& type) {
  return FloatGrammar(seed, type).make(name);
}

}  // namespace clprove::test
