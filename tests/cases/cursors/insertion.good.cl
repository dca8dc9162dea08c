// Each work-item sorts a run of its own.
// check: --global 8 --arg run=64 --buffer keys=512
// expect: proved
kernel void insert(global int* keys, uint run) {
  uint start = get_global_id(0) * run;
  for (uint i = start + 1; i < start + run; ++i) {
    int key = keys[i];
    uint at = i;
    for (; at > start && key < keys[at - 1]; --at) keys[at] = keys[at - 1];
    keys[at] = key;
  }
}
