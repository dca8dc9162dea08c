// Follows the Collatz sequence, which nobody knows to end.
// check: --global 2 --local 2 --buffer out=2
// expect: unknown+limit

__kernel void spin(__global uint* out, ulong n) {
  for (; n > 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) out[get_global_id(0)] += 1;
}
