// The delay starts from nothing.
// check: --kernel k --grid 64 --block 32 --buffer in=64 --buffer out=1 --buffer lock=1 --arg lock=0 --against reference
// expect: uninitialized-read
__global__ void k(const int* in, int* out, int* lock) {
  if (threadIdx.x != 0) return;
  unsigned delay;
  while (atomicCAS(lock, 0, 1) == 1) {
    __nanosleep(delay);
    if (delay < 256) delay *= 2;
  }
  __threadfence();
  *out += in[blockIdx.x];
  __threadfence();
  atomicExch(lock, 0);
}

void reference(const int* in, int* out) {
  for (int i = 0; i < 64; i++) *out += in[i];
}
