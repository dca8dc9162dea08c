// A deduction guide holds for the device too.
// check: --grid 1 --block 8 --buffer v=8
// expect: proved
template <class T>
struct Box {
  __device__ Box(T i) : value(i) {}
  T value;
};
Box(unsigned) -> Box<short>;

__global__ void fill(int* v) { v[Box(threadIdx.x + 0u).value] = threadIdx.x; }
