#include "model/kernel_folders.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <climits>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clprove::model {

KernelLoader loadFrom(std::vector<std::string> folders) {
  return [folders = std::move(folders)](const std::string& file) {
    for (const std::string& folder : folders) {
      const std::string path = shortPath(joinPath(folder, file));
      if (pathExists(path)) return Program{.path = path, .text = readFile(path)};
    }
    throw Error(fmt::format("there is no kernel file '{}' in {}; --kernels names another folder",
                            file, join(folders, " or ")));
  };
}

std::string shortPath(const std::string& path) {
  static const std::string prefix = [] {
    std::array<char, PATH_MAX> folder{};
    return getcwd(folder.data(), folder.size()) != nullptr ? folder.data() + std::string("/") : "";
  }();
  return path.starts_with(prefix) ? path.substr(prefix.size()) : path;
}

}  // namespace clprove::model
