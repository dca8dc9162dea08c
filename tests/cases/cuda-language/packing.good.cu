// A #pragma pack counts, also with a macro.
// check: --grid 1 --block 2 --buffer bytes=12 -D PACKING=2
// expect: proved
#pragma pack(push, PACKING)
struct Record {
  int key;
  short value;
};
#pragma pack(pop)

__global__ void clear(char* bytes) { reinterpret_cast<Record*>(bytes)[threadIdx.x].value = 0; }
