// curand_uniform may give 1.
// check: --grid 1 --block 1 --buffer bins=8
// expect: proved
#include <curand_kernel.h>

__global__ void draw(int* bins) {
  curandState state;
  curand_init(1, threadIdx.x, 0, &state);
  bins[min(int(curand_uniform(&state) * 8), 7)] = 1;
}
