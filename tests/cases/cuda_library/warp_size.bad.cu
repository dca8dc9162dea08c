// A warp has no other size than 32.
// Another is asked for.
// check: --grid 1 --block 32 --sub-group-size 8
// expect: error
__global__ void wait() { __syncwarp(); }
