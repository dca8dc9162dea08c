// Vectors go through dynamic shared memory that is declared as bytes.
// check: --kernel mirror --grid blocks --block 32 --shared 512 --arg blocks=1..1000000 --buffer in=blocks*128 --buffer out=blocks*128 --against mirror_ref
// expect: proved
__global__ void mirror(const float* in, float* out, int blocks) {
  extern __shared__ __align__(16) char pool[];
  const int t = threadIdx.x, first = blockIdx.x * 128;
  reinterpret_cast<float4*>(pool)[t] = reinterpret_cast<const float4*>(in + first)[t];
  __syncthreads();
  for (int i = t; i < 128; i += 32) out[first + i] = reinterpret_cast<float*>(pool)[127 - i];
}

void mirror_ref(const float* in, float* out, int blocks) {
  for (int b = 0; b < blocks; b++)
    for (int i = 0; i < 128; i++) out[b * 128 + i] = in[b * 128 + 127 - i];
}
