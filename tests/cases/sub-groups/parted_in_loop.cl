// All lanes come to the vote, but from different trips of the loop, so several are elected.
// check: --global 4 --local 4 --std CL3.0 --sub-group-size 4 --buffer out=1
// expect: data-race
__kernel void waterfall(__global int *out) {
  for (uint turn = 0; turn < 4; turn++) {
    if (turn == get_sub_group_local_id()) {
      if (sub_group_elect()) out[0] = turn;
      break;
    }
  }
}
