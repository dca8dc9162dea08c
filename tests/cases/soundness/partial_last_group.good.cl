// The enqueued size is the same in a smaller last group.
// check: --std CL2.0 --global 7 --buffer out=7
// expect: proved
kernel void k(global int* out) {
  out[get_group_id(0) * get_enqueued_local_size(0) + get_local_id(0)] = get_global_id(0);
}
