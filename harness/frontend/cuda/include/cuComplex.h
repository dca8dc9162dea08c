// Complex numbers as pairs of floats, by their textbook formulas.
#pragma once

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

// `f` is the suffix of the functions for floats. The toolkit scales the operands of a quotient and
// of an absolute value, and rounds them in its own way, so those are only declared.
#define __CLPROVE_COMPLEX(Complex, Real, f)                                                       \
  __CLPROVE_BOTH Complex make_##Complex(Real x, Real y) { return {x, y}; }                        \
  __CLPROVE_BOTH Real cuCreal##f(Complex a) { return a.x; }                                       \
  __CLPROVE_BOTH Real cuCimag##f(Complex a) { return a.y; }                                       \
  __CLPROVE_BOTH Complex cuConj##f(Complex a) { return {a.x, -a.y}; }                             \
  __CLPROVE_BOTH Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }       \
  __CLPROVE_BOTH Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }       \
  __CLPROVE_BOTH Complex cuCmul##f(Complex a, Complex b) {                                        \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                        \
  }                                                                                               \
  __host__ __device__ Complex cuCdiv##f(Complex a, Complex b);                                    \
  __host__ __device__ Real cuCabs##f(Complex a);

__CLPROVE_COMPLEX(cuFloatComplex, float, f)
__CLPROVE_COMPLEX(cuDoubleComplex, double, )
#undef __CLPROVE_COMPLEX

__CLPROVE_BOTH cuComplex make_cuComplex(float x, float y) { return {x, y}; }

// Kernels use cuFFT's names for them, and nothing else of that library.
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
typedef float cufftReal;
typedef double cufftDoubleReal;
