#include "probes.hpp"

#include <fmt/core.h>

#include <initializer_list>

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
      exactMath();
      approximateMath();
      predicates();
      halfStorage();
      if (lanes_ <= 4) geometry();
    } else {
      integers();
    }
    selection();
    conversions();
    return probes_;
  }

 private:
  using Expressions = std::initializer_list<std::string>;

  void add(const NumberType& result, Expressions expressions, double ulps = 0) {
    for (const std::string& expression : expressions)
      probes_.push_back({expression, result, lanes_, ulps});
  }

  [[nodiscard]] std::string vector(const std::string& name) const {
    return vectorName(name, lanes_);
  }
  [[nodiscard]] std::string first(const std::string& operand) const {
    return lanes_ == 1 ? operand : operand + ".s0";
  }
  [[nodiscard]] std::string smallInteger() const {
    return fmt::format("(convert_{}(as_{}(b) >> 3) % 9)", vector("int"),
                       vector(integerLike(type_, true).name));
  }

  void integers() {
    const auto [type, isSigned] = type_.scalar;
    add(type_, {"add_sat(a, b)", "sub_sat(a, b)", "mad_sat(a, b, c)", "hadd(a, b)", "rhadd(a, b)",
                "min(a, b)", "max(a, b)", "max(a, " + first("b") + ")", "mul_hi(a, b)",
                "clamp(a, min(b, c), max(b, c))", "rotate(a, b)", "clz(a)", "popcount(a)",
                "mad_hi(a, b, (T)0)", "mad_hi((T)(a >> 1), (T)(b >> 1), (T)(c >> 1))"});
    add(integerLike(type_, false), {"abs(a)", "abs_diff(a, b)"});
    if (type == kI32) add(type_, {"mul24(a >> 8, b >> 8)", "mad24(a >> 8, b >> 26, c >> 2)"});
    if (type != kI64)
      add(typeOf({Type::integer(2 * type.bits()), isSigned}),
          {fmt::format("upsample(a, as_{}(b))", vector(integerLike(type_, false).name))});
    if (isSigned)
      for (const char* vote : {"any(a)", "all(a)"}) probes_.push_back({vote, typeOf({kI32, true})});
  }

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
    for (const char* rounding : {"", "_rte", "_rtz", "_rtp", "_rtn"})
      add(typeOf({kF32}), {roundTrip("", rounding)});
    if (lanes_ > 1) add(typeOf({kF32}), {roundTrip("a", "")});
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
