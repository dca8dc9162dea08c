// What each command other than a launch reads and writes.
#include <algorithm>
#include <array>
#include <tuple>
#include <type_traits>

#include "capture/layer/handle.hpp"
#include "capture/layer/synchronisation.hpp"

namespace clprove::capture {
namespace {

using Size = std::size_t;
using Triple = const std::size_t*;
/// Nothing for memory whose making the layer has not seen.
using MaybeUse = std::optional<Use>;

constexpr bool kReads = false;
constexpr bool kWrites = true;

/// A box of bytes as the ...Rect commands give it, from the start of its memory.
Area boxAt(Triple origin, Triple size, Size rowPitch, Size slicePitch) {
  if (rowPitch == 0) rowPitch = size[0];
  if (slicePitch == 0) slicePitch = size[1] * rowPitch;
  return {.offset = origin[0] + origin[1] * rowPitch + origin[2] * slicePitch,
          .size = {size[0], size[1], size[2]},
          .rowPitch = rowPitch,
          .slicePitch = slicePitch};
}

Area bytesAt(Size offset, Size bytes) { return {.offset = offset, .size = {bytes, 1, 1}}; }

MaybeUse inBuffer(bool writes, cl_mem buffer, Area area) {
  const auto span = findObject(buffer);
  if (!span) return std::nullopt;
  area.memory = span->area.memory;
  area.offset += span->area.offset;
  return Use{area, writes};
}

MaybeUse inImage(bool writes, cl_mem image, Triple origin, Triple size) {
  const auto span = findObject(image);
  if (!span || span->image[0] == 0) return std::nullopt;
  Area area = span->area;
  const std::uint64_t pixel = area.size[0] / span->image[0];
  area.offset += origin[0] * pixel + origin[1] * area.rowPitch + origin[2] * area.slicePitch;
  area.size = {size[0] * pixel, size[1], size[2]};
  return Use{area, writes};
}

MaybeUse atPointer(bool writes, const void* pointer, Area area) {
  const auto span = findShared(pointer);
  const bool isShared = span && span->origin < span->bytes;
  if (isShared) area.memory = span->area.memory;
  area.offset += isShared ? span->origin : reinterpret_cast<std::uintptr_t>(pointer);
  return Use{.area = area, .writes = writes, .isByPointer = true};
}

/// Pixels as they lie in a buffer or in the host's memory.
Area pixelsOf(cl_mem image, Triple size, Size offset, Size rowPitch = 0, Size slicePitch = 0) {
  const auto pixel = property<Size>(next().clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
  const std::array<Size, 3> origin{offset, 0, 0};
  const std::array<Size, 3> bytes{size[0] * pixel, size[1], size[2]};
  return boxAt(origin.data(), bytes.data(), rowPitch, slicePitch);
}

Enqueued transfer(std::initializer_list<MaybeUse> uses, cl_bool blocks = CL_FALSE,
                  Enqueued::Role role = Enqueued::Role::Plain) {
  Enqueued command{.role = role, .blocks = blocks != CL_FALSE};
  for (const MaybeUse& use : uses)
    if (use && std::ranges::count(use->area.size, 0U) == 0) command.uses.push_back(*use);
  return command;
}

Enqueued download(const MaybeUse& from, const MaybeUse& to, cl_bool blocks) {
  return transfer({from, to}, blocks, Enqueued::Role::Download);
}

bool mapsForWriting(cl_map_flags flags) {
  return (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0;
}

/// Memory that the host has a pointer to anyway may be mapped only to bring it up to date.
Enqueued mapObject(cl_mem object, const MaybeUse& use, cl_bool blocks) {
  Enqueued command = transfer({use}, blocks, Enqueued::Role::Map);
  const auto span = findObject(object);
  command.isForPointer = span && (span->flags & CL_MEM_USE_HOST_PTR) == 0;
  return command;
}

/// Mapping fine-grained memory changes nothing.
Enqueued mapShared(Enqueued::Role role, bool writes, const void* pointer, Size bytes,
                   cl_bool blocks) {
  const auto span = findShared(pointer);
  if (!span || (span->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0) return transfer({}, blocks);
  Enqueued command = transfer({atPointer(writes, pointer, bytesAt(0, bytes))}, blocks, role);
  command.mapping = pointer;
  command.isForPointer = true;
  return command;
}

template <auto Entry>
const char* nameOfEntry = "";

/// Stands in for a function whose arguments end in a wait list, an event and, if it returns a
/// mapping, a status. `Describe` is given those after the queue.
template <auto Entry, class Describe, class Result, class... Arguments>
Result enqueueTransfer(cl_command_queue queue, Arguments... arguments) {
  constexpr bool kMaps = std::is_pointer_v<Result>;
  const Result result = (next().*Entry)(queue, arguments...);
  if ((result == Result{}) == kMaps) return result;
  recording([&] {
    constexpr Size kEvent = sizeof...(Arguments) - (kMaps ? 2 : 1);
    const std::tuple all(arguments...);
    Enqueued command = Describe{}(arguments...);
    command.party.name = nameOfEntry<Entry>;
    if constexpr (kMaps) command.mapping = result;
    noteCommand(queue, std::move(command), {std::get<kEvent - 2>(all), std::get<kEvent - 1>(all)},
                std::get<kEvent>(all));
  });
  return result;
}

template <auto Entry, class Describe>
void hookTransfer(cl_icd_dispatch& table, const char* name, Describe /*describe*/) {
  nameOfEntry<Entry> = name;
  table.*Entry = enqueueTransfer<Entry, Describe>;
}

#define CLPROVE_HOOK(entry, ...) hookTransfer<&cl_icd_dispatch::entry>(table, #entry, __VA_ARGS__)

void hookBufferTransfers(cl_icd_dispatch& table) {
  CLPROVE_HOOK(clEnqueueReadBuffer,
               [](cl_mem buffer, cl_bool blocks, Size offset, Size bytes, void* to, auto...) {
                 return download(inBuffer(kReads, buffer, bytesAt(offset, bytes)),
                                 atPointer(kWrites, to, bytesAt(0, bytes)), blocks);
               });
  CLPROVE_HOOK(clEnqueueWriteBuffer, [](cl_mem buffer, cl_bool blocks, Size offset, Size bytes,
                                        const void* from, auto...) {
    return transfer({inBuffer(kWrites, buffer, bytesAt(offset, bytes)),
                     atPointer(kReads, from, bytesAt(0, bytes))},
                    blocks);
  });
  CLPROVE_HOOK(clEnqueueCopyBuffer,
               [](cl_mem from, cl_mem to, Size fromOffset, Size toOffset, Size bytes, auto...) {
                 return transfer({inBuffer(kReads, from, bytesAt(fromOffset, bytes)),
                                  inBuffer(kWrites, to, bytesAt(toOffset, bytes))});
               });
  CLPROVE_HOOK(clEnqueueFillBuffer,
               [](cl_mem buffer, const void*, Size, Size offset, Size bytes, auto...) {
                 return transfer({inBuffer(kWrites, buffer, bytesAt(offset, bytes))});
               });
  CLPROVE_HOOK(clEnqueueReadBufferRect, [](cl_mem buffer, cl_bool blocks, Triple origin,
                                           Triple hostOrigin, Triple size, Size row, Size slice,
                                           Size hostRow, Size hostSlice, void* to, auto...) {
    return download(inBuffer(kReads, buffer, boxAt(origin, size, row, slice)),
                    atPointer(kWrites, to, boxAt(hostOrigin, size, hostRow, hostSlice)), blocks);
  });
  CLPROVE_HOOK(clEnqueueWriteBufferRect,
               [](cl_mem buffer, cl_bool blocks, Triple origin, Triple hostOrigin, Triple size,
                  Size row, Size slice, Size hostRow, Size hostSlice, const void* from, auto...) {
                 return transfer(
                     {inBuffer(kWrites, buffer, boxAt(origin, size, row, slice)),
                      atPointer(kReads, from, boxAt(hostOrigin, size, hostRow, hostSlice))},
                     blocks);
               });
  CLPROVE_HOOK(clEnqueueCopyBufferRect, [](cl_mem from, cl_mem to, Triple fromOrigin,
                                           Triple toOrigin, Triple size, Size fromRow,
                                           Size fromSlice, Size toRow, Size toSlice, auto...) {
    return transfer({inBuffer(kReads, from, boxAt(fromOrigin, size, fromRow, fromSlice)),
                     inBuffer(kWrites, to, boxAt(toOrigin, size, toRow, toSlice))});
  });
  CLPROVE_HOOK(clEnqueueMapBuffer, [](cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                                      Size offset, Size bytes, auto...) {
    return mapObject(buffer, inBuffer(mapsForWriting(flags), buffer, bytesAt(offset, bytes)),
                     blocks);
  });
  CLPROVE_HOOK(clEnqueueUnmapMemObject, [](cl_mem object, void* pointer, auto...) {
    Enqueued command =
        transfer({inBuffer(kReads, object, bytesAt(0, 1))}, CL_FALSE, Enqueued::Role::Unmap);
    command.mapping = pointer;
    return command;
  });
}

void hookImageTransfers(cl_icd_dispatch& table) {
  CLPROVE_HOOK(clEnqueueReadImage, [](cl_mem image, cl_bool blocks, Triple origin, Triple size,
                                      Size row, Size slice, void* to, auto...) {
    return download(inImage(kReads, image, origin, size),
                    atPointer(kWrites, to, pixelsOf(image, size, 0, row, slice)), blocks);
  });
  CLPROVE_HOOK(clEnqueueWriteImage, [](cl_mem image, cl_bool blocks, Triple origin, Triple size,
                                       Size row, Size slice, const void* from, auto...) {
    return transfer({inImage(kWrites, image, origin, size),
                     atPointer(kReads, from, pixelsOf(image, size, 0, row, slice))},
                    blocks);
  });
  CLPROVE_HOOK(clEnqueueCopyImage, [](cl_mem from, cl_mem to, Triple fromOrigin, Triple toOrigin,
                                      Triple size, auto...) {
    return transfer(
        {inImage(kReads, from, fromOrigin, size), inImage(kWrites, to, toOrigin, size)});
  });
  CLPROVE_HOOK(clEnqueueCopyImageToBuffer,
               [](cl_mem image, cl_mem buffer, Triple origin, Triple size, Size offset, auto...) {
                 return transfer({inImage(kReads, image, origin, size),
                                  inBuffer(kWrites, buffer, pixelsOf(image, size, offset))});
               });
  CLPROVE_HOOK(clEnqueueCopyBufferToImage,
               [](cl_mem buffer, cl_mem image, Size offset, Triple origin, Triple size, auto...) {
                 return transfer({inBuffer(kReads, buffer, pixelsOf(image, size, offset)),
                                  inImage(kWrites, image, origin, size)});
               });
  CLPROVE_HOOK(clEnqueueFillImage,
               [](cl_mem image, const void*, Triple origin, Triple size, auto...) {
                 return transfer({inImage(kWrites, image, origin, size)});
               });
  CLPROVE_HOOK(clEnqueueMapImage, [](cl_mem image, cl_bool blocks, cl_map_flags flags,
                                     Triple origin, Triple size, auto...) {
    return mapObject(image, inImage(mapsForWriting(flags), image, origin, size), blocks);
  });
}

void hookSharedTransfers(cl_icd_dispatch& table) {
  CLPROVE_HOOK(
      clEnqueueSVMMemcpy, [](cl_bool blocks, void* to, const void* from, Size bytes, auto...) {
        return transfer(
            {atPointer(kReads, from, bytesAt(0, bytes)), atPointer(kWrites, to, bytesAt(0, bytes))},
            blocks);
      });
  CLPROVE_HOOK(clEnqueueSVMMemFill, [](void* to, const void*, Size, Size bytes, auto...) {
    return transfer({atPointer(kWrites, to, bytesAt(0, bytes))});
  });
  CLPROVE_HOOK(
      clEnqueueSVMMap, [](cl_bool blocks, cl_map_flags flags, void* pointer, Size bytes, auto...) {
        return mapShared(Enqueued::Role::Map, mapsForWriting(flags), pointer, bytes, blocks);
      });
  CLPROVE_HOOK(clEnqueueSVMUnmap, [](void* pointer, auto...) {
    return mapShared(Enqueued::Role::Unmap, kReads, pointer, 1, CL_FALSE);
  });
}

/// The function runs on the host, and may wait for anything there.
cl_int enqueueNative(cl_command_queue queue, void (*function)(void*), void* arguments, Size bytes,
                     cl_uint objectCount, const cl_mem* objects, const void** places,
                     cl_uint waitCount, const cl_event* waitList, cl_event* eventOut) {
  cl_event own = nullptr;
  cl_event* event = eventOut != nullptr ? eventOut : &own;
  const cl_int status = next().clEnqueueNativeKernel(queue, function, arguments, bytes, objectCount,
                                                     objects, places, waitCount, waitList, event);
  const Handle owner(own, next().clReleaseEvent);
  if (status == CL_SUCCESS)
    recording([&] {
      avoidWaitingFor(*event, "the launch may wait for a native kernel");
      noteCommand(queue, {}, {waitCount, waitList}, eventOut);
    });
  return status;
}

}  // namespace

void hookTransfers(cl_icd_dispatch& table) {
  hookBufferTransfers(table);
  hookImageTransfers(table);
  hookSharedTransfers(table);
  // These only take part in the order.
  const auto usesNothing = [](auto...) { return Enqueued{}; };
  CLPROVE_HOOK(clEnqueueMigrateMemObjects, usesNothing);
  CLPROVE_HOOK(clEnqueueSVMMigrateMem, usesNothing);
  CLPROVE_HOOK(clEnqueueSVMFree, usesNothing);
  CLPROVE_HOOK(clEnqueueAcquireGLObjects, usesNothing);
  CLPROVE_HOOK(clEnqueueReleaseGLObjects, usesNothing);
  table.clEnqueueNativeKernel = enqueueNative;
}

#undef CLPROVE_HOOK

}  // namespace clprove::capture
