// A float3 has 12 bytes.
// check: --grid 1 --block 4 --buffer v=12
// expect: proved
__global__ void clear(float* v) { reinterpret_cast<float3*>(v)[threadIdx.x] = make_float3(0, 0, 0); }
