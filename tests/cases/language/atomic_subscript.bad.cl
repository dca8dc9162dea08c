// An atomic counts past the end of a row, into the next.
// check: --kernel k --global 8 --local 8 --buffer in=8 --buffer out=8
// expect: out-of-bounds

__kernel void k(__global const uchar *in, __global int *out) {
  __local int bins[2][4];
  int l = get_local_id(0);
  bins[l / 4][l % 4] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&bins[0][in[l] % 5]);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[l] = bins[l / 4][l % 4];
}
