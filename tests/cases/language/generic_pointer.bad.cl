// One helper takes private, local and global pointers, and the local cell is shared.
// check: --kernel k --std CL2.0 --global 4 --local 4 --buffer out=4 --ensure "out[3] == 9"
// expect: data-race

void set(int *to, int value) { *to = value; }

__kernel void k(__global int *out) {
  __local int cells[4];
  int me = get_local_id(0), own;
  set(&own, me);
  set(cells + me / 2, 2 * me);
  set(out + me, own + cells[me / 2]);
}
