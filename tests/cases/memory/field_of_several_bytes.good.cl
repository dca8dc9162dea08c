// Fields of untyped memory have ranges: one wider than its neighbours, and an array.
// check: --global 8 --local 8 --buffer raw=Run:8 --buffer out=8 --arg raw.start=0..300 --arg raw.step=0..3
// expect: proved
typedef struct { uchar tag; uchar step[3]; ushort start; short bias; } Run;
__constant int table[304] = {1, 2, 3};
__kernel void look(__global void *raw, __global int *out) {
  __global Run *run = (__global Run *)raw + get_global_id(0);
  out[get_global_id(0)] = table[run->start + run->step[run->tag % 3]] + run->bias;
  run->tag = 0;
}
