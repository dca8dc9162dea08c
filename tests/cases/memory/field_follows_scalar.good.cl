// One field of each edge is an index, and the others are free.
// check: --global 4096 --local 64 --arg n=1..100000 --buffer edges=4096 --buffer rank=n --arg edges.to=0..n-1
// expect: proved
typedef struct { float weight; int to; int label; } Edge;
__kernel void pull(__global const Edge *edges, __global const float *rank, __global float *out, int n) {
  size_t i = get_global_id(0);
  out[i] = edges[i].weight * rank[edges[i].to];
}
