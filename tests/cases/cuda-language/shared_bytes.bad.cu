// Dynamic shared memory has the size that the launch gives.
// That is one float short.
// check: --grid 'ceildiv(n,32)' --block 32 --shared 124 --arg n=1..1000 --buffer v=n
// expect: out-of-bounds
template <class T>
__device__ T* scratch() {
  extern __shared__ unsigned char bytes[];
  return reinterpret_cast<T*>(bytes);
}

__global__ void rotate(float* v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  scratch<float>()[threadIdx.x] = i < n ? v[i] : 0;
  __syncthreads();
  if (i < n) v[i] = scratch<float>()[(threadIdx.x + 1) % 32];
}
