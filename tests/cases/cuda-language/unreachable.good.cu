// Code that is marked as unreachable must be so.
// check: --grid 1 --block 4 --buffer v=4 --arg mode=0..1
// expect: proved
__device__ int weight(int mode) {
  switch (mode) {
    case 0: return 1;
    case 1: return 4;
  }
  __builtin_unreachable();
}

__global__ void fill(int* v, int mode) { v[threadIdx.x] = weight(mode); }
