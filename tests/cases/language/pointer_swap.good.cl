// Two local arrays swap roles through an array of pointers.
// check: --kernel k --global 4 --local 4 --buffer p=4 --against reference
// expect: proved

__kernel void k(__global uint *p) {
  __local uint a[4], b[4];
  __local uint *side[2] = {a, b};
  int me = get_local_id(0), from = 0;
  a[me] = p[me];
  for (int gap = 1; gap < 4; gap *= 2, from ^= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    side[!from][me] = side[from][me] + (me >= gap ? side[from][me - gap] : 0);
  }
  p[me] = side[from][me];
}

void reference(__global uint *p) {
  for (int i = 1; i < 4; i++) p[i] += p[i - 1];
}
