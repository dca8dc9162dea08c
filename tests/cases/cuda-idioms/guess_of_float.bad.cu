// A maximum by compare-and-swap, whose first guess is a plain read of the float.
// Another plain read of the cell is no guess.
// check: --grid 2 --block 2 --buffer in=4 --buffer out=1 --buffer seen=4
// expect: data-race
__global__ void k(const float* in, float* out, float* seen) {
  const int i = blockIdx.x * 2 + threadIdx.x;
  int found = __float_as_int(*out), guess;
  do {
    guess = found;
    found = atomicCAS((int*)out, guess, __float_as_int(fmaxf(__int_as_float(guess), in[i])));
  } while (found != guess);
  seen[i] = *out;
}
