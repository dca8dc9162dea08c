// A reference may be another kernel, with a launch of its own.
// check: --kernel 'tiled<4>' --grid 2 --block 4 --buffer in=8 --buffer out=8 --against plain --against-grid 1 --against-block 8
// expect: proved
__global__ void plain(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x] * 3; }

template <int Side>
__global__ void tiled(const int* in, int* out) {
  const int i = blockIdx.x * Side + threadIdx.x;
  out[i] = (in[i] << 1) + in[i];
}
