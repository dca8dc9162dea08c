// Inline PTX matters only where the kernel reaches it.
// check: --grid 1 --block 8 --buffer v=8 --arg fast=0
// expect: proved
__device__ unsigned lane() {
  unsigned id;
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(id));
  return id;
}

__global__ void fill(int* v, int fast) { v[fast ? lane() : threadIdx.x] = 1; }
