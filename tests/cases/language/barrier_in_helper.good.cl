// A helper with a barrier is called from a branch that the group takes together.
// check: --kernel k --global 8 --local 4 --buffer out=8
// expect: proved

static void put(__global int *out, int value) {
  out[get_global_id(0)] = value;
  barrier(CLK_GLOBAL_MEM_FENCE);
}

__kernel void k(__global int *out) {
  if (get_group_id(0) & 1) {
    put(out, 1);
  } else {
    put(out, 2);
  }
}
