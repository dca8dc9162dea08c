#include "frontend/builtins/table.hpp"

namespace clprove::frontend::builtins {
namespace {

/// Reverses the order of the `unit`-bit pieces of a value.
void addReversal(Table& table, const char* name, unsigned unit) {
  table.addLanewise(name, "i", [unit](Code& code, const Lane& x) {
    const auto piece = [&](unsigned low) {
      return code.compute(Op::Extract, Type::integer(unit), {x.a}, static_cast<std::uint8_t>(low));
    };
    Reg result = piece(0);
    for (unsigned low = unit; low < x.result.bits(); low += unit)
      result = code.compute(Op::Concat, Type::integer(low + unit), {result, piece(low)});
    return result;
  });
}

/// The second operand says that the count is undefined for zero.
void addZeroCount(Table& table, const char* name, Op op) {
  table.addLanewise(name, "ii", [op](Code& code, const Lane& x) {
    return code.definedIf(code.either(code.negate(x.b), code.isNonZero(x.a)), code.apply(op, x.a),
                          {x.a});
  });
}

}  // namespace

void addIntrinsics(Table& table) {
  for (const std::string name :
       {"ceil", "copysign", "cos", "exp", "exp2", "fabs", "floor", "fma", "log", "log10", "log2",
        "pow", "rint", "round", "sin", "sqrt", "trunc"})
    table.alias("llvm." + name, name);
  table.alias("llvm.minnum", "fmin");
  table.alias("llvm.maxnum", "fmax");
  table.alias("llvm.nearbyint", "rint");
  table.alias("llvm.roundeven", "rint");
  table.alias("llvm.powi", "pown");
  table.alias("llvm.ctpop", "popcount");
  // The compiler relies on the condition, so it has to be true.
  table.alias("llvm.assume", "__assert");

  table.addOperator("llvm.smin", "ii", Op::SMin);
  table.addOperator("llvm.smax", "ii", Op::SMax);
  table.addOperator("llvm.umin", "ii", Op::UMin);
  table.addOperator("llvm.umax", "ii", Op::UMax);
  addZeroCount(table, "llvm.ctlz", Op::LeadingZeros);
  addZeroCount(table, "llvm.cttz", Op::TrailingZeros);
  addReversal(table, "llvm.bswap", 8);
  addReversal(table, "llvm.bitreverse", 1);
}

}  // namespace clprove::frontend::builtins
