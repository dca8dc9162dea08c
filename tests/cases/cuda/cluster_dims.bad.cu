// The grid is no multiple of the cluster.
// check: --kernel k --grid 3 --block 32 --buffer o=96
// expect: unknown+unsupported
__global__ void __cluster_dims__(2,1,1) k(int* o) { o[blockIdx.x*32+threadIdx.x]=1; }
