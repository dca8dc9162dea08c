// Numbers the work-items of a 3D launch with an offset.
// check: --std CL2.0 --global 4,2,2 --local 2,2,1 --offset 5,6,7 --buffer out=16
// expect: proved

kernel void number(global uint *out) {
  __assert(get_work_dim() == 3 && get_global_size(3) == 1 && get_local_id(7) == 0);
  __assert(get_local_linear_id() == get_local_id(0) + 2 * get_local_id(1));
  out[get_global_linear_id()] = get_num_groups(2);
}
