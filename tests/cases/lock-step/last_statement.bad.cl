// check: --global 4 --local 4 --buffer o=8 --lock-step 4
// expect: data-race
// Two ways of the switch share their last statement, but need not run it together.
__kernel void fall_through(__global volatile int *o) {
  int l = get_local_id(0);
  switch (l) {
    case 0: o[0] = 1;
    case 1: o[l + 1] = o[0]; break;
    default:;
  }
}
