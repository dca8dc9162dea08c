// Rotates a ring as often as a buffer says.
// check: --global 4 --local 4 --buffer a=4 --buffer rounds=1
// expect: proved

__kernel void rotate(__global int* a, __global const uchar* rounds) {
  __local int ring[4];
  uint l = get_local_id(0);
  int v = a[l];
  for (int r = 0; r < (rounds[0] & 7); r++) {
    ring[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = ring[(l + 1) % 4];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  a[l] = v;
}
