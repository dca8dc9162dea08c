// Takes an inclusive scan for an exclusive one.
// check: --std CL2.0 --kernel summary --global 4 --local 4 --buffer in=4 --buffer out=16 --against summary_ref
// expect: wrong-result

kernel void summary(global const int *in, global int *out) {
  size_t i = get_local_id(0);
  out[i] = work_group_reduce_add(in[i]);
  out[4 + i] = work_group_scan_inclusive_max(in[i]);
  out[8 + i] = work_group_broadcast(in[i], 2);
  out[12 + i] = work_group_any(in[i] < 0) ? 7 : 9;
}

void summary_ref(global const int *in, global int *out) {
  int largest = INT_MIN;
  for (int i = 0; i < 4; i++) {
    out[i] = in[0] + in[1] + in[2] + in[3];
    out[4 + i] = largest;
    largest = max(largest, in[i]);
    out[8 + i] = in[2];
    out[12 + i] = (in[0] | in[1] | in[2] | in[3]) < 0 ? 7 : 9;
  }
}
