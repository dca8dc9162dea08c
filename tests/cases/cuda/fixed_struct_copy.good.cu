// A struct of floats is copied between constant addresses that would not suit a vector.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: proved
struct Quad { float a, b, c, d; };
struct Padded { float pad; Quad quad; };
__global__ void k(float* o) { __shared__ Padded p, q; q.quad = Quad{1, 2, 3, 4}; p.quad = q.quad; o[0] = p.quad.a; }
