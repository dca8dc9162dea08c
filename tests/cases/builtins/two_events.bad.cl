// Waits for the first of two copies.
// check: --global 2 --local 2 --buffer in=4 --buffer out=2
// expect: data-race|uninitialized-read

kernel void add_halves(global const uint *in, global uint *out) {
  local uint low[2], high[2];
  event_t done[2];
  done[0] = async_work_group_copy(low, in, 2, 0);
  done[1] = async_work_group_copy(high, in + 2, 2, 0);
  wait_group_events(1, done);
  out[get_local_id(0)] = low[get_local_id(0)] + high[get_local_id(0)];
}
