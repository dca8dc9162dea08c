#include "device/worker/library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <cstdlib>
#include <filesystem>

#include "device/worker/device.hpp"

namespace clprove::device {

Library::Library(const char* variable, const std::vector<std::string>& files,
                 const std::string& absence) {
  const char* chosen = std::getenv(variable);
  std::string reason;
  for (const std::string& file :
       chosen != nullptr && *chosen != '\0' ? std::vector<std::string>{chosen} : files) {
    file_ = file;
    handle_ = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ != nullptr) return;
    if (reason.empty()) reason = dlerror();
  }
  throw NoCuda(fmt::format("{} ({})", absence, reason));
}

void* Library::find(const char* symbol) const { return dlsym(handle_, symbol); }

std::string Library::folder() const {
  const link_map* loaded = nullptr;
  std::error_code ignored;
  if (dlinfo(handle_, RTLD_DI_LINKMAP, &loaded) != 0) return {};
  return std::filesystem::canonical(loaded->l_name, ignored).parent_path();
}

void* Library::require(const char* symbol) const {
  if (void* found = find(symbol)) return found;
  throw NoCuda(fmt::format("{} is too old: it has no {}", file_, symbol));
}

void Library::fail(const char* function, int status) const {
  throw Error(fmt::format("{} failed with {}", function, nameOfStatus(status)));
}

}  // namespace clprove::device
