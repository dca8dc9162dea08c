// Operands for the kernels that compare the library with a GPU. The first 64 threads take seeded
// values from `in`, and the next 576 every pair of 24 edge values; `--grid 20` runs them all.
#pragma once

constexpr unsigned kSeeded = 64, kEdges = 24, kSlots = 160;

__device__ const unsigned long long kIntegerEdges[kEdges] = {0,
                                                             1,
                                                             2,
                                                             31,
                                                             32,
                                                             33,
                                                             127,
                                                             128,
                                                             255,
                                                             2049,
                                                             0x7fff,
                                                             0x8000,
                                                             0x800000,
                                                             0x1000001,
                                                             0x7f80ff01,
                                                             0x7fffffff,
                                                             0x80000000,
                                                             0x80008080,
                                                             0x20000000000001,
                                                             0x7fffffffffffffff,
                                                             0x8000000000000000,
                                                             ~0ULL,
                                                             ~1ULL,
                                                             ~0x1010000ULL};
__device__ const unsigned kFloatEdges[kEdges] = {
    0,          0x80000000, 1,          0x807fffff, 0x00800000, 0x7f7fffff, 0x7f800000, 0xff800000,
    0x7fc00000, 0x3f800000, 0xbf800000, 0x3f000000, 0xbfc00000, 0x40200000, 0xaedbe6ff, 0x3f801000,
    0x3f808000, 0x3f818000, 0x477ff000, 0x33000001, 0x4f000000, 0x4f800000, 0xdf000000, 0x3eaaaaab};
__device__ const unsigned long long kDoubleEdges[kEdges] = {0,
                                                            1ULL << 63,
                                                            1,
                                                            0x0010000000000000,
                                                            0x7fefffffffffffff,
                                                            0x7ff0000000000000,
                                                            0xfff0000000000000,
                                                            0x7ff8000000000000,
                                                            0x3ff0000000000000,
                                                            0xbff0000000000000,
                                                            0x3fe0000000000000,
                                                            0xbff8000000000000,
                                                            0x4004000000000000,
                                                            0x3ff0000010000000,
                                                            0x3ff0020000000001,
                                                            0x3ff0100000000001,
                                                            0x41dfffffffe00000,
                                                            0x41efffffffffffff,
                                                            0xc1e0000000100000,
                                                            0x43e0000000000000,
                                                            0xc3e0000000000000,
                                                            0x43f0000000000000,
                                                            0x47efffffffffffff,
                                                            0x3fd5555555555555};
__device__ const unsigned short kHalfEdges[kEdges] = {
    0,      0x8000, 1,      0x83ff, 0x0400, 0x7bff, 0x7c00, 0xfc00, 0x7e00, 0x3c00, 0xbc00, 0x3800,
    0xbe00, 0x4100, 0x3c01, 0x1000, 0x3555, 0x7f7f, 0x7f80, 0xff80, 0x3f80, 0xbf81, 0x3b80, 0x4f00};

__device__ inline unsigned self() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ inline unsigned edge(unsigned which) {
  const unsigned pair = self() - kSeeded;
  return (which == 0 ? pair / kEdges : which == 1 ? pair : pair * 7 + pair / kEdges) % kEdges;
}

#define OPERAND(T, ofEdge)                                   \
  __device__ inline T operand(const T* in, unsigned which) { \
    if (self() < kSeeded) return in[3 * self() + which];     \
    return ofEdge;                                           \
  }
OPERAND(unsigned, unsigned(kIntegerEdges[edge(which)]))
OPERAND(unsigned long long, kIntegerEdges[edge(which)])
OPERAND(float, __uint_as_float(kFloatEdges[edge(which)]))
OPERAND(double, __longlong_as_double(kDoubleEdges[edge(which)]))
OPERAND(unsigned short, kHalfEdges[edge(which)])

/// Result k of thread t is out[t * kSlots + k].
template <class T>
struct Results {
  __device__ explicit Results(T* out) : next(out + self() * kSlots) {}
  template <class... Values>
  __device__ void operator()(Values... values) {
    ((*next++ = T(values)), ...);
  }
  T* next;
};

#define EACH_ROUNDING(f, ...) \
  f##_rn(__VA_ARGS__), f##_rz(__VA_ARGS__), f##_ru(__VA_ARGS__), f##_rd(__VA_ARGS__)
