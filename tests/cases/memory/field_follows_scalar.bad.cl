// An edge may name the node after the last.
// check: --global 4096 --local 64 --arg n=1..100000 --buffer edges=4096 --buffer rank=n --arg edges.to=0..n
// expect: out-of-bounds
typedef struct { float weight; int to; int label; } Edge;
__kernel void pull(__global const Edge *edges, __global const float *rank, __global float *out, int n) {
  size_t i = get_global_id(0);
  out[i] = edges[i].weight * rank[edges[i].to];
}
