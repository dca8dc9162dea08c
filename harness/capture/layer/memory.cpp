#include "capture/layer/memory.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "capture/layer/handle.hpp"

namespace clprove::capture {
namespace {

/// The proof gives every pixel four channels of 32 bits.
constexpr std::uint64_t kPixelBytes = 16;

struct Live {
  std::mutex mutex;
  std::set<const void*> objects;
  std::map<const void*, std::uint32_t> samplers;
  std::map<const char*, std::uint64_t> shared;
};

template <class Action>
auto withLive(const Action& action) {
  auto& live = immortal<Live>();
  const std::lock_guard lock(live.mutex);
  return action(live);
}

void track(cl_mem object) {
  withLive([&](Live& live) { live.objects.insert(object); });
  next().clSetMemObjectDestructorCallback(
      object, [](cl_mem dead, void*) { withLive([&](Live& live) { live.objects.erase(dead); }); },
      nullptr);
}

void track(cl_sampler sampler) {
  const auto get = [&](cl_sampler_info name) {
    return property<cl_uint>(next().clGetSamplerInfo, sampler, name);
  };
  // Clang's CLK_ constants: addressing modes count up in twos, in the order of the host's.
  const std::uint32_t bits = get(CL_SAMPLER_NORMALIZED_COORDS) |
                             (get(CL_SAMPLER_ADDRESSING_MODE) - CL_ADDRESS_NONE) * 2 |
                             (get(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR ? 0x20 : 0x10);
  withLive([&](Live& live) { live.samplers[sampler] = bits; });
}

/// Stands in for any function that makes a memory object or a sampler.
template <auto Entry, class Object, class... Arguments>
Object create(Arguments... arguments) {
  Object object = (next().*Entry)(arguments...);
  if (object != nullptr) recording([&] { track(object); });
  return object;
}

template <auto... Entries>
void hookCreators(cl_icd_dispatch& table) {
  ((table.*Entries = create<Entries>), ...);
}

void* allocateShared(cl_context context, cl_svm_mem_flags flags, std::size_t bytes,
                     cl_uint alignment) {
  auto* start = static_cast<char*>(next().clSVMAlloc(context, flags, bytes, alignment));
  if (start != nullptr)
    recording([&] {
      withLive([&](Live& live) {
        // Allocations that were freed by a command are noticed only now.
        live.shared.erase(live.shared.lower_bound(start), live.shared.lower_bound(start + bytes));
        live.shared[start] = bytes;
      });
    });
  return start;
}

void freeShared(cl_context context, void* start) {
  withLive([&](Live& live) { live.shared.erase(static_cast<const char*>(start)); });
  next().clSVMFree(context, start);
}

}  // namespace

std::optional<Span> findObject(const void* handle) {
  if (!withLive([&](Live& live) { return live.objects.contains(handle); })) return std::nullopt;
  auto* object = static_cast<cl_mem>(const_cast<void*>(handle));
  const auto query = next().clGetMemObjectInfo;
  if (property<cl_mem_object_type>(query, object, CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER) {
    auto* parent = property<cl_mem>(query, object, CL_MEM_ASSOCIATED_MEMOBJECT);
    return Span{.object = parent != nullptr ? parent : object,
                .offset = property<std::size_t>(query, object, CL_MEM_OFFSET),
                .bytes = property<std::size_t>(query, object, CL_MEM_SIZE)};
  }
  const auto size = [&](cl_image_info name) {
    return property<std::size_t>(next().clGetImageInfo, object, name);
  };
  plan::Extent image{size(CL_IMAGE_WIDTH), size(CL_IMAGE_HEIGHT), size(CL_IMAGE_DEPTH)};
  // The layers of an array are its next dimension.
  image[image[1] == 0 ? 1 : 2] += size(CL_IMAGE_ARRAY_SIZE);
  for (std::uint64_t& extent : image) extent = std::max<std::uint64_t>(extent, 1);
  return Span{
      .object = object, .bytes = image[0] * image[1] * image[2] * kPixelBytes, .image = image};
}

std::optional<Span> findShared(const void* pointer) {
  const auto* address = static_cast<const char*>(pointer);
  return withLive([&](Live& live) -> std::optional<Span> {
    auto found = live.shared.upper_bound(address);
    if (found == live.shared.begin()) return std::nullopt;
    const auto [start, bytes] = *--found;
    const auto offset = static_cast<std::uint64_t>(address - start);
    if (offset >= bytes) return std::nullopt;
    return Span{.shared = start, .offset = offset, .bytes = bytes - offset};
  });
}

std::optional<std::uint32_t> findSampler(const void* handle) {
  return withLive([&](Live& live) {
    const auto found = live.samplers.find(handle);
    return found == live.samplers.end() ? std::nullopt : std::optional(found->second);
  });
}

std::optional<std::string> readSpan(cl_command_queue queue, const Span& span, cl_uint eventCount,
                                    const cl_event* events) {
  const cl_icd_dispatch& cl = next();
  std::string bytes(span.bytes, '\0');
  const auto read = [&](cl_mem buffer, std::size_t offset, cl_uint count, const cl_event* after) {
    return cl.clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, span.bytes, bytes.data(), count,
                                  after, nullptr);
  };
  cl_int status = CL_SUCCESS;
  if (span.shared != nullptr) {
    status = cl.clEnqueueSVMMemcpy(queue, CL_TRUE, bytes.data(), span.shared + span.offset,
                                   span.bytes, eventCount, events, nullptr);
  } else if ((property<cl_mem_flags>(cl.clGetMemObjectInfo, span.object, CL_MEM_FLAGS) &
              (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) == 0) {
    status = read(span.object, span.offset, eventCount, events);
  } else {
    auto* context = property<cl_context>(cl.clGetMemObjectInfo, span.object, CL_MEM_CONTEXT);
    const Handle copy(cl.clCreateBuffer(context, CL_MEM_READ_WRITE, span.bytes, nullptr, nullptr),
                      cl.clReleaseMemObject);
    cl_event copied = nullptr;
    status = cl.clEnqueueCopyBuffer(queue, span.object, copy, span.offset, 0, span.bytes,
                                    eventCount, events, &copied);
    const Handle owner(copied, cl.clReleaseEvent);
    if (status == CL_SUCCESS) status = read(copy, 0, 1, &copied);
  }
  return status == CL_SUCCESS ? std::optional(std::move(bytes)) : std::nullopt;
}

void hookMemory(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
  hookCreators<&Table::clCreateBuffer, &Table::clCreateBufferWithProperties,
               &Table::clCreateSubBuffer, &Table::clCreateFromGLBuffer, &Table::clCreateImage,
               &Table::clCreateImageWithProperties, &Table::clCreateImage2D,
               &Table::clCreateImage3D, &Table::clCreateFromGLTexture, &Table::clCreateSampler,
               &Table::clCreateSamplerWithProperties>(table);
  table.clSVMAlloc = allocateShared;
  table.clSVMFree = freeShared;
}

}  // namespace clprove::capture
