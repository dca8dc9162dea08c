// A lambda holds references to what it captures.
// check: --grid 1 --block 4 --buffer v=4
// expect: proved
__device__ auto adder(int step) {
  return [=](int x) { return x + step; };
}

__global__ void add(int* v) { v[threadIdx.x] = adder(2)(v[threadIdx.x]); }
