// Reads from another sub-group behind a sub-group barrier.
// check: --std CL2.0 --global 4 --local 4 --buffer out=4
// expect: data-race|uninitialized-read

kernel void leader(global uint *out) {
  local uint tile[4];
  uint i = get_local_id(0);
  tile[i] = i;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = tile[0];
}
