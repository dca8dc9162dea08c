// A #pragma pack counts, also with a macro.
// These records are larger.
// check: --grid 1 --block 2 --buffer bytes=12 -D PACKING=4
// expect: out-of-bounds
#pragma pack(push, PACKING)
struct Record {
  int key;
  short value;
};
#pragma pack(pop)

__global__ void clear(char* bytes) { reinterpret_cast<Record*>(bytes)[threadIdx.x].value = 0; }
