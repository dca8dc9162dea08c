// A precondition bounds the loop, and its invariant is ignored.
// check: --kernel k --global 2 --buffer out=2
// expect: proved

__kernel void k(__global int *out, int n) {
  __requires(n >= 0 & n <= 4);
  int sum = 0;
  for (int i = 0; __invariant(__uniform_int(i)), __global_invariant(sum >= 0), i < n; i++) sum += i;
  __assert(__implies(n > 0, sum <= 6));
  out[get_global_id(0)] = sum;
}
