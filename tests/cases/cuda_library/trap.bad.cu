// To reach __trap is a failed assertion.
// The range lets it be reached.
// check: --grid 1 --block 1 --arg n=0..9
// expect: assertion
__global__ void guard(int n) {
  if (n > 0) return;
  printf("n is %d\n", n);
  __trap();
}
