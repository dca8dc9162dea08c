// For every size: a tree in shared memory that only __syncwarp orders.
// A far block does not wait.
// check: --grid 'ceildiv(n,32)' --block 32 --arg n=1..100000000 --buffer v=n --buffer out=1 --kernel total --against total_ref
// expect: data-race
__global__ void total(const unsigned* v, unsigned* out, int n) {
  __shared__ unsigned t[32];
  const int l = threadIdx.x, i = blockIdx.x * 32 + l;
  t[l] = i < n ? v[i] : 0;
  for (int d = 16; d > 0; d /= 2) {
    if (blockIdx.x != 3000) __syncwarp();
    if (l < d) t[l] += t[l + d];
  }
  if (l == 0) atomicAdd(out, t[0]);
}

void total_ref(const unsigned* v, unsigned* out, int n) {
  for (int i = 0; i < n; i++) *out += v[i];
}
