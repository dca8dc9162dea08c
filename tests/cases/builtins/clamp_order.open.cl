// With its bounds out of order, clamp may give anything.
// check: --global 1 --buffer out=4 --arg high=0..3
// expect: unknown

kernel void mark(global int *out, int at, int high) { out[clamp(at, 2, high)] = 1; }
