// A texture is unsupported only where it is read.
// Here it is.
// check: --grid 1 --block 1 --arg reads=1 --arg image=1
// expect: unknown+unsupported
__global__ void fetch(cudaTextureObject_t image, float* out, int reads) {
  *out = reads ? tex2D<float>(image, 0.5f, 0.5f) : 0;
}
