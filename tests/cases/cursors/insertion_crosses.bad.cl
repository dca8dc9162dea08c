// A small key sinks into the run of the neighbour.
// check: --global 2 --arg run=5 --buffer keys=10
// expect: data-race
kernel void insert(global int* keys, uint run) {
  uint start = get_global_id(0) * run;
  for (uint i = start + 1; i < start + run; ++i) {
    int key = keys[i];
    uint at = i;
    for (; at > 0 && key < keys[at - 1]; --at) keys[at] = keys[at - 1];
    keys[at] = key;
  }
}
