// A member is specialised through an alias of its class.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: out-of-bounds
template <class T> struct S { __device__ static int f() { return 0; } };
using SF = S<float>;
template <> __device__ int SF::f() { return 100; }
__global__ void k(int* o) { o[S<float>::f()] = 1; }
