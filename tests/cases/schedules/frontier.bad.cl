// Whoever claims a node appends it to the queue, and notes where. Storing the node's own number
// does not claim node 0.
// check: --global 64 --local 16 --buffer edge=64 --arg edge=0..15 --buffer seen=16 --arg seen=0 --buffer queue=64 --buffer place=16 --buffer tail=1 --arg tail=0
// expect: data-race
kernel void expand(global const int* edge, global int* seen, global int* queue, global int* place,
                   global int* tail) {
  const int node = edge[get_global_id(0)];
  if (atomic_cmpxchg(&seen[node], 0, node) != 0) return;
  const int at = atomic_inc(tail);
  queue[at] = node;
  place[node] = at;
}
