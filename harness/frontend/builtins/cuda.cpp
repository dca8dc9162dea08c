// The primitives of cuda/include/clprove/primitives.h, and the C library's mathematics.
#include <algorithm>
#include <array>
#include <utility>

#include "frontend/builtins/table.hpp"

namespace clprove::frontend::builtins {
namespace {

constexpr std::string_view kPrimitivePrefix = "__clprove_";

/// The functions of doubles that mean what OpenCL's of the same name do. With an `f` they are of
/// floats. The errors that a proof allows them cover those in CUDA's programming guide.
constexpr std::array kCFunctions{
    "acos",  "acosh",    "asin",      "asinh", "atan",      "atan2", "atanh",  "cbrt",
    "ceil",  "copysign", "cos",       "cosh",  "cospi",     "erf",   "erfc",   "exp",
    "exp10", "exp2",     "expm1",     "fabs",  "fdim",      "floor", "fma",    "fmax",
    "fmin",  "fmod",     "hypot",     "ldexp", "lgamma",    "log",   "log10",  "log1p",
    "log2",  "logb",     "nextafter", "pow",   "remainder", "rint",  "round",  "rsqrt",
    "sin",   "sinh",     "sinpi",     "sqrt",  "tan",       "tanh",  "tgamma", "trunc"};

/// The built-in for a function of the C library; empty if there is none.
std::string_view builtinOfC(std::string_view symbol) {
  const auto isNamed = [&](std::string_view name) {
    return symbol.starts_with(name) && (symbol == name || symbol.substr(name.size()) == "f");
  };
  if (const auto* found = std::ranges::find_if(kCFunctions, isNamed); found != kCFunctions.end())
    return *found;
  if (isNamed("nearbyint")) return "rint";
  if (isNamed("scalbn")) return "ldexp";
  return {};
}

/// The headers give every mode as a literal.
term::Rounding roundingOf(const Code& code, Reg mode) {
  return static_cast<term::Rounding>(code.known(mode).value());
}

Reg toFloatWithMode(Code& code, const Lane& x) {
  const term::Rounding rounding = roundingOf(code, x.b);
  if (code.type(x.a).isFloat()) return code.convertFloat(x.a, x.result, rounding);
  return code.compute(x.bySign(Op::SToF, Op::UToF), x.result, {x.a},
                      static_cast<std::uint8_t>(rounding));
}

/// A host's calling convention passes a bfloat16 as an integer.
void addBfloatPrimitives(Table& table) {
  table.addLanewise("to_bfloat", "ni", [](Code& code, Lane x) {
    const Type passed = std::exchange(x.result, term::kBF16);
    return code.bitcast(toFloatWithMode(code, x), passed);
  });
  table.addLanewise("from_bfloat", "f", [](Code& code, const Lane& x) {
    return code.convertFloat(code.bitcast(x.a, term::kBF16), x.result);
  });
  table.addLanewise("bfloat_fma", "fff", [](Code& code, const Lane& x) {
    Lanes operands{x.a, x.b, x.c};
    for (Reg& operand : operands) operand = code.bitcast(operand, term::kBF16);
    return code.bitcast(code.compute(Op::Fma, term::kBF16, operands), x.result);
  });
}

void addNumberPrimitives(Table& table) {
  for (const char* name : {"to_half", "to_float", "to_double"})
    table.addLanewise(name, "ni", toFloatWithMode);
  table.addLanewise("to_whole", "fi", [](Code& code, const Lane& x) {
    const term::Rounding rounding = roundingOf(code, x.b);
    return rounding == term::Rounding::TowardZero ? x.a : code.round(x.a, rounding);
  });
  table.addLanewise("bits", "n",
                    [](Code& code, const Lane& x) { return code.bitcast(x.a, x.result); });
  table.addLanewise("choose", "inn",
                    [](Code& code, const Lane& x) { return code.ite(x.a, x.b, x.c); });
  table.add("imprecise", "fiff", [](Code& code, const Use& use) {
    return Lanes{code.imprecise(use.scalar(0), {use.scalar(1), use.scalar(2), use.scalar(3)})};
  });
  table.add("within", "fffi", [](Code& code, const Use& use) {
    return Lanes{code.within(use.scalar(0), use.scalar(1), use.scalar(2), use.scalar(3))};
  });
}

/// The functions of C with an integer result. A device has them from our headers, but a host and
/// `std::` reach the C library's or LLVM's.
void addIntegersOfC(Table& table) {
  for (const char* name : {"c.abs", "c.labs", "c.llabs"})
    table.addLanewise(name, "i", [](Code& code, const Lane& x) {
      return code.ite(code.isNegative(x.a), code.apply(Op::Sub, code.integerLike(x.a, 0), x.a),
                      x.a);
    });
  const auto addRounding = [&](const std::string& name, term::Rounding rounding) {
    for (const std::string& form : {"c.l" + name, "c.l" + name + "f", "c.ll" + name,
                                    "c.ll" + name + "f", "llvm.l" + name, "llvm.ll" + name})
      table.addLanewise(form, "f", [rounding](Code& code, const Lane& x) {
        return code.compute(Op::FToS, x.result, {code.round(x.a, rounding)});
      });
  };
  addRounding("rint", term::Rounding::NearestEven);
  addRounding("round", term::Rounding::NearestAway);
}

const Table& cudaTable() {
  static const Table table = [] {
    Table all;
    addNumberPrimitives(all);
    addBfloatPrimitives(all);
    addIntegersOfC(all);
    addCudaAtomics(all);
    addWarpFunctions(all);
    for (const char* name : {"arbitrary", "printf", "vprintf"})
      all.add(name, "*",
              [](Code& code, const Use& use) { return Lanes{code.arbitrary(use.resultType)}; });
    all.add("assert", "i", [](Code& code, const Use& use) {
      code.append({.opcode = ir::Opcode::Assert, .operands = {code.isNonZero(use.scalar(0))}});
      return Lanes{};
    });
    all.add("space_of", "p", [](Code& code, const Use& use) {
      return Lanes{code.define({.opcode = ir::Opcode::SpaceOf,
                                .operands = {use.pointer(0).object},
                                .type = term::kI32})};
    });
    return all;
  }();
  return table;
}

/// A call whose symbol is "KIND:TEXT", with a condition as its argument.
std::optional<Lanes> lowerStatement(Emitter& emitter, const Call& call, std::string_view symbol) {
  const std::string_view kind = symbol.substr(0, symbol.find(':'));
  const std::string text(symbol.substr(kind.size() + 1));
  if (kind == "unsupported") {
    emitter.unsupported(text);
  } else if (kind == "assumes") {
    emitter.assumption(text);
  } else if (kind == "requires") {
    emitter.append({.opcode = ir::Opcode::Require,
                    .operands = call.arguments.at(0),
                    .immediate = emitter.message(text)});
  } else {
    return std::nullopt;
  }
  return Lanes{};
}

}  // namespace

std::optional<Lanes> lowerCudaBuiltin(Emitter& emitter, const Call& call) {
  const std::string_view symbol = call.symbol;
  std::string_view name = sourceName(symbol);
  if (name.starts_with(kPrimitivePrefix)) {
    const std::string_view whole = name;
    name.remove_prefix(kPrimitivePrefix.size());
    if (name.find(':') != std::string_view::npos) return lowerStatement(emitter, call, name);
    if (auto result = lowerFrom(cudaTable(), name, emitter, call)) return result;
    if (auto result = lowerFrom(builtinTable(), name, emitter, call)) return result;
    return lowerFrom(builtinTable(), whole, emitter, call);
  }
  if (symbol == "llvm.nvvm.barrier0") return lowerFrom(cudaTable(), "block_barrier", emitter, call);
  if (symbol == "printf" || symbol == "vprintf" || symbol.starts_with("llvm.")) {
    if (auto result = lowerFrom(cudaTable(), name, emitter, call)) return result;
  }
  if (symbol.starts_with("llvm.") || name.starts_with("__"))
    return lowerFrom(builtinTable(), name, emitter, call);
  if (const std::string_view builtin = builtinOfC(symbol); !builtin.empty())
    return lowerFrom(builtinTable(), builtin, emitter, call);
  const std::string ofC = "c." + std::string(symbol);
  return lowerFrom(cudaTable(), ofC, emitter, call);
}

}  // namespace clprove::frontend::builtins
