// A table says which cell each float is added to.
// check: --grid 'ceildiv(n,256)' --block 256 --arg n=1..1000000 --arg m=1..100000 --arg row=0..m-1 --buffer y=m --against ref
// expect: proved
__global__ void k(const int* row, const float* v, float* y, int n, int m) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) atomicAdd(y + row[i], v[i]);
}
void ref(const int* row, const float* v, float* y, int n) {
  for (int i = 0; i < n; i++) y[row[i]] += v[i];
}
