// A struct is copied out of a buffer, and its pointer is not used.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: proved
struct Row { int* cells; int size; };
__global__ void k(Row* o) { Row row = o[0]; o[1].size = row.size; }
