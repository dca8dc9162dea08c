// Reductions and scans within a tile, or among coalesced threads.
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

// `less` and `greater` give an operand, not a truth value.
#define __CLPROVE_FUNCTOR(name, op, formula)                          \
  template <class T>                                                  \
  struct name {                                                       \
    static constexpr int __op = op;                                   \
    __CLPROVE_DEVICE T operator()(T a, T b) const { return formula; } \
  };
__CLPROVE_FUNCTOR(plus, __clprove_add, a + b)
__CLPROVE_FUNCTOR(less, __clprove_least, b < a ? b : a)
__CLPROVE_FUNCTOR(greater, __clprove_most, a < b ? b : a)
__CLPROVE_FUNCTOR(bit_and, __clprove_and, a& b)
__CLPROVE_FUNCTOR(bit_or, __clprove_or, a | b)
__CLPROVE_FUNCTOR(bit_xor, __clprove_xor, a ^ b)
#undef __CLPROVE_FUNCTOR

namespace __detail {

/// Whether the operator is one of those above, on the value's own type of number.
template <class Op, class T, class = void>
constexpr bool isBuiltIn = false;
template <template <class> class Op, class T>
constexpr bool isBuiltIn<Op<T>, T, std::void_t<decltype(Op<T>::__op)>> = std::is_arithmetic_v<T> &&
                                                                         sizeof(T) >= 4;

template <int Kind, class Group, class T, class Op>
__CLPROVE_DEVICE T combine(const Group& group, T value, Op op) {
  if constexpr (Group::__tile != 0) {
    __CLPROVE_REQUIRE(lane() / Group::__tile < __clprove_get_sub_group_size() / Group::__tile,
                      "a reduction or a scan in a tile that the block does not fill");
  }
  if constexpr (isBuiltIn<Op, T>) {
    if constexpr (std::is_floating_point_v<T> && Op::__op != __clprove_add)
      __CLPROVE_ASSUMES("no NaN meets cooperative_groups::less or greater");
    return __clprove_warp_combine(group.__mask(), Group::__tile, value, Op::__op, Kind);
  } else {
    __CLPROVE_ASSUMES(
        "the operator of a reduction or a scan gives the same in any order of its operands");
    constexpr unsigned kMost = Group::__tile == 0 ? 32 : Group::__tile;
    for (unsigned step = 1; step < kMost; step *= 2) {
      if constexpr (Kind == __clprove_total && Group::__tile != 0) {
        value = op(value, group.shfl_xor(value, step));
      } else {
        const T earlier = group.shfl_up(value, step);
        if (group.thread_rank() >= step) value = op(earlier, value);
      }
    }
    if constexpr (Kind == __clprove_total && Group::__tile == 0)
      value = group.shfl(value, group.size() - 1);
    return value;
  }
}

}  // namespace __detail

template <class Group, class T, class Op>
__CLPROVE_DEVICE auto reduce(const Group& group, T value, Op op) {
  return __detail::combine<__clprove_total>(group, decltype(op(value, value))(value), op);
}

template <class Group, class T, class Op = plus<T>>
__CLPROVE_DEVICE auto inclusive_scan(const Group& group, T value, Op op = {}) {
  return __detail::combine<__clprove_inclusive>(group, decltype(op(value, value))(value), op);
}

/// The first thread gets a default value, whatever the operator.
template <class Group, class T, class Op = plus<T>>
__CLPROVE_DEVICE auto exclusive_scan(const Group& group, T value, Op op = {}) {
  auto before = group.shfl_up(inclusive_scan(group, value, op), 1);
  if (group.thread_rank() == 0) before = {};
  return before;
}

}  // namespace cooperative_groups
