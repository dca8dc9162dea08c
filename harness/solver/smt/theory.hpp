#pragma once

#include <memory>
#include <string>

#include "solver/smt/encoding.hpp"
#include "solver/smt/formula.hpp"
#include "term/store.hpp"

namespace clprove::solver::smt {

using Wide = __int128;

/// A term as Z3 sees it.
struct Value {
  Expr expr;
  /// Real view: the float is an infinity of the sign of `expr`, or NaN if that is 0.
  Expr special;
  /// Integers as numbers: `expr` lies within these, and is the term's value modulo 2^bits.
  Wide low = 0;
  Wide high = 0;
};

/// One node with its operands encoded. Absent operands are empty.
struct Operation {
  const term::Store& store;
  term::Node node;         ///< A constant operand of a commutative operator is `b`.
  term::Type operandType;  ///< Of `a`.
  Value a, b, c;
  /// A Bitcast of cells that the question reads as nothing but floats, as it does those in a
  /// struct.
  bool isFloatInput = false;

  /// For an uninterpreted function that stands for this operator at these types.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::vector<Expr> operands() const;
};

/// The meaning of either the integers or the floats.
class Theory {
 public:
  virtual ~Theory() = default;
  virtual Value constant(term::Type type, std::uint64_t bits) = 0;
  /// The cell that the uninterpreted function `name` gives for `index`, within the symbol's range.
  virtual Value cell(const term::Symbol& symbol, const std::string& name,
                     const std::vector<Expr>& index) = 0;
  /// Predicates give a Boolean.
  virtual Value apply(const Operation& operation) = 0;
  /// The bits nearest to the value in a model.
  virtual std::uint64_t read(const Model& model, const Value& value, term::Type type) = 0;
};

/// What the float theories need of the integers.
class IntegerTheory : public Theory {
 public:
  virtual Value fromTruth(const Expr& condition) = 0;
  /// An expression that is equal for equal integers, and only for those.
  virtual Expr canonical(const Value& value, term::Type type) = 0;
  virtual Value uninterpreted(const std::string& name, const std::vector<Expr>& arguments,
                              term::Type type) = 0;
  virtual Expr toBits(const Value& value, term::Type type) = 0;
  virtual Value fromBits(const Expr& bits, term::Type type) = 0;
  virtual Expr toReal(const Value& value, term::Scalar scalar) = 0;
};

class FloatTheory : public Theory {
 public:
  /// What the result of `operation` may be once it is rounded, if `apply` left that out.
  virtual Value round(const Operation& /*operation*/, const Value& exact) { return exact; }
  /// Rules out the model if it gives an input a value that no float has, and says whether it did.
  virtual bool excludeGap(const Model& /*model*/, const Value& /*input*/, term::Type /*type*/) {
    return false;
  }
};

std::unique_ptr<IntegerTheory> bitsTheory(Formula& formula, Encoding::Detail detail);
std::unique_ptr<IntegerTheory> numbersTheory(Formula& formula, Encoding::Detail detail);
std::unique_ptr<FloatTheory> ieeeTheory(Formula& formula, IntegerTheory& integers,
                                        Encoding::Detail detail);
std::unique_ptr<FloatTheory> realTheory(Formula& formula, IntegerTheory& integers,
                                        Encoding::Detail detail);

}  // namespace clprove::solver::smt
