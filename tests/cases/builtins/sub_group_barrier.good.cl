// Work-items of one sub-group exchange values behind its barrier.
// check: --std CL2.0 --global 4 --local 4 --buffer out=4
// expect: proved

kernel void leader(global uint *out) {
  local uint tile[4];
  uint i = get_local_id(0);
  tile[i] = i;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = tile[i - get_sub_group_local_id()];
}
