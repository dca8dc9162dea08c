// A warp has no other size than 32.
// check: --grid 1 --block 32 --sub-group-size 32
// expect: proved
__global__ void wait() { __syncwarp(); }
