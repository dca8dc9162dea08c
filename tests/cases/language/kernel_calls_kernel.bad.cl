// A kernel calls another on a part of its buffer that overlaps its own.
// check: --kernel k --global 4 --buffer p=8
// expect: data-race

__kernel void bump(__global uint *p) { p[get_global_id(0)]++; }

__kernel void k(__global uint *p) {
  p[get_global_id(0)] = 7;
  bump(p + 3);
}
