// Atomics, which are relaxed, and fences.
#pragma once

#define __CLPROVE_ATOMIC_IN(suffix, scope, name, primitive, T)                            \
  __CLPROVE_DEVICE T name##suffix(T* cell, T value) {                                     \
    return __clprove_atomic_##primitive##_explicit(cell, value, __ATOMIC_RELAXED, scope); \
  }
#define __CLPROVE_CAS_IN(suffix, scope, T)                                        \
  __CLPROVE_DEVICE T atomicCAS##suffix(T* cell, T expected, T value) {            \
    return __clprove_atomic_cas_explicit(cell, expected, value, __ATOMIC_RELAXED, \
                                         __ATOMIC_RELAXED, scope);                \
  }
#define __CLPROVE_VECTOR_CELL(cell)                                                                \
  __CLPROVE_REQUIRE(__clprove_space_of(cell) == 2, "atomicAdd of a vector outside global memory"); \
  __CLPROVE_REQUIRE(reinterpret_cast<size_t>(cell) % sizeof(*cell) == 0,                           \
                    "atomicAdd of a misaligned vector")
#define __CLPROVE_VECTOR_ADD_IN(suffix, scope, unused)                           \
  __CLPROVE_DEVICE float2 atomicAdd##suffix(float2* cell, float2 v) {            \
    __CLPROVE_VECTOR_CELL(cell);                                                 \
    return {atomicAdd##suffix(&cell->x, v.x), atomicAdd##suffix(&cell->y, v.y)}; \
  }                                                                              \
  __CLPROVE_DEVICE float4 atomicAdd##suffix(float4* cell, float4 v) {            \
    __CLPROVE_VECTOR_CELL(cell);                                                 \
    return {atomicAdd##suffix(&cell->x, v.x), atomicAdd##suffix(&cell->y, v.y),  \
            atomicAdd##suffix(&cell->z, v.z), atomicAdd##suffix(&cell->w, v.w)}; \
  }
#define __CLPROVE_EACH_SCOPE(F, ...)      \
  F(, __clprove_device, __VA_ARGS__)      \
  F(_block, __clprove_block, __VA_ARGS__) \
  F(_system, __clprove_system, __VA_ARGS__)
#define __CLPROVE_ATOMIC(...) __CLPROVE_EACH_SCOPE(__CLPROVE_ATOMIC_IN, __VA_ARGS__)
#define __CLPROVE_ORDERED(T)                \
  __CLPROVE_ATOMIC(atomicMin, fetch_min, T) \
  __CLPROVE_ATOMIC(atomicMax, fetch_max, T) \
  __CLPROVE_ATOMIC(atomicAnd, fetch_and, T) \
  __CLPROVE_ATOMIC(atomicOr, fetch_or, T) __CLPROVE_ATOMIC(atomicXor, fetch_xor, T)
#define __CLPROVE_INTEGER(T)                \
  __CLPROVE_ORDERED(T)                      \
  __CLPROVE_ATOMIC(atomicAdd, fetch_add, T) \
  __CLPROVE_ATOMIC(atomicExch, exchange, T) __CLPROVE_EACH_SCOPE(__CLPROVE_CAS_IN, T)

__CLPROVE_INTEGER(int)
__CLPROVE_INTEGER(unsigned)
__CLPROVE_INTEGER(unsigned long long)
__CLPROVE_ORDERED(long long)
__CLPROVE_ATOMIC(atomicSub, fetch_sub, int)
__CLPROVE_ATOMIC(atomicSub, fetch_sub, unsigned)
__CLPROVE_ATOMIC(atomicInc, wrap_up, unsigned)
__CLPROVE_ATOMIC(atomicDec, wrap_down, unsigned)
__CLPROVE_ATOMIC(atomicAdd, fetch_add, float)
__CLPROVE_ATOMIC(atomicExch, exchange, float)
__CLPROVE_CAS_IN(, __clprove_device, unsigned short)
// Programs for older devices define it themselves.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
__CLPROVE_ATOMIC(atomicAdd, fetch_add, double)
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
__CLPROVE_EACH_SCOPE(__CLPROVE_VECTOR_ADD_IN, )
#endif

#define __CLPROVE_FENCE_IN(suffix, scope, unused) \
  __CLPROVE_DEVICE void __threadfence##suffix() { __clprove_fence(__ATOMIC_SEQ_CST, scope); }
__CLPROVE_BOTH void __clprove_fence(int order, int scope) {
  constexpr int sharedAndGlobal = 3;
  __clprove_atomic_work_item_fence(sharedAndGlobal, order, scope);
}
__CLPROVE_EACH_SCOPE(__CLPROVE_FENCE_IN, )

#undef __CLPROVE_FENCE_IN
#undef __CLPROVE_INTEGER
#undef __CLPROVE_ORDERED
#undef __CLPROVE_ATOMIC
#undef __CLPROVE_EACH_SCOPE
#undef __CLPROVE_VECTOR_ADD_IN
#undef __CLPROVE_VECTOR_CELL
#undef __CLPROVE_CAS_IN
#undef __CLPROVE_ATOMIC_IN
