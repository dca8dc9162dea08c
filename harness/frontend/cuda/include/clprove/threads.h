// A thread's place in the launch, and what the threads of a block or a warp do together.
#pragma once

#define __CLPROVE_INDEX(name, query)                                        \
  struct __clprove_##name {                                                 \
    __declspec(property(get = __x)) unsigned x;                             \
    __declspec(property(get = __y)) unsigned y;                             \
    __declspec(property(get = __z)) unsigned z;                             \
    static __CLPROVE_BOTH unsigned __x() { return __clprove_##query(0); }   \
    static __CLPROVE_BOTH unsigned __y() { return __clprove_##query(1); }   \
    static __CLPROVE_BOTH unsigned __z() { return __clprove_##query(2); }   \
    __CLPROVE_BOTH operator uint3() const { return {__x(), __y(), __z()}; } \
    __CLPROVE_BOTH operator dim3() const { return {__x(), __y(), __z()}; }  \
  };                                                                        \
  static constexpr __device__ __clprove_##name name{};
__CLPROVE_INDEX(threadIdx, get_local_id)
__CLPROVE_INDEX(blockIdx, get_group_id)
__CLPROVE_INDEX(blockDim, get_local_size)
__CLPROVE_INDEX(gridDim, get_num_groups)
#undef __CLPROVE_INDEX

static constexpr __device__ int warpSize = 32;

/// CUDA only promises that it is not 0.
__CLPROVE_DEVICE int __clprove_outcome(int vote) {
  __CLPROVE_ASSUMES("a vote gives 1 for true");
  return vote;
}

// `__syncthreads` itself is built into Clang.
__CLPROVE_DEVICE int __syncthreads_count(int predicate) {
  __syncthreads();
  return __clprove_block_reduce(predicate != 0, __clprove_add);
}
__CLPROVE_DEVICE int __syncthreads_and(int predicate) {
  __syncthreads();
  return __clprove_outcome(__clprove_block_reduce(predicate != 0, __clprove_and));
}
__CLPROVE_DEVICE int __syncthreads_or(int predicate) {
  __syncthreads();
  return __clprove_outcome(__clprove_block_reduce(predicate != 0, __clprove_or));
}

__CLPROVE_DEVICE void __syncwarp(unsigned mask = ~0U) { __clprove_warp_barrier(mask, 0); }
__CLPROVE_DEVICE unsigned __activemask() { return __clprove_active_lanes(); }

__CLPROVE_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) {
  return __clprove_warp_ballot(mask, 0, predicate);
}
__CLPROVE_DEVICE int __all_sync(unsigned mask, int predicate) {
  return __clprove_outcome(__clprove_warp_vote(mask, 0, predicate, __clprove_and));
}
__CLPROVE_DEVICE int __any_sync(unsigned mask, int predicate) {
  return __clprove_outcome(__clprove_warp_vote(mask, 0, predicate, __clprove_or));
}
__CLPROVE_DEVICE int __uni_sync(unsigned mask, int predicate) {
  return __all_sync(mask, predicate) | !__any_sync(mask, predicate);
}

/// Defines the four shuffles for a type, from an expression in `mask`, `v`, `lane`, `width` and
/// `mode`.
#define __CLPROVE_SHUFFLE(name, Lane, how, T, ...)                               \
  __CLPROVE_DEVICE T name(unsigned mask, T v, Lane lane, int width = warpSize) { \
    constexpr int mode = how;                                                    \
    return __VA_ARGS__;                                                          \
  }
#define __CLPROVE_SHUFFLES(...)                                              \
  __CLPROVE_SHUFFLE(__shfl_sync, int, __clprove_from, __VA_ARGS__)           \
  __CLPROVE_SHUFFLE(__shfl_up_sync, unsigned, __clprove_up, __VA_ARGS__)     \
  __CLPROVE_SHUFFLE(__shfl_down_sync, unsigned, __clprove_down, __VA_ARGS__) \
  __CLPROVE_SHUFFLE(__shfl_xor_sync, int, __clprove_across, __VA_ARGS__)

#define __CLPROVE_EXCHANGES(T)                                                   \
  __CLPROVE_SHUFFLES(T, __clprove_warp_shuffle(mask, 0, v, lane, width, mode))   \
  __CLPROVE_DEVICE unsigned __match_any_sync(unsigned mask, T value) {           \
    return __clprove_warp_match(mask, 0, value);                                 \
  }                                                                              \
  __CLPROVE_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* all) { \
    return __clprove_match_all(mask, __match_any_sync(mask, value), all);        \
  }
/// The guide gives the mask, and PTX only those of it that have not exited; either may come.
__CLPROVE_DEVICE unsigned __clprove_match_all(unsigned mask, unsigned equal, int* all) {
  const unsigned present = __ballot_sync(mask, 1);
  *all = equal == present;
  return __clprove_choose(equal == present,
                          present | (mask & ~present & unsigned(__clprove_arbitrary())), 0U);
}
__CLPROVE_EACH_WORD(__CLPROVE_EXCHANGES)
__CLPROVE_EXCHANGES(float)
__CLPROVE_EXCHANGES(double)
#undef __CLPROVE_EXCHANGES

#define __CLPROVE_REDUCE(name, op, T)                                   \
  __CLPROVE_DEVICE T __reduce_##name##_sync(unsigned mask, T value) {   \
    return __clprove_warp_combine(mask, 0, value, op, __clprove_total); \
  }
__CLPROVE_REDUCE(add, __clprove_add, int)
__CLPROVE_REDUCE(min, __clprove_least, int)
__CLPROVE_REDUCE(max, __clprove_most, int)
__CLPROVE_REDUCE(add, __clprove_add, unsigned)
__CLPROVE_REDUCE(min, __clprove_least, unsigned)
__CLPROVE_REDUCE(max, __clprove_most, unsigned)
__CLPROVE_REDUCE(and, __clprove_and, unsigned)
__CLPROVE_REDUCE(or, __clprove_or, unsigned)
__CLPROVE_REDUCE(xor, __clprove_xor, unsigned)
#undef __CLPROVE_REDUCE

// These took a warp to run in lock step, and went with it.
#define __CLPROVE_MASKLESS(name, Result)                      \
  template <class T, class... More>                           \
  __CLPROVE_DEVICE Result name(T value, More...) {            \
    __CLPROVE_UNSUPPORTED("'" #name "', which has no mask,"); \
    return value;                                             \
  }
__CLPROVE_MASKLESS(__shfl, T)
__CLPROVE_MASKLESS(__shfl_up, T)
__CLPROVE_MASKLESS(__shfl_down, T)
__CLPROVE_MASKLESS(__shfl_xor, T)
__CLPROVE_MASKLESS(__ballot, unsigned)
__CLPROVE_MASKLESS(__all, int)
__CLPROVE_MASKLESS(__any, int)
#undef __CLPROVE_MASKLESS
