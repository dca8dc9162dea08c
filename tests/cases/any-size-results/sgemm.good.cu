// The benchmark's products, whose threads each write 64 or 128 cells.
// check: --kernel 'register_tiles<128,8,8>' --grid 32,32 --block 256 --arg n=4096 --buffer a=n*n --buffer b=n*n --buffer c=n*n --against naive
// check: --kernel 'warp_tiles<128,16,64,8,4>' --grid 32,32 --block 128 --arg n=4096 --buffer a=n*n --buffer b=n*n --buffer c=n*n --against naive
// check: --kernel 'double_buffered<128,8>' --grid 32,32 --block 16,16 --arg n=4096 --buffer a=n*n --buffer b=n*n --buffer c=n*n --against naive
// expect: proved
#include "../../bench/sgemm.cu"
