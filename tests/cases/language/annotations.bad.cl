// A precondition is too weak for the assertion.
// check: --kernel k --global 2 --buffer out=2
// expect: assertion

__kernel void k(__global int *out, int n) {
  __requires(n >= 0 & n <= 5);
  int sum = 0;
  for (int i = 0; __invariant(__uniform_int(i)), __global_invariant(sum >= 0), i < n; i++) sum += i;
  __assert(__implies(n > 0, sum <= 6));
  out[get_global_id(0)] = sum;
}
