// Summaries do not see the range of a field in a buffer that is written. That is no usage error.
// check: --grid n --block 1 --arg n=1..100000 --buffer items=n --buffer out=n --arg items.weight=1..2 --against ref --rtol 1e-5 --atol 1e-6
// expect: unknown
struct Item {
  float weight;
  int seen;
};
__global__ void k(Item* items, float* out, int n) {
  out[blockIdx.x] = items[blockIdx.x].weight * 3;
  items[blockIdx.x].seen = 1;
}
void ref(const Item* items, float* out, int n) {
  for (int i = 0; i < n; i++) out[i] = items[i].weight * 3;
}
