#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>
#include <set>

#include "capture/layer/handle.hpp"
#include "capture/layer/kernels.hpp"
#include "capture/layer/programs.hpp"
#include "capture/layer/synchronisation.hpp"
#include "capture/layer/waiting.hpp"

namespace clprove::capture {
namespace {

/// How many different contents of one launch are kept, and for how many of them the results too.
constexpr std::size_t kMaxContents = 256;
constexpr std::size_t kMaxResults = 2;
constexpr std::size_t kMaxCopiedOfFamily = 1024;

using Blobs = std::vector<std::optional<BlobName>>;

struct History {
  std::size_t placeInFamily = 0;
  std::set<Blobs> contents;
};

struct Launches {
  std::mutex mutex;
  std::map<std::string, History> histories;  ///< By the text of the Launch.
  std::map<std::string, std::size_t> familySizes;
  std::uint64_t bytesCopied = 0;
};

template <class Action>
auto withLaunches(const Action& action) {
  auto& launches = immortal<Launches>();
  const std::lock_guard lock(launches.mutex);
  return action(launches);
}

/// One call that enqueues a kernel. It is in the journal before the kernel can crash the program.
class Enqueuing {
 public:
  Enqueuing(cl_command_queue queue, cl_kernel kernel, const plan::Geometry& geometry, WaitList wait)
      : queue_(queue) {
    const cl_icd_dispatch& cl = next();
    auto* program = property<cl_program>(cl.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    auto* device = property<cl_device_id>(cl.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
    if (program == nullptr || device == nullptr) return;
    Launch launch{buildOf(program, device),
                  textProperty(cl.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME), geometry};
    memory_ = describeArguments(kernel, launch);
    kernel_ = launch.kernel;
    build_ = launch.build;
    event_.text = encode(launch);

    const auto [earlier, place] = withLaunches([&](Launches& launches) {
      const auto [entry, isNew] = launches.histories.try_emplace(event_.text);
      History& history = entry->second;
      if (isNew) history.placeInFamily = launches.familySizes[familyOf(launch)]++;
      isRepeat_ = !history.contents.empty() || history.placeInFamily >= kLeastFamily;
      wantsResults_ = history.contents.size() < kMaxResults && history.placeInFamily < kLeastFamily;
      return std::pair(history.contents.size(), history.placeInFamily);
    });
    event_.contents.before.resize(memory_.regions.size());
    if (earlier >= kMaxContents)
      event_.contents.omission = fmt::format("it had more than {} different ones", kMaxContents);
    else if (place >= kMaxCopiedOfFamily && !request().trustsContents)
      event_.contents.omission = fmt::format(
          "without --trust-contents, only {} launches that differ in scalars have them copied",
          kMaxCopiedOfFamily);
    else if (request().wants(kernel_))
      event_.contents.before = copyRegions(wait);
    const bool isNew = withLaunches([&](Launches& launches) {
      return launches.histories[event_.text].contents.insert(event_.contents.before).second;
    });
    if (isNew) entry_ = journal().add(event_);
    wantsResults_ = wantsResults_ && isNew && event_.contents.omission.empty() &&
                    request().wants(kernel_) && request().copiesResults;
  }

  [[nodiscard]] bool needsEvent() const { return wantsResults_ || memory_.isFineGrained; }

  /// `done` is the layer's own event if `shown`, the program's, is null.
  void accepted(WaitList wait, const cl_event* shown, cl_event done) {
    noteCommand(queue_,
                {.party = {.name = kernel_,
                           .launch = event_.text,
                           .build = build_,
                           .contents = event_.contents.before},
                 .uses = memory_.uses},
                wait, shown);
    if (memory_.isFineGrained)
      avoidWaitingFor(done, "a launch may wait for the host to write to fine-grained memory");
    if (!wantsResults_) return;
    event_.contents.after = copyRegions({1, &done});
    journal().replace(entry_, event_);
  }

  void refused(cl_int status) const {
    if (entry_.empty()) return;
    journal().remove(entry_);
    withLaunches([&](Launches& launches) {
      launches.histories[event_.text].contents.erase(event_.contents.before);
    });
    journal().add({.text = fmt::format("a launch of {} was refused with OpenCL error {}, and is "
                                       "not checked",
                                       kernel_, status)});
  }

 private:
  /// Why the region cannot be copied now; if nothing speaks against it, it is paid for.
  [[nodiscard]] std::string obstacle(const Span& region) const {
    if (region.image[0] != 0) return "images are not captured";
    if (std::string reason = obstacleToWaiting(); !reason.empty()) return reason;
    return withLaunches([&](Launches& launches) -> std::string {
      // Repeats leave half to the launches that are still to come.
      if (launches.bytesCopied + region.bytes > request().maxBytes / (isRepeat_ ? 2 : 1))
        return fmt::format("the cap of {} MiB (--max-capture) was reached",
                           request().maxBytes >> 20);
      launches.bytesCopied += region.bytes;
      return "";
    });
  }

  /// Small regions come first, since tables of indices are often among them.
  Blobs copyRegions(WaitList wait) {
    std::vector<std::size_t> order(memory_.regions.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
      return memory_.regions[a].bytes < memory_.regions[b].bytes;
    });
    Blobs blobs(memory_.regions.size());
    for (const std::size_t index : order) {
      Copy copy{.omission = obstacle(memory_.regions[index])};
      if (copy.omission.empty()) copy = copySpan(queue_, memory_.regions[index], wait);
      if (copy.omission.empty())
        blobs[index] = journal().put(copy.bytes);
      else
        event_.contents.omission = std::move(copy.omission);
    }
    return blobs;
  }

  cl_command_queue queue_;
  std::string kernel_;
  BlobName build_;
  GivenMemory memory_;
  Event event_{.kind = Event::Kind::Launched};
  std::string entry_;
  bool isRepeat_ = false;
  bool wantsResults_ = false;
};

/// `call` enqueues the kernel, given where to put its event.
template <class Call>
cl_int observe(cl_command_queue queue, cl_kernel kernel, const plan::Geometry& geometry,
               WaitList wait, cl_event* eventOut, const Call& call) {
  std::optional<Enqueuing> enqueuing;
  recording([&] { enqueuing.emplace(queue, kernel, geometry, wait); });
  cl_event own = nullptr;
  cl_event* event = eventOut == nullptr && enqueuing && enqueuing->needsEvent() ? &own : eventOut;
  const cl_int status = call(event);
  const Handle owner(own, next().clReleaseEvent);
  if (enqueuing && status != CL_SUCCESS) recording([&] { enqueuing->refused(status); });
  if (enqueuing && status == CL_SUCCESS)
    recording([&] { enqueuing->accepted(wait, eventOut, event != nullptr ? *event : nullptr); });
  return status;
}

cl_int enqueueRange(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                    const std::size_t* offset, const std::size_t* global, const std::size_t* local,
                    cl_uint waitCount, const cl_event* waitList, cl_event* eventOut) {
  const auto call = [&](cl_event* event) {
    return next().clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                         waitCount, waitList, event);
  };
  // The driver refuses these, or runs no work-item.
  if (dimensions < 1 || dimensions > 3 || global == nullptr ||
      std::find(global, global + dimensions, 0) != global + dimensions) {
    const cl_int status = call(eventOut);
    if (status == CL_SUCCESS)
      recording([&] { noteCommand(queue, {}, {waitCount, waitList}, eventOut); });
    return status;
  }
  plan::Geometry geometry{.dimensions = dimensions};
  std::copy_n(global, dimensions, geometry.global.begin());
  if (offset != nullptr) std::copy_n(offset, dimensions, geometry.offset.begin());
  if (local != nullptr && local[0] != 0)
    std::copy_n(local, dimensions, geometry.local.emplace(plan::Extent{1, 1, 1}).begin());
  return observe(queue, kernel, geometry, {waitCount, waitList}, eventOut, call);
}

cl_int enqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waitCount,
                   const cl_event* waitList, cl_event* eventOut) {
  return observe(queue, kernel, {.local = plan::Extent{1, 1, 1}}, {waitCount, waitList}, eventOut,
                 [&](cl_event* event) {
                   return next().clEnqueueTask(queue, kernel, waitCount, waitList, event);
                 });
}

}  // namespace

void hookLaunches(cl_icd_dispatch& table) {
  table.clEnqueueNDRangeKernel = enqueueRange;
  table.clEnqueueTask = enqueueTask;
}

}  // namespace clprove::capture
