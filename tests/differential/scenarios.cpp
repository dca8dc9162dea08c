#include <fmt/core.h>

#include <random>

#include "suites.hpp"

namespace clprove::test {
namespace {

constexpr term::Scalar kInt{term::kI32, true};
constexpr term::Scalar kUint{term::kI32};
constexpr term::Scalar kUlong{term::kI64};
constexpr term::Scalar kFloat{term::kF32};

// Past the third dimension PoCL gives sizes of 0, where the specification says 1.
constexpr const char* kQueries = R"(
#define SIZE(query) EITHER(query(d), d < 3 ? query(d) : 1)
kernel void k(global const uint* in, global ulong* out) {
  size_t i = 0;
  for (int d = 2; d >= 0; d--) i = i * get_global_size(d) + get_global_id(d) - get_global_offset(d);
  out += 43 * i;
  *out++ = get_work_dim();
  *out++ = get_global_linear_id();
  *out++ = get_local_linear_id();
  for (uint turn = 0; turn < 5; turn++) {
    uint d = turn < 4 ? turn : in[i] % 5;
    *out++ = get_global_id(d);
    *out++ = get_local_id(d);
    *out++ = get_group_id(d);
    *out++ = get_global_offset(d);
    *out++ = SIZE(get_global_size);
    *out++ = SIZE(get_local_size);
    *out++ = SIZE(get_enqueued_local_size);
    *out++ = SIZE(get_num_groups);
  }
})";

// A vector of three is copied as one of four.
constexpr const char* kCopies = R"(
#define COPY(T, name) \
  local T name[8]; \
  { global const T* from = (global const T*)in + 16 * get_group_id(0); \
    global T* to = (global T*)out + 16 * get_group_id(0); \
    prefetch(from, 16); \
    event_t events[2] = {async_work_group_copy(name, from + 1, 2, 0), \
                         async_work_group_strided_copy(name + 2, from, 4, 3, 0)}; \
    events[1] = async_work_group_copy(name + 6, from + 14, 2, events[1]); \
    wait_group_events(2, events); \
    events[0] = async_work_group_strided_copy(to, name, 1 + in[0] % 6, 2, 0); \
    events[0] = async_work_group_copy(to + 12, name + 5, 3, events[0]); \
    wait_group_events(1, events); \
    out += 4 * sizeof(T); }
kernel void k(global const ulong* in, global ulong* out) {
  COPY(uchar, bytes) COPY(short2, pairs) COPY(long, words) COPY(int3, triples)
})";

// Only what does not depend on the order of the work-items is kept.
constexpr const char* kContention = R"(
kernel void k(global const int* in, global int* out) {
  local int total, passed[4];
  int l = get_local_id(0), x = in[get_global_id(0)];
  if (l == 0) total = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&total, x);
  atomic_sub(out, x); atomic_inc(out + 1); atomic_dec(out + 2);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_min(out + 3, x); atomic_max((global uint*)out + 4, x);
  read_mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_and(out + 5, x); atomic_or(out + 6, x); atomic_xor(out + 7, x);
  write_mem_fence(CLK_GLOBAL_MEM_FENCE);
  passed[l] = x;
  atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_release, memory_scope_work_group);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[8 + get_global_id(0)] = total ^ passed[3 - l];
})";

constexpr const char* kSpaces = R"(
#define SPACES(p) (int4)(to_global(p) == p, to_local(p) == p, to_private(p) == p, get_fence(p))
kernel void k(global int* out) {
  local int shared[1];
  int own[1];
  vstore4(EITHER(SPACES((int*)out), (int4)(1, 0, 0, CLK_GLOBAL_MEM_FENCE)), 0, out);
  vstore4(EITHER(SPACES((int*)shared), (int4)(0, 1, 0, CLK_LOCAL_MEM_FENCE)), 1, out);
  vstore3(EITHER(SPACES((int*)own).xyz, (int3)(0, 0, 1)), 3, out);
  out[8] = printf("");
})";

constexpr const char* kImages = R"(
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void k(global const int* in, global int* out, read_only image3d_t solid,
              read_only image2d_array_t layers, read_only image2d_t flat,
              write_only image3d_t solidOut, write_only image2d_array_t layersOut,
              write_only image2d_t flatOut) {
  int4 near = vload4(0, in) % 5, inside = vload4(1, in) & 1;
  vstore4(read_imagei(solid, edge, near), 0, out);
  vstore4(as_int4(read_imageui(layers, edge, near)), 1, out);
  vstore4(get_image_dim(solid), 2, out);
  vstore4((int4)(get_image_dim(layers), get_image_dim(flat)), 3, out);
  vstore4((int4)(get_image_width(solid), get_image_height(solid), get_image_depth(solid),
                 get_image_array_size(layers)), 4, out);
  write_imagei(solidOut, inside.zyxw, read_imagei(solid, inside));
  write_imageui(layersOut, inside.zyxw, read_imageui(layers, inside));
  write_imagef(flatOut, inside.yx, read_imagef(flat, inside.xy));
#ifdef ON_POCL
  ushort4 bits;
  vstore_half4(read_imagef(flat, edge, near.xy), 0, (half*)&bits);
  write_imagef(flatOut, (int2)(2, 1), vload_half4(0, (half*)&bits));
#else
  write_imageh(flatOut, (int2)(2, 1), read_imageh(flat, edge, near.xy));
#endif
})";

Scenario scenario(std::string name, const char* source, std::vector<Buffer> buffers,
                  const plan::Geometry& grid = {.local = {{1, 1, 1}}}) {
  return {std::move(name),
          {.source = std::string(kEither) + source,
           .kernel = "k",
           .buffers = std::move(buffers),
           .grid = grid,
           .options = {"-cl-std=CL3.0"}}};
}

Scenario queries(unsigned dimensions, std::mt19937_64& random) {
  plan::Geometry grid{.dimensions = dimensions, .local = {{1, 1, 1}}};
  for (unsigned d = 0; d < dimensions; ++d) {
    grid.local->at(d) = 1 + (dimensions + d) % 3;
    grid.global.at(d) = grid.local->at(d) * (2 + random() % 2);
    grid.offset.at(d) = random() % 1000;
  }
  const std::uint64_t items = grid.global[0] * grid.global[1] * grid.global[2];
  return scenario(fmt::format("work-item functions in {}D", dimensions), kQueries,
                  {{kUint, items}, {kUlong, 43 * items}}, grid);
}

}  // namespace

std::vector<Scenario> scenarios(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const plan::Geometry twoGroups{.global = {8, 1, 1}, .local = {{4, 1, 1}}};
  const Buffer solid{kInt, 96, {4, 3, 2}};
  const Buffer layers{kUint, 96, {2, 4, 3}, true};
  const Buffer flat{kFloat, 24, {3, 2, 1}};
  return {queries(1, random),
          queries(2, random),
          queries(3, random),
          scenario("asynchronous copies", kCopies, {{kUlong, 64}, {kUlong, 116}}, twoGroups),
          scenario("contended atomics and fences", kContention, {{kInt, 8}, {kInt, 16}}, twoGroups),
          scenario("address spaces", kSpaces, {{kInt, 12}}),
          scenario("images", kImages,
                   {{kInt, 8}, {kInt, 20}, solid, layers, flat, solid, layers, flat})};
}

}  // namespace clprove::test
