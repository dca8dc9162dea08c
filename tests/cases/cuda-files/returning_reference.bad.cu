// A condition may call a host function; --against would compare nothing.
// So it is refused.
// check: --grid 1 --block 8 --buffer in=8 --buffer out=1 --arg out=0 --against total
// expect: error
__global__ void add(int* in, int* out) { atomicAdd(out, in[threadIdx.x]); }

int total(int* in, int * out) {
  int sum = 0;
  for (int i = 0; i < 8; i++) sum += in[i];
  return sum;
}
