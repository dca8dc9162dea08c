// Retries a compare-and-swap with a guess that it never renews.
// check: --global 2 --local 1 --buffer total=1 --arg total=0
// expect: deadlock

__kernel void add(__global int* total) {
  int guess = atomic_or(total, 0);
  while (atomic_cmpxchg(total, guess, guess + 1) != guess) {}
}
