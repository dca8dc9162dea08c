// Takes every sub-group to have four work-items.
// check: --std CL2.0 --global 8 --local 8 --buffer in=8
// expect: assertion

kernel void total(global const uint *in) {
  uint own = in[get_global_id(0)], sum = own;
  for (uint step = 2; step > 0; step /= 2)
    sum += sub_group_shuffle_down(sum, step);
  uint expected = sub_group_reduce_add(own);
  if (get_sub_group_local_id() == 0) __assert(sum == expected);
}
