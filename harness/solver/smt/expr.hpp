#pragma once

#include <z3.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace clprove::solver::smt {

/// Z3 refused a call, or ran out of memory.
class Failure : public std::runtime_error {
 public:
  explicit Failure(Z3_context context)
      : std::runtime_error(Z3_get_error_msg(context, Z3_get_error_code(context))) {}
};

/// A counted reference to one of Z3's objects.
///
/// z3++.h is not used because in 4.8.12 its move assignment leaks the old value, and a context
/// with a leaked chain takes quadratic time to destroy.
template <typename Object, void (*Acquire)(Z3_context, Object), void (*Release)(Z3_context, Object)>
class Handle {
 public:
  Handle() = default;
  Handle(Z3_context context, Object object) : context_(context), object_(object) {
    if (object == nullptr) throw Failure(context);
    Acquire(context, object);
  }
  Handle(const Handle& other) : context_(other.context_), object_(other.object_) {
    if (object_ != nullptr) Acquire(context_, object_);
  }
  Handle(Handle&& other) noexcept
      : context_(other.context_), object_(std::exchange(other.object_, nullptr)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(context_, other.context_);
    std::swap(object_, other.object_);
    return *this;
  }
  ~Handle() {
    if (object_ != nullptr) Release(context_, object_);
  }

  operator Object() const { return object_; }
  [[nodiscard]] bool empty() const { return object_ == nullptr; }
  [[nodiscard]] Z3_context context() const { return context_; }

 private:
  Z3_context context_ = nullptr;
  Object object_ = nullptr;
};

using Expr = Handle<Z3_ast, Z3_inc_ref, Z3_dec_ref>;
using Model = Handle<Z3_model, Z3_model_inc_ref, Z3_model_dec_ref>;

class Sort {
 public:
  Sort(Z3_context context, Z3_sort sort)
      : sort_(sort), owner_(context, Z3_sort_to_ast(context, sort)) {}
  operator Z3_sort() const { return sort_; }

 private:
  Z3_sort sort_;
  Expr owner_;
};

/// Calls one of the `Z3_mk_` functions in the context of its first operand.
template <typename Maker, typename... Rest>
Expr make(Maker maker, const Expr& first, const Rest&... rest) {
  return {first.context(), maker(first.context(), first, rest...)};
}

Sort sortOf(const Expr& expr);
bool isBoolean(const Expr& expr);
bool isTrue(const Expr& expr);
bool isFalse(const Expr& expr);
bool isNumeral(const Expr& expr);
/// The value in a model that is completed as needed.
Expr valueIn(const Model& model, const Expr& expr);

// The connectives fold `true` and `false`, so that cases which cannot arise cost nothing.
Expr operator!(const Expr& a);
Expr operator&&(const Expr& a, const Expr& b);
Expr operator||(const Expr& a, const Expr& b);
Expr implies(const Expr& a, const Expr& b);
Expr ite(const Expr& condition, const Expr& a, const Expr& b);
Expr equal(const Expr& a, const Expr& b);

// Arithmetic on integers, reals or bit-vectors; the last compare as unsigned.
Expr operator+(const Expr& a, const Expr& b);
Expr operator-(const Expr& a, const Expr& b);
Expr operator-(const Expr& a);
Expr operator*(const Expr& a, const Expr& b);
Expr operator<(const Expr& a, const Expr& b);
Expr operator<=(const Expr& a, const Expr& b);
/// A number of the sort of `model`.
Expr like(const Expr& model, std::uint64_t value);
Expr isZero(const Expr& a);
/// Of an integer or a real.
Expr magnitude(const Expr& a);

// Bit-vectors.
unsigned widthOf(const Expr& a);
Expr operator&(const Expr& a, const Expr& b);
Expr operator|(const Expr& a, const Expr& b);
Expr extract(const Expr& a, unsigned from, unsigned count);
Expr bit(const Expr& a, unsigned position);
Expr topBit(const Expr& a);
/// Truncates or extends.
Expr resize(const Expr& a, unsigned width, bool isSigned = false);

}  // namespace clprove::solver::smt
