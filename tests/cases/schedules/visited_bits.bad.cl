// The first to set a node's bit becomes its parent. Testing the wrong bit lets several in.
// check: --global 128 --local 32 --buffer edge=128 --arg edge=0..63 --buffer seen=2 --buffer parent=64
// expect: data-race
kernel void visit(global const uint* edge, global uint* seen, global int* parent) {
  const uint node = edge[get_global_id(0)], bit = 1u << (node % 32);
  if ((atomic_or(&seen[node / 32], bit) & 1) == 0) parent[node] = get_global_id(0);
}
