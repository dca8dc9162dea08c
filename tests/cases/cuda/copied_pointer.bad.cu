// A pointer is read from a struct that was copied out of a buffer.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: unknown+unsupported
struct Row { int* cells; int size; };
__global__ void k(Row* o) { Row row = o[0]; row.cells[0] = 1; }
