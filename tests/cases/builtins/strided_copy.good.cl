// Gathers a column into local memory and scatters it back.
// check: --kernel column --global 4 --local 4 --buffer in=10 --buffer out=7 --against column_ref
// expect: proved

kernel void column(global const int *in, global int *out) {
  local int tile[4];
  event_t done = async_work_group_strided_copy(tile, in, 4, 3, 0);
  wait_group_events(1, &done);
  done = async_work_group_strided_copy(out, tile, 4, 2, 0);
  wait_group_events(1, &done);
}

void column_ref(global const int *in, global int *out) {
  for (int i = 0; i < 4; i++) out[2 * i] = in[3 * i];
}
