// A condition may call a host function; --against would compare nothing.
// check: --grid 1 --block 8 --buffer in=8 --buffer out=1 --arg out=0 --ensure 'out[0] == total(in, 8)'
// expect: proved
__global__ void add(int* in, int* out) { atomicAdd(out, in[threadIdx.x]); }

int total(int* in, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += in[i];
  return sum;
}
