// The part of the C library, other than mathematics, that a device has.
#pragma once

#include <stddef.h>

extern "C" {
__device__ int printf(const char*, ...);

__CLPROVE_DEVICE void* malloc(size_t) noexcept {
  __CLPROVE_UNSUPPORTED("'malloc' or 'new' on the device");
  return nullptr;
}
__CLPROVE_DEVICE void free(void*) noexcept {
  __CLPROVE_UNSUPPORTED("'free' or 'delete' on the device");
}
}

// The front end knows it by its name, and requires that the ranges are disjoint.
static __CLPROVE_DEVICE void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
static __CLPROVE_DEVICE void* memset(void* to, int byte, size_t bytes) {
  return __builtin_memset(to, byte, bytes);
}

static __CLPROVE_DEVICE int abs(int a) { return __clprove_abs(a); }
static __CLPROVE_DEVICE long abs(long a) { return __clprove_abs(a); }
static __CLPROVE_DEVICE long long abs(long long a) { return __clprove_abs(a); }
static __CLPROVE_DEVICE long labs(long a) { return __clprove_abs(a); }
static __CLPROVE_DEVICE long long llabs(long long a) { return __clprove_abs(a); }

// Clang hides the host's functions from a device even where only a type is asked. nvcc does not.
namespace std {
template <class T>
__device__ T&& declval() noexcept;
}

static __CLPROVE_DEVICE long clock() { return __clprove_arbitrary(); }
__CLPROVE_DEVICE long long clock64() { return __clprove_arbitrary(); }
__CLPROVE_DEVICE void __nanosleep(unsigned) {}

__CLPROVE_DEVICE void __trap() { __clprove_assert(false); }
__CLPROVE_DEVICE void __brkpt() { __clprove_assert(false); }
// The compiler relies on the condition, so it has to be true.
__CLPROVE_DEVICE void __assume(bool condition) { __clprove_assert(condition); }
