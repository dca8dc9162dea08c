// An addition by compare-and-swap, whose first guess is a plain read.
// It gives up after two tries.
// check: --grid 2 --block 2 --buffer in=4 --buffer out=1 --against ref
// expect: wrong-result
__device__ void add(double* cell, double amount) {
  auto* bits = reinterpret_cast<unsigned long long*>(cell);
  unsigned long long found = *bits, guess;
  for (int tries = 0;; tries++) {
    guess = found;
    found = atomicCAS(bits, guess, __double_as_longlong(__longlong_as_double(guess) + amount));
    if (found == guess || tries == 1) break;
  }
}
__global__ void k(const double* in, double* out) { add(out, in[blockIdx.x * 2 + threadIdx.x]); }
void ref(const double* in, double* out) {
  for (int i = 0; i < 4; i++) *out += in[i];
}
