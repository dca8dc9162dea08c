// curand_uniform may give 1.
// It is taken to stay below.
// check: --grid 1 --block 1 --buffer bins=8
// expect: out-of-bounds|unknown
#include <curand_kernel.h>

__global__ void draw(int* bins) {
  curandState state;
  curand_init(1, threadIdx.x, 0, &state);
  bins[int(curand_uniform(&state) * 8)] = 1;
}
