#include "probes.hpp"

#include <fmt/core.h>

#include <initializer_list>
#include <map>

#include "term/function.hpp"

namespace clprove::test {
namespace {

using namespace term;

const NumberType& typeOf(Scalar scalar) {
  for (const NumberType& type : numberTypes())
    if (type.scalar == scalar) return type;
  throw std::logic_error("no such type");
}

class Catalog {
 public:
  Catalog(const NumberType& type, unsigned lanes) : type_(type), lanes_(lanes) {}

  std::vector<Probe> all() {
    if (type_.scalar.type.isFloat()) {
      operators();
      exactMath();
      approximateMath();
      predicates();
      if (!isHalf()) halfStorage();
      if (lanes_ <= 4) geometry();
    } else {
      integers();
    }
    if (type_.scalar.type == kF32) lowPrecision();
    if (lanes_ == 1) compilerBuiltins();
    if (lanes_ == 1 && type_.scalar.type == kI64) wideIntegers();
    selection();
    conversions();
    if (isHalf()) halves();
    return probes_;
  }

 private:
  using Expressions = std::initializer_list<std::string>;

  void add(const NumberType& result, Expressions expressions, double ulps = 0) {
    for (const std::string& expression : expressions)
      probes_.push_back({expression, result, lanes_, ulps});
  }

  [[nodiscard]] bool isHalf() const { return type_.scalar.type == kF16; }
  [[nodiscard]] std::string vector(const std::string& name) const {
    return vectorName(name, lanes_);
  }
  [[nodiscard]] std::string first(const std::string& operand) const {
    return lanes_ == 1 ? operand : operand + ".s0";
  }
  [[nodiscard]] std::string smallInteger() const {
    if (isHalf()) return "((int)TAME(b) % 9)";
    return fmt::format("(convert_{}(as_{}(b) >> 3) % 9)", vector("int"),
                       vector(integerLike(type_, true).name));
  }

  void integers() {
    const auto [type, isSigned] = type_.scalar;
    add(type_, {"add_sat(a, b)", "sub_sat(a, b)", "mad_sat(a, b, c)", "hadd(a, b)", "rhadd(a, b)",
                "min(a, b)", "max(a, b)", "max(a, " + first("b") + ")", "mul_hi(a, b)",
                "clamp(a, min(b, c), max(b, c))", "rotate(a, b)", "clz(a)", "ctz(a)", "popcount(a)",
                "mad_hi(a, b, (T)0)", "mad_hi((T)(a >> 1), (T)(b >> 1), (T)(c >> 1))"});
    add(integerLike(type_, false), {"abs(a)", "abs_diff(a, b)"});
    if (type == kI32 && !isSigned && lanes_ == 1) byteDots();
    if (type == kI32) add(type_, {"mul24(a >> 8, b >> 8)", "mad24(a >> 8, b >> 26, c >> 2)"});
    if (type != kI64)
      add(typeOf({Type::integer(2 * type.bits()), isSigned}),
          {fmt::format("upsample(a, as_{}(b))", vector(integerLike(type_, false).name))});
    if (isSigned)
      for (const char* vote : {"any(a)", "all(a)"}) probes_.push_back({vote, typeOf({kI32, true})});
  }

  void byteDots() {
    for (const std::string signs : {"uu", "ss", "us", "su"}) {
      const NumberType& result = typeOf({kI32, signs != "uu"});
      const std::string left = signs[0] == 'u' ? "as_uchar4(a)" : "as_char4(a)";
      const std::string right = signs[1] == 'u' ? "as_uchar4(b)" : "as_char4(b)";
      const std::string sum = fmt::format(
          "({{ int4 p = convert_int4({}) * convert_int4({}); ({})(p.x + p.y + p.z + p.w); }})",
          left, right, result.name);
      const std::string packed = fmt::format("_4x8packed_{}_{}(a, b", signs, result.name);
      for (const std::string& call : {packed, fmt::format("({}, {}", left, right)}) {
        probes_.push_back({.expression = "dot" + call + ")", .result = result, .definition = sum});
        probes_.push_back({.expression = fmt::format("dot_acc_sat{}, ({})c)", call, result.name),
                           .result = result,
                           .definition = fmt::format("add_sat({}, ({})c)", sum, result.name)});
      }
    }
  }

  void operators() { add(type_, {"a + b", "a - b", "a * b", "a / b", "-a", "a < b ? a : c"}); }

  void exactMath() {
    add(type_, {"fabs(a)",
                "ceil(a)",
                "floor(a)",
                "trunc(a)",
                "rint(a)",
                "round(a)",
                "fdim(a, b)",
                "fma(a, b, c)",
                "copysign(a, b)",
                "nextafter(a, b)",
                "logb(a)",
                "sign(a)",
                "step(a, b)",
                "step(" + first("a") + ", b)",
                "nan((U)1)",
                "(fract(a, (T*)scratch), *(T*)scratch)",
                "modf(a, (T*)scratch)",
                "(modf(a, (T*)scratch), *(T*)scratch)",
                "frexp(a, (" + vector("int") + "*)scratch)",
                "fmod(TAME(a), TAME(b))",
                "remainder(TAME(a), TAME(b))",
                "ldexp(a, -3)",
                "ldexp(a, " + smallInteger() + ")"});
    add(typeOf({kI32, true}),
        {"ilogb(isnan(a) ? (T)1 : a)",
         fmt::format("(frexp(a, ({0}*)scratch), *({0}*)scratch)", vector("int"))});
    const std::size_t ordered = probes_.size();
    add(type_, {"fmin(a, b)", "fmax(a, b)", "fmax(a, " + first("b") + ")", "maxmag(a, b)",
                "minmag(a, b)", "min(TAME(a), TAME(b))", "max(TAME(a), TAME(b))",
                "clamp(a, fmin(TAME(b), TAME(c)), fmax(TAME(b), TAME(c)))"});
    // PoCL drops the sign of fract(-0), which the specification keeps.
    add(type_, {"fract(a, (T*)scratch)"});
    for (std::size_t i = ordered; i < probes_.size(); ++i) probes_[i].eitherZero = true;
  }

  // These check the nominal values, which replays and device checks rest on.
  void approximateMath() {
    using enum Function;
    for (unsigned i = 0; i < static_cast<unsigned>(Imprecise); ++i) {
      const auto function = static_cast<Function>(i);
      const double ulps = allowedUlps(function);
      if (ulps == 0 || function == Lgamma) continue;
      // The nominal value of `hypot` is its formula, whose squares underflow in a half.
      if (function == Hypot && isHalf()) continue;
      const bool takesFloat = function == Atan2 || function == Atan2pi || function == Hypot ||
                              function == Pow || function == Powr;
      const std::string second = function == Pown || function == Rootn ? ", " + smallInteger()
                                 : takesFloat                          ? ", TAME(b)"
                                                                       : "";
      add(type_, {fmt::format("{}(TAME(a){})", name(function), second)}, ulps + 2);
    }
    add(type_,
        {"sqrt(a)", "degrees(TAME(a))", "radians(TAME(a))", "pown(TAME(a), 3)",
         "pow(SIZE(a), (T)0.5f)", "pow(TAME(a), (T)-2)", "mad(SIZE(a), SIZE(b), SIZE(c))",
         "sincos(TAME(a), (T*)scratch)", "(sincos(TAME(a), (T*)scratch), *(T*)scratch)",
         "mix(SIZE(a), SIZE(b), (T)0.25f)", "smoothstep((T)-1, SIZE(a), TAME(b))"},
        20);
    const std::string integers = fmt::format("({}*)scratch", vector("int"));
    add(type_, {"lgamma(SIZE(a) + 3)", "lgamma_r(SIZE(a) + 3, " + integers + ")"}, 20);
    add(type_, {"remquo(TAME(a), TAME(b), " + integers + ")"});
    // Only three bits of the quotient are common to all versions of the language.
    add(typeOf({kI32, true}),
        {fmt::format("(remquo(TAME(a), TAME(b), {0}), *{0} % 8)", integers),
         fmt::format("(lgamma_r(floor(TAME(a)) + (T)0.5f, {0}), *{0})", integers)});
  }

  void lowPrecision() {
    constexpr double kUlps = 8192;
    for (const std::string prefix : {"native_", "half_"}) {
      for (const char* name : {"cos", "exp", "exp2", "exp10", "log", "log2", "log10", "recip",
                               "rsqrt", "sin", "sqrt", "tan"})
        add(type_, {prefix + name + "(SIZE(a) / 4)"}, kUlps);
      add(type_, {prefix + "divide(TAME(a), TAME(b))", prefix + "powr(SIZE(a), TAME(b) / 32)"},
          kUlps);
    }
    if (lanes_ > 4) return;
    for (const char* measure : {"fast_length(TAME(a))", "fast_distance(TAME(a), TAME(b))"})
      probes_.push_back({measure, type_, 1, kUlps});
    add(type_, {"fast_normalize(TAME(a))"}, kUlps);
  }

  /// Clang's own, which it turns into intrinsics.
  void compilerBuiltins() {
    if (type_.scalar.type == kI32) {
      add(type_, {"__builtin_clz(a | 1)", "__builtin_ctz(a | 1 << 30)", "__builtin_popcount(a)",
                  "__builtin_bswap32(a)", "__builtin_bitreverse32(a)",
                  "__builtin_elementwise_min(a, b)", "__builtin_elementwise_max(a, b)"});
    }
    if (type_.scalar.type != kF32) return;
    for (const char* name : {"ceil", "fabs", "floor", "nearbyint", "rint", "round", "trunc"})
      add(type_, {fmt::format("__builtin_{}f(a)", name)});
    add(type_, {"__builtin_elementwise_roundeven(a)", "__builtin_copysignf(a, b)",
                "__builtin_fmaf(a, b, c)"});
    for (const char* name : {"cos", "exp", "exp2", "log", "log10", "log2", "sin", "sqrt"})
      add(type_, {fmt::format("__builtin_{}f(SIZE(a))", name)}, 6);
    add(type_,
        {"__builtin_powf(SIZE(a), TAME(b))", "__builtin_powif(TAME(a), 3)", "__builtin_fminf(a, b)",
         "__builtin_fmaxf(a, b)", "SIZE(a) * SIZE(b) + SIZE(c)"},
        6);
  }

  /// `long long`, which has 128 bits and the signedness of the operands here.
  void wideIntegers() {
    const std::string wide = type_.scalar.isSigned ? "long long" : "unsigned long long";
    const auto addWords = [&](const std::string& expression) {
      for (const char* shift : {"0", "64"})
        add(type_, {fmt::format("({{ {} x = a, y = b, z = x * y; ({}) >> {}; }})", wide, expression,
                                shift)});
    };
    for (const char* expression :
         {"x + y", "x - y", "z", "z - c", "(unsigned long long)z * (z ^ c)", "(z | c) & ~x",
          "(unsigned long long)z << c", "z >> c", "y ? x / y : 0", "y ? x % y : 0"})
      addWords(expression);
    for (const char* order : {"==", "!=", "<", "<=", ">", ">="})
      add(type_, {fmt::format("({0})a * b {1} ({0})c", wide, order)});
    add(typeOf({kF64}), {fmt::format("(double)({})a", wide)});
    add(type_, {fmt::format("({})((int)(a >> 34) * 1000.25) >> 3", wide)});
  }

  /// PoCL computes these probes in double precision and rounds the result. That defines all but
  /// the ones that depend on the format.
  void halves() {
    const std::map<std::string, std::string> definitions{
        {"nextafter(a, b)",
         "isunordered(a, b) ? NAN : a == b ? b : a == 0 ? copysign(0x1p-24, b) : "
         "halfOf(halfBits(a) + ((a < b) == (a > 0) ? 1 : -1))"},
        {"fract(a, (T*)scratch)", "isnan(a) ? a : fmin(fract(a, scratch), 0x1.ffcp-1)"},
        {"nan((U)1)", "NAN"},
        {"isnormal(a)", "isfinite(a) && fabs(a) >= 0x1p-14"},
        {"bitselect(a, b, c)",
         "halfOf(bitselect(((global ushort*)as)[i], ((global ushort*)bs)[i], ((global "
         "ushort*)cs)[i]))"},
        {"select(a, b, as_short(c))", "halfBits(c) ? b : a"},
        {"select(a, b, as_ushort(c))", "halfBits(c) ? b : a"}};
    for (Probe& probe : probes_)
      if (definitions.contains(probe.expression))
        probe.definition = definitions.at(probe.expression);
    for (const char* operand : {"(float)a * (float)b", "(double)a * b", "convert_short_sat(a) * 3",
                                "(ulong)convert_ushort_sat(a) + 1"}) {
      add(type_, {fmt::format("(T)({})", operand)});
      for (const char* rounding : {"", "_rte", "_rtz", "_rtp", "_rtn"}) {
        add(type_, {fmt::format("convert_half{}({})", rounding, operand)});
        probes_.back().definition = fmt::format(
            "(vstore_half{}((double)({}), 0, (half*)scratch), vload_half(0, (half*)scratch))",
            rounding, operand);
      }
    }
  }

  void predicates() {
    const NumberType& result = lanes_ == 1 ? typeOf({kI32, true}) : integerLike(type_, true);
    for (const char* name : {"isequal", "isnotequal", "isless", "islessequal", "isgreater",
                             "isgreaterequal", "islessgreater", "isordered", "isunordered"})
      add(result, {fmt::format("{}(a, b)", name)});
    add(result, {"isfinite(a)", "isinf(a)", "isnan(a)", "isnormal(a)", "signbit(a)"});
  }

  void halfStorage() {
    const auto roundTrip = [&](const char* form, const char* rounding) {
      return fmt::format("({0}{1}(a, 1, (half*)scratch), {2}(1, (half*)scratch))",
                         vector(fmt::format("vstore{}_half", form)), rounding,
                         vector(fmt::format("vload{}_half", form)));
    };
    for (const char* rounding : {"", "_rte", "_rtz", "_rtp", "_rtn"}) {
      add(typeOf({kF32}), {roundTrip("", rounding)});
      if (lanes_ > 1) add(typeOf({kF32}), {roundTrip("a", rounding)});
    }
  }

  void geometry() {
    for (const char* measure :
         {"dot(SIZE(a), SIZE(b))", "length(TAME(a))", "distance(TAME(a), TAME(b))"})
      probes_.push_back({measure, type_, 1, 16});
    add(type_, {"normalize(TAME(a))"}, 16);
    if (lanes_ >= 3)
      probes_.push_back({"cross(rint(TAME(a)), rint(TAME(b)))", type_, lanes_, 0, true});
  }

  void selection() {
    const std::string asSigned = "as_" + vector(integerLike(type_, true).name);
    const std::string asUnsigned = "as_" + vector(integerLike(type_, false).name);
    add(type_, {"bitselect(a, b, c)", "select(a, b, " + asSigned + "(c))",
                "select(a, b, " + asUnsigned + "(c))"});
    if (lanes_ == 1) return;
    add(type_, {fmt::format("(vstore{0}(a, 0, ({1}*)scratch), vstore{0}(b, 1, ({1}*)scratch), "
                            "vload{0}(0, ({1}*)scratch + 1))",
                            lanes_, type_.name)});
    if (lanes_ != 3)
      add(type_, {"shuffle(a, " + asUnsigned + "(c))", "shuffle2(a, b, " + asUnsigned + "(c))"});
  }

  void conversions() {
    const bool fromFloat = type_.scalar.type.isFloat();
    for (const NumberType& to : numberTypes()) {
      const std::string convert = "convert_" + vector(to.name);
      const bool toFloat = to.scalar.type.isFloat();
      for (const char* rounding : {"", "_rte", "_rtz", "_rtp", "_rtn"}) {
        if (*rounding != 0 && !fromFloat && !toFloat) continue;
        // Without saturation, a float must lie in the range of the integer type.
        add(to, {convert + rounding + (fromFloat && !toFloat ? "(SIZE(a))" : "(a)")});
        if (!toFloat) add(to, {convert + "_sat" + rounding + "(a)"});
      }
    }
  }

  const NumberType& type_;
  unsigned lanes_;
  std::vector<Probe> probes_;
};

}  // namespace

const std::vector<NumberType>& numberTypes() {
  static const std::vector<NumberType> types{
      {"char", {kI8, true}}, {"uchar", {kI8}},  {"short", {kI16, true}}, {"ushort", {kI16}},
      {"int", {kI32, true}}, {"uint", {kI32}},  {"long", {kI64, true}},  {"ulong", {kI64}},
      {"float", {kF32}},     {"double", {kF64}}};
  return types;
}

const NumberType& halfType() {
  static const NumberType type{"half", {kF16}};
  return type;
}

const NumberType& integerLike(const NumberType& type, bool isSigned) {
  return typeOf({Type::integer(type.scalar.type.bits()), isSigned});
}

std::string vectorName(const std::string& scalar, unsigned lanes) {
  return lanes == 1 ? scalar : scalar + std::to_string(lanes);
}

std::vector<Probe> probesFor(const NumberType& type, unsigned lanes) {
  return Catalog(type, lanes).all();
}

}  // namespace clprove::test
