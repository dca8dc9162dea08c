#include "capture/layer/layer.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <optional>

namespace clprove::capture {
namespace {

struct Layer {
  cl_icd_dispatch below{};
  cl_icd_dispatch own{};
  std::optional<Journal> journal;
  Request request;
};

constexpr cl_uint kEntries = sizeof(cl_icd_dispatch) / sizeof(void*);

}  // namespace

const cl_icd_dispatch& next() { return immortal<Layer>().below; }
const Journal& journal() { return *immortal<Layer>().journal; }
const Request& request() { return immortal<Layer>().request; }

void reportLoss(const char* cause) noexcept {
  try {
    journal().add({.kind = Event::Kind::Lost, .text = cause});
  } catch (const std::exception&) {
    journal().markIncomplete();
  }
}

}  // namespace clprove::capture

extern "C" [[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info name,
                                                                std::size_t size, void* value,
                                                                std::size_t* sizeNeeded) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (name != CL_LAYER_API_VERSION || (value != nullptr && size < sizeof version))
    return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, &version, sizeof version);
  if (sizeNeeded != nullptr) *sizeNeeded = sizeof version;
  return CL_SUCCESS;
}

extern "C" [[gnu::visibility("default")]] cl_int clInitLayer(cl_uint entries,
                                                             const cl_icd_dispatch* below,
                                                             cl_uint* ownEntries,
                                                             const cl_icd_dispatch** own) {
  using namespace clprove::capture;
  auto& layer = immortal<Layer>();
  const char* folder = std::getenv(kJournalVariable);
  // Listed twice, as under two nested runs, the layer would come to call itself.
  if (folder == nullptr || layer.journal) return CL_INVALID_OPERATION;
  layer.journal.emplace(folder);
  recording([&] { layer.request = journal().request(); });

  std::memcpy(&layer.below, below, std::min(entries, kEntries) * sizeof(void*));
  layer.own = layer.below;
  for (const auto hook : {hookDevices, hookPrograms, hookMemory, hookKernels, hookLaunches,
                          hookTransfers, hookSynchronisation})
    hook(layer.own);
  *ownEntries = std::min(entries, kEntries);
  *own = &layer.own;
  return CL_SUCCESS;
}
