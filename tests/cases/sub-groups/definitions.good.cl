// Each non-uniform function and ballot against its definition, with every third lane inactive.
// check: --global 75 --local 75 --std CL3.0 --lock-step 64
// check: --global 150 --local 150 --std CL3.0 --lock-step 128 --sub-group-size 128
// expect: proved
bool has(uint4 set, uint lane) { return (set[lane / 32] >> lane % 32 & 1) != 0; }
int valueOf(uint lane) { return (int)(lane * 7 % 11) - 4; }
bool isActive(uint lane) { return lane % 3 != 0; }

__kernel void define(void) {
  const uint me = get_sub_group_local_id(), size = get_sub_group_size();
  const uint most = get_max_sub_group_size();
  const uint4 eq = get_sub_group_eq_mask(), lt = get_sub_group_lt_mask();
  const uint4 le = get_sub_group_le_mask(), gt = get_sub_group_gt_mask();
  const uint4 ge = get_sub_group_ge_mask();
  for (uint lane = 0; lane < 128; lane++) {
    __assert(has(eq, lane) == (lane == me) && has(lt, lane) == (lane < me));
    __assert(has(le, lane) == (lane <= me) && has(gt, lane) == (lane > me && lane < most));
    __assert(has(ge, lane) == (lane >= me && lane < most));
  }
  const int v = valueOf(me);
  const uint ahead = (me + 3) % most, behind = (me + most - 1) % most;
  const int2 rotated = (int2)(sub_group_rotate(v, 3), sub_group_rotate(v, -1));
  __assert((ahead >= size || rotated.x == valueOf(ahead)) && (behind >= size || rotated.y == valueOf(behind)));
  if (most >= 4) {
    const int inQuad = sub_group_clustered_rotate(v, 1, 4);
    const uint next = me / 4 * 4 + (me + 1) % 4;
    __assert(next >= size || inQuad == valueOf(next));
  }
  if (!isActive(me)) return;

  int sum = 0, before = 0, least = INT_MAX, greatestSoFar = INT_MIN, bits = 0, pair = 0;
  uint product = 1, count = 0, countBefore = 0, lowest = 999, highest = 0;
  for (uint lane = 0; lane < size; lane++) {
    if (!isActive(lane)) continue;
    const int other = valueOf(lane);
    sum += other, least = min(least, other), bits ^= other, product *= other | 1;
    if (lane < me) before += other;
    if (lane <= me) greatestSoFar = max(greatestSoFar, other);
    if (lane / 2 == me / 2) pair += other;
    if (other > 0) count++, countBefore += lane < me, lowest = min(lowest, lane), highest = lane;
  }
  __assert(sub_group_non_uniform_reduce_add(v) == sum);
  __assert(sub_group_non_uniform_reduce_add((char)v) == (char)sum);
  __assert(sub_group_non_uniform_reduce_min((float)v) == least);
  __assert(sub_group_non_uniform_reduce_xor(v) == bits);
  __assert(sub_group_non_uniform_reduce_mul((uint)v | 1) == product);
  __assert(sub_group_non_uniform_scan_exclusive_add(v) == before);
  __assert(sub_group_non_uniform_scan_inclusive_max(v) == greatestSoFar);
  __assert(sub_group_non_uniform_scan_exclusive_and(0u) == (me == 1 ? ~0u : 0));
  __assert(sub_group_non_uniform_reduce_logical_xor(2 * (v > 0)) == count % 2);
  __assert(sub_group_clustered_reduce_add(v, 2) == pair);
  __assert(sub_group_non_uniform_any(v > 0) == (count != 0));
  __assert(sub_group_non_uniform_all(v > 0) == (least > 0));
  __assert(sub_group_non_uniform_all_equal(v) == (size == 2));
  __assert(sub_group_elect() == (me == 1));
  __assert(sub_group_broadcast_first(v) == valueOf(1));
  __assert(sub_group_non_uniform_broadcast((short2)(v, me), 1).y == 1);

  const uint4 positive = sub_group_ballot(v > 0);
  __assert(sub_group_ballot_bit_count(positive) == count);
  __assert(sub_group_ballot_exclusive_scan(positive) == countBefore);
  __assert(sub_group_ballot_inclusive_scan(positive) == countBefore + (v > 0));
  __assert(sub_group_inverse_ballot(positive) == (v > 0));
  __assert(sub_group_ballot_bit_extract(positive, me - 1) == (isActive(me - 1) & (valueOf(me - 1) > 0)));
  __assert((count == 0) | (sub_group_ballot_find_lsb(positive) == lowest));
  __assert((count == 0) | (sub_group_ballot_find_msb(positive) == highest));
}
