// The braces of a requirement are not the body.
// check: --grid 1 --block 8 --buffer v=8 --std c++20
// expect: data-race
template <class T>
__device__ int place(T i) requires requires { -i; } && (1 < 2) { return i * 0; }

__global__ void fill(int* v) { v[place(threadIdx.x)] = threadIdx.x; }
