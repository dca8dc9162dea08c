// To reach __trap is a failed assertion.
// check: --grid 1 --block 1 --arg n=1..9
// expect: proved
__global__ void guard(int n) {
  if (n > 0) return;
  printf("n is %d\n", n);
  __trap();
}
