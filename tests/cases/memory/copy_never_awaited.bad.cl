// Starts a copy and ends.
// check: --global 4 --local 4 --buffer out=4
// expect: data-race

__kernel void put(__global int* out) {
  __local int tile[4];
  tile[get_local_id(0)] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  async_work_group_copy(out, tile, 4, 0);
}
