// A kernel calls another on the second half of its buffer.
// check: --kernel k --global 4 --buffer p=8
// expect: proved

__kernel void bump(__global uint *p) { p[get_global_id(0)]++; }

__kernel void k(__global uint *p) {
  p[get_global_id(0)] = 7;
  bump(p + 4);
}
