// The stride of an asynchronous copy must not be 0.
// check: --global 4 --local 4 --buffer in=8 --buffer out=4 --arg stride=1..2
// expect: proved
kernel void k(global const int* in, global int* out, uint stride) {
  local int tile[4];
  event_t done = async_work_group_strided_copy(tile, in, 4, stride, 0);
  wait_group_events(1, &done);
  out[get_global_id(0)] = tile[get_local_id(0)];
}
