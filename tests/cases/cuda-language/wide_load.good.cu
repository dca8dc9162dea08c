// A vector must be loaded from a multiple of its size.
// check: --grid 1 --block 4 --arg skip=4 --buffer in=20 --buffer out=4
// expect: proved
__global__ void firsts(const float* in, float* out, int skip) {
  float own[4];
  *reinterpret_cast<float4*>(own) = reinterpret_cast<const float4*>(in + skip)[threadIdx.x];
  out[threadIdx.x] = own[0];
}
