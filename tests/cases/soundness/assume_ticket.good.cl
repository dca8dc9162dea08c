// Some order of the atomics meets the assumption.
// check: --global 2 --local 1 --buffer next=1 --buffer out=2 --arg next=0
// expect: proved
kernel void k(global int* next, global int* out) {
  int ticket = atomic_inc(next);
  __assume(ticket < 2);
  out[ticket] = 1;
}
