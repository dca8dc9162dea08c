// A texture is unsupported only where it is read.
// check: --grid 1 --block 1 --arg reads=0 --arg image=1
// expect: proved
__global__ void fetch(cudaTextureObject_t image, float* out, int reads) {
  *out = reads ? tex2D<float>(image, 0.5f, 0.5f) : 0;
}
