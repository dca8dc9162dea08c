#pragma once

#include <absl/container/inlined_vector.h>

#include "term/normal/expressions.hpp"

namespace clprove::term::normal {

using Runs = absl::InlinedVector<Run, 4>;

/// Gathers the members of a sum (`op` is Add) or of a set, whose constants are the caller's care.
class Collector {
 public:
  Collector(Expressions& table, Rationals& rationals, Op op, Type type)
      : table_(table), ring_(rationals, op == Op::Add ? type : kI64), op_(op), type_(type) {}

  /// Adds the members of a collection of the same kind, and anything else as one member. In a set,
  /// a coefficient of -1 takes away what was added once.
  void add(Expr expr, Coefficient coefficient = 1) {
    if (table_.is(expr, Kind::Collection, op_) || table_.is(expr, Kind::Number)) {
      addParts(expr, coefficient);
    } else {
      push({table_.rank(expr), 1, coefficient});
    }
  }
  void addConstant(Coefficient value) { constant_ = ring_.add(constant_, value); }

  [[nodiscard]] const Ring& ring() const { return ring_; }
  /// The members so far, each once and in order.
  const Runs& merged();
  /// The sum.
  Expr finish();
  /// The set with this constant, which may be kNoExpr; kNoExpr if it is empty.
  Expr finish(Expr constant);

 private:
  void addParts(Expr expr, Coefficient coefficient);
  void push(const Run& run) {
    if (!runs_.empty()) {
      Run& last = runs_.back();
      if (last.first + last.count == run.first && last.coefficient == run.coefficient) {
        last.count += run.count;
        return;
      }
      isOrdered_ = isOrdered_ && last.first + last.count <= run.first;
    }
    isOrdered_ = isOrdered_ && (op_ == Op::Add ? run.coefficient != 0 : run.coefficient == 1);
    runs_.push_back(run);
  }
  void emit(std::uint32_t first, std::uint32_t end, Coefficient coefficient);

  Expressions& table_;
  Ring ring_;
  Op op_;
  Type type_;
  Runs runs_;
  bool isOrdered_ = true;  ///< And every run is one that `merged` would give.
  Coefficient constant_ = 0;
};

}  // namespace clprove::term::normal
