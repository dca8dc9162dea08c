// An assumption about a racy load does not hide the race.
// check: --global 4 --local 4 --buffer a=4 --buffer b=4
// expect: data-race
kernel void k(global int* a, global int* b) {
  int l = get_local_id(0);
  a[0] = l;
  a[1 + (b[0] & 1)] = 0;
  __assume(a[0] == l);
}
