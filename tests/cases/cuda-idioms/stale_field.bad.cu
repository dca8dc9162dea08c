// Copies one field of a struct that also holds a float.
// It adds 0 times that float, which may be NaN.
// check: --grid n --block 1 --arg n=1..100000 --buffer out=n --buffer in=n --against ref
// expect: wrong-result
struct Block {
  float scale;
  char values[4];
};
__global__ void k(float* out, const Block* in, int n) {
  out[blockIdx.x] = in[blockIdx.x].values[0] + 0 * in[blockIdx.x].scale;
}
void ref(float* out, const Block* in, int n) {
  for (int i = 0; i < n; i++) out[i] = in[i].values[0];
}
