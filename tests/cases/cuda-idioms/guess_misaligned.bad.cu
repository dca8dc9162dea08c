// The guess comes from a pair that is not aligned.
// check: --grid 1 --block 1 --buffer p=8 --buffer out=1
// expect: misaligned
__global__ void k(int* p, int* out) {
  int2 v = *(int2*)(p + 1);
  int found = v.x, guess;
  do { guess = found; found = atomicCAS(p + 1, guess, guess + v.y); } while (found != guess);
}
