// Scales a float among other fields, within a tolerance that rests on the field's range.
// check: --grid n --block 1 --arg n=1..100000 --buffer items=n --buffer out=n --arg items.weight=1..2 --against ref --rtol 1e-5 --atol 1e-6
// expect: proved
struct Item {
  float weight;
  int seen;
};
__global__ void k(const Item* items, float* out, int n) {
  out[blockIdx.x] = items[blockIdx.x].weight * 3;
}
void ref(const Item* items, float* out, int n) {
  for (int i = 0; i < n; i++) out[i] = items[i].weight * 3;
}
