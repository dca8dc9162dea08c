// Inline PTX matters only where the kernel reaches it.
// Here it may.
// check: --grid 1 --block 8 --buffer v=8 --arg fast=0..1
// expect: unknown+unsupported
__device__ unsigned lane() {
  unsigned id;
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(id));
  return id;
}

__global__ void fill(int* v, int fast) { v[fast ? lane() : threadIdx.x] = 1; }
