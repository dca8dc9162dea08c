#include "model/kernel_folders.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>

#include "frontend/source/text.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clprove::model {

KernelLoader loadFrom(std::vector<std::string> folders) {
  return [folders = std::move(folders)](const std::string& file) {
    for (const std::string& folder : folders) {
      const std::string path = shortPath(joinPath(folder, file));
      if (pathExists(path))
        return Program{.language = languageOf(path), .path = path, .text = readFile(path)};
    }
    throw Error(fmt::format("there is no kernel file '{}' in {}; --kernels names another folder",
                            file, join(folders, " or ")));
  };
}

/// Without its namespaces, template arguments and parameters.
static std::string_view plainName(std::string_view name) {
  name = trim(name.substr(0, name.find_first_of("<(")));
  return name.substr(name.rfind(':') + 1);
}

std::vector<std::string> kernelsWithoutModel(
    const std::vector<std::string>& folders,
    const std::set<std::pair<std::string, std::string>>& launched) {
  std::vector<std::string> left;
  for (const std::string& folder : folders) {
    if (!isDirectory(folder)) continue;
    for (const std::string& path : findFiles(folder, isKernelFile)) {
      for (const std::string& name : frontend::findKernelNames(readFile(path))) {
        const auto isIt = [&](const std::pair<std::string, std::string>& kernel) {
          // One that is only included has no file of its own among them.
          const auto isHere = [&](const auto& one) {
            return isSameFile(joinPath(folder, one.first), path);
          };
          const bool isNamed = plainName(kernel.second) == plainName(name);
          return isHere(kernel) ? kernel.second.empty() || isNamed
                                : isNamed && std::ranges::none_of(launched, isHere);
        };
        if (std::ranges::none_of(launched, isIt))
          left.push_back(fmt::format("kernel '{}' of '{}'", name, shortPath(path)));
      }
    }
  }
  return left;
}

std::string shortPath(const std::string& path) {
  static const std::string prefix = [] {
    std::array<char, PATH_MAX> folder{};
    return getcwd(folder.data(), folder.size()) != nullptr ? folder.data() + std::string("/") : "";
  }();
  return path.starts_with(prefix) ? path.substr(prefix.size()) : path;
}

}  // namespace clprove::model
