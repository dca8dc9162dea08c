// The vector types. Those of two and four lanes are aligned to their size, up to 16 bytes.
#pragma once

#define __CLPROVE_VECTORS(name, T)                                                     \
  struct name##1 {                                                                     \
    T x;                                                                               \
  };                                                                                   \
  struct __align__(2 * sizeof(T)) name##2 {                                            \
    T x, y;                                                                            \
  };                                                                                   \
  struct name##3 {                                                                     \
    T x, y, z;                                                                         \
  };                                                                                   \
  struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {                       \
    T x, y, z, w;                                                                      \
  };                                                                                   \
  __CLPROVE_BOTH constexpr name##1 make_##name##1(T x) { return {x}; }                 \
  __CLPROVE_BOTH constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  __CLPROVE_BOTH constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  __CLPROVE_BOTH constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
__CLPROVE_VECTORS(char, signed char)
__CLPROVE_VECTORS(uchar, unsigned char)
__CLPROVE_VECTORS(short, short)
__CLPROVE_VECTORS(ushort, unsigned short)
__CLPROVE_VECTORS(int, int)
__CLPROVE_VECTORS(uint, unsigned)
__CLPROVE_VECTORS(long, long)
__CLPROVE_VECTORS(ulong, unsigned long)
__CLPROVE_VECTORS(longlong, long long)
__CLPROVE_VECTORS(ulonglong, unsigned long long)
__CLPROVE_VECTORS(float, float)
__CLPROVE_VECTORS(double, double)
#undef __CLPROVE_VECTORS

struct dim3 {
  unsigned x, y, z;
  __CLPROVE_BOTH constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
  __CLPROVE_BOTH constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __CLPROVE_BOTH constexpr operator uint3() const { return {x, y, z}; }
};
