// The functions that the front end lowers itself. All else in the library is written over these.
// `__clprove_NAME` is the built-in NAME of frontend/builtins.
#pragma once

#define __CLPROVE_PRIMITIVE __host__ __device__

// A text travels in the name of the function that is called.
#define __CLPROVE_JOIN(a, b) a##b
#define __CLPROVE_SAY_AS(number, kind, text, condition)                                    \
  do {                                                                                     \
    __CLPROVE_PRIMITIVE void __CLPROVE_JOIN(__clprove_say,                                 \
                                            number)(bool) asm("__clprove_" kind ":" text); \
    __CLPROVE_JOIN(__clprove_say, number)(condition);                                      \
  } while (false)
/// To reach it makes the verdict `unknown`. The text names what is not supported.
#define __CLPROVE_UNSUPPORTED(text) __CLPROVE_SAY_AS(__COUNTER__, "unsupported", text, true)
/// The text is listed with the verdict.
#define __CLPROVE_ASSUMES(text) __CLPROVE_SAY_AS(__COUNTER__, "assumes", text, true)
/// Behaviour is undefined without the condition. The text says what was done.
#define __CLPROVE_REQUIRE(condition, text) \
  __CLPROVE_SAY_AS(__COUNTER__, "requires", text, condition)

#define __CLPROVE_EACH_WORD(F) \
  F(int) F(unsigned) F(long) F(unsigned long) F(long long) F(unsigned long long)
#define __CLPROVE_EACH_FLOAT(F) F(float) F(double)
#define __CLPROVE_EACH_NUMBER(F) \
  F(unsigned char) F(short) F(unsigned short) __CLPROVE_EACH_WORD(F) __CLPROVE_EACH_FLOAT(F)

// The values of these enumerations are those that frontend/builtins expects.
enum { __clprove_block = 1, __clprove_device = 2, __clprove_system = 3 };
/// Added to the scope of an atomic whose cell may be a thread's own.
enum { __clprove_anywhere = 8 };
enum { __clprove_rn, __clprove_rz, __clprove_ru, __clprove_rd };
enum { __clprove_from, __clprove_up, __clprove_down, __clprove_across };
enum { __clprove_add, __clprove_least, __clprove_most, __clprove_and, __clprove_or, __clprove_xor };
enum { __clprove_total, __clprove_inclusive, __clprove_exclusive };

__CLPROVE_PRIMITIVE unsigned long __clprove_get_local_id(unsigned);
__CLPROVE_PRIMITIVE unsigned long __clprove_get_group_id(unsigned);
__CLPROVE_PRIMITIVE unsigned long __clprove_get_local_size(unsigned);
__CLPROVE_PRIMITIVE unsigned long __clprove_get_num_groups(unsigned);
__CLPROVE_PRIMITIVE unsigned __clprove_get_sub_group_local_id();
__CLPROVE_PRIMITIVE unsigned __clprove_get_sub_group_size();
__CLPROVE_PRIMITIVE unsigned long __clprove_arbitrary();
__CLPROVE_PRIMITIVE void __clprove_assert(bool);
/// 0 for a thread's own memory, then shared, global and constant.
__CLPROVE_PRIMITIVE unsigned __clprove_space_of(const void*);
__CLPROVE_PRIMITIVE void __clprove_atomic_work_item_fence(int spaces, int order, int scope);

__CLPROVE_PRIMITIVE int __clprove_block_reduce(int value, int op);
// A `tile` other than 0 promises that the mask is the aligned run of so many lanes around the
// caller, and that no value comes from outside it.
__CLPROVE_PRIMITIVE void __clprove_warp_barrier(unsigned mask, unsigned tile);
__CLPROVE_PRIMITIVE unsigned __clprove_warp_vote(unsigned mask, unsigned tile, bool, int op);
__CLPROVE_PRIMITIVE unsigned __clprove_warp_ballot(unsigned mask, unsigned tile, bool);
__CLPROVE_PRIMITIVE unsigned __clprove_active_lanes();

#define __CLPROVE_OF_NUMBER(T)                                                                     \
  __CLPROVE_PRIMITIVE T __clprove_choose(bool, T ifTrue, T ifFalse);                               \
  __CLPROVE_PRIMITIVE T __clprove_warp_shuffle(unsigned mask, unsigned tile, T, unsigned lane,     \
                                               unsigned width, int mode);                          \
  __CLPROVE_PRIMITIVE T __clprove_warp_combine(unsigned mask, unsigned tile, T, int op, int kind); \
  __CLPROVE_PRIMITIVE unsigned __clprove_warp_match(unsigned mask, unsigned tile, T);              \
  __CLPROVE_PRIMITIVE T __clprove_atomic_load_explicit(T*, int order, int scope);                  \
  __CLPROVE_PRIMITIVE void __clprove_atomic_store_explicit(T*, T, int order, int scope);           \
  __CLPROVE_PRIMITIVE T __clprove_atomic_exchange_explicit(T*, T, int order, int scope);           \
  __CLPROVE_PRIMITIVE T __clprove_atomic_cas_explicit(T*, T expected, T, int order, int onFailure, \
                                                      int scope);                                  \
  __CLPROVE_PRIMITIVE bool __clprove_atomic_compare_exchange_strong_explicit(T*, T*, T, int, int,  \
                                                                             int);                 \
  __CLPROVE_PRIMITIVE bool __clprove_atomic_compare_exchange_weak_explicit(T*, T*, T, int, int,    \
                                                                           int);                   \
  __CLPROVE_PRIMITIVE T __clprove_atomic_fetch_add_explicit(T*, T, int order, int scope);          \
  __CLPROVE_PRIMITIVE T __clprove_atomic_fetch_sub_explicit(T*, T, int order, int scope);          \
  __CLPROVE_PRIMITIVE T __clprove_atomic_fetch_min_explicit(T*, T, int order, int scope);          \
  __CLPROVE_PRIMITIVE T __clprove_atomic_fetch_max_explicit(T*, T, int order, int scope);          \
  __CLPROVE_PRIMITIVE float __clprove_to_float(T, int rounding);                                   \
  __CLPROVE_PRIMITIVE double __clprove_to_double(T, int rounding);
__CLPROVE_EACH_NUMBER(__CLPROVE_OF_NUMBER)

#define __CLPROVE_DECLARE(T)                                                              \
  __CLPROVE_PRIMITIVE T __clprove_min(T, T);                                              \
  __CLPROVE_PRIMITIVE T __clprove_max(T, T);                                              \
  __CLPROVE_PRIMITIVE T __clprove_abs(T);                                                 \
  __CLPROVE_PRIMITIVE T __clprove_abs_diff(T, T);                                         \
  __CLPROVE_PRIMITIVE T __clprove_clz(T);                                                 \
  __CLPROVE_PRIMITIVE T __clprove_ctz(T);                                                 \
  __CLPROVE_PRIMITIVE T __clprove_popcount(T);                                            \
  __CLPROVE_PRIMITIVE T __clprove_mul_hi(T, T);                                           \
  __CLPROVE_PRIMITIVE T __clprove_hadd(T, T);                                             \
  __CLPROVE_PRIMITIVE T __clprove_rhadd(T, T);                                            \
  __CLPROVE_PRIMITIVE T __clprove_atomic_fetch_and_explicit(T*, T, int order, int scope); \
  __CLPROVE_PRIMITIVE T __clprove_atomic_fetch_or_explicit(T*, T, int order, int scope);  \
  __CLPROVE_PRIMITIVE T __clprove_atomic_fetch_xor_explicit(T*, T, int order, int scope);
__CLPROVE_EACH_WORD(__CLPROVE_DECLARE)
#undef __CLPROVE_DECLARE
__CLPROVE_PRIMITIVE unsigned __clprove_atomic_wrap_up_explicit(unsigned*, unsigned, int, int);
__CLPROVE_PRIMITIVE unsigned __clprove_atomic_wrap_down_explicit(unsigned*, unsigned, int, int);

// `imprecise` is `formula` over the reals, and on a device some function of `a` and `b`, one for
// each `name`. `within` adds that it is at most `error` from the formula where `applies` holds.
#define __CLPROVE_OF_FLOAT(T)                                                        \
  __CLPROVE_PRIMITIVE T __clprove_imprecise(T formula, unsigned name, T a, T b);     \
  __CLPROVE_PRIMITIVE T __clprove_within(T value, T formula, T error, bool applies); \
  __CLPROVE_PRIMITIVE T __clprove_to_whole(T, int rounding);                         \
  __CLPROVE_PRIMITIVE T __clprove_fabs(T);                                           \
  __CLPROVE_PRIMITIVE T __clprove_fmin(T, T);                                        \
  __CLPROVE_PRIMITIVE T __clprove_fmax(T, T);                                        \
  __CLPROVE_PRIMITIVE T __clprove_fma(T, T, T);                                      \
  __CLPROVE_PRIMITIVE T __clprove_frexp(T, int*);                                    \
  __CLPROVE_PRIMITIVE T __clprove_modf(T, T*);                                       \
  __CLPROVE_PRIMITIVE T __clprove_remquo(T, T, int*);                                \
  __CLPROVE_PRIMITIVE T __clprove_pown(T, int);                                      \
  __CLPROVE_PRIMITIVE int __clprove_ilogb(T);                                        \
  __CLPROVE_PRIMITIVE short __clprove_convert_short_sat(T);                          \
  __CLPROVE_PRIMITIVE unsigned short __clprove_convert_ushort_sat(T);                \
  __CLPROVE_PRIMITIVE int __clprove_convert_int_sat(T);                              \
  __CLPROVE_PRIMITIVE unsigned __clprove_convert_uint_sat(T);                        \
  __CLPROVE_PRIMITIVE long long __clprove_convert_long_sat(T);                       \
  __CLPROVE_PRIMITIVE unsigned long long __clprove_convert_ulong_sat(T);
__CLPROVE_EACH_FLOAT(__CLPROVE_OF_FLOAT)

#define __CLPROVE_DECLARE(To, From) __CLPROVE_PRIMITIVE To __clprove_bits(From);
__CLPROVE_DECLARE(unsigned, float)
__CLPROVE_DECLARE(float, unsigned)
__CLPROVE_DECLARE(unsigned long long, double)
__CLPROVE_DECLARE(double, unsigned long long)
#undef __CLPROVE_DECLARE

/// A number for `__clprove_imprecise` that tells one function from another.
#define __CLPROVE_NAME(name) __clprove_constant<__clprove_hash(#name)>::value
constexpr unsigned __clprove_hash(const char* text) {
  return *text == 0 ? 1 : __clprove_hash(text + 1) * 16777619U ^ *text;
}
template <unsigned Value>
struct __clprove_constant {
  enum : unsigned { value = Value };
};
