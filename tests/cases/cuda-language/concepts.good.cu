// C++20 has concepts, and a template argument may be a macro.
// check: --kernel 'fill<short,STEP>' --std c++20 -D STEP=1 --grid 1 --block 8 --buffer v=8
// expect: proved
#include <concepts>

template <class T>
concept Small = std::integral<T> && sizeof(T) < 4;

template <class T>
  requires(!Small<T>)
__device__ int place(int) { return 0; }
template <Small T>
__device__ int place(int i) { return i; }

template <class T, int Step>
__global__ void fill(T* v) { v[place<T>(threadIdx.x) * Step] = threadIdx.x; }
