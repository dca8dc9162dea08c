// The copy starts 4 floats into the buffer, and moves whole vectors.
// check: --global 2 --local 2 --buffer in=16
// expect: proved
kernel void fetch(global const float* in) {
  local float4 tile[2];
  event_t copied = async_work_group_copy(tile, (global const float4*)(in + 4), 2, 0);
  wait_group_events(1, &copied);
}
