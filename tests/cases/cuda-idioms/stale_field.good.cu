// Copies one field of a struct that also holds a float.
// check: --grid n --block 1 --arg n=1..100000 --buffer out=n --buffer in=n --against ref
// expect: proved
struct Block {
  float scale;
  char values[4];
};
__global__ void k(float* out, const Block* in, int n) {
  out[blockIdx.x] = in[blockIdx.x].values[0];
}
void ref(float* out, const Block* in, int n) {
  for (int i = 0; i < n; i++) out[i] = in[i].values[0];
}
