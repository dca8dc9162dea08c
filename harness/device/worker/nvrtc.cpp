#include "device/worker/nvrtc.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "device/cuda_text.hpp"
#include "device/worker/device.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clprove::device {
namespace {

constexpr int kInvalidOption = 5;
constexpr int kDefaultCapability = 80;
constexpr std::string_view kArchitecture = "-arch=sm_";

std::vector<std::string> toolkitFolders() {
  std::vector<std::string> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const char* folder = std::getenv(variable); folder != nullptr && *folder != '\0')
      folders.emplace_back(folder);
  }
  return folders;
}

std::vector<std::string> nvrtcFiles() {
  std::vector<std::string> folders = toolkitFolders();
  for (std::string& folder : folders) folder += "/lib64/";
  folders.insert(folders.end(), {"", "/usr/local/cuda/lib64/"});
  std::vector<std::string> files;
  for (const std::string& folder : folders) {
    for (const char* version : {"", ".13", ".12", ".11.2"})
      files.push_back(folder + "libnvrtc.so" + version);
  }
  return files;
}

}  // namespace

Nvrtc::Nvrtc()
    : library_("CLPROVE_NVRTC", nvrtcFiles(),
               "there is no NVRTC to build CUDA with; install the CUDA toolkit, or set "
               "CLPROVE_NVRTC to its libnvrtc.so") {
  library_.nameOfStatus = [](int status) { return fmt::format("NVRTC error {}", status); };
  std::vector<std::string> folders = toolkitFolders();
  folders.insert(folders.end(), {parentPath(library_.folder()), "/usr/local/cuda", "/usr"});
  for (const std::string& folder : folders) {
    if (headers_.empty() && pathExists(folder + "/include/cuda_fp16.h"))
      headers_ = folder + "/include";
  }
}

std::optional<Nvrtc::Binary> Nvrtc::buildFor(const std::string& target, const std::string& text,
                                             std::vector<std::string> options,
                                             const std::vector<std::string>& names) const {
  Handle program = nullptr;
  create_(&program, text.c_str(), "kernel.cu", 0, nullptr, nullptr);
  const auto destroy = [this](Handle handle) { destroy_.attempt(&handle); };
  const std::unique_ptr<void, decltype(destroy)> owner(program, destroy);
  const auto fetch = [&](const std::string& getter) {
    const std::string sizer = getter + "Size";
    std::size_t size = 0;
    Entry<Handle, std::size_t*>{library_, sizer.c_str()}(program, &size);
    std::string bytes(size, '\0');
    Entry<Handle, char*>{library_, getter.c_str()}(program, bytes.data());
    return bytes;
  };

  for (const std::string& name : names) addName_(program, nameExpression(name).c_str());
  options.push_back("--gpu-architecture=" + target);
  std::vector<const char*> words;
  words.reserve(options.size());
  for (const std::string& option : options) words.push_back(option.c_str());
  const int status = compile_.attempt(program, static_cast<int>(words.size()), words.data());
  const bool isMachineCode = target.starts_with("sm_");
  if (status == kInvalidOption && isMachineCode) return std::nullopt;
  if (status != 0) {
    std::string log = fetch("nvrtcGetProgramLog");
    std::erase(log, '\0');
    throw Error(fmt::format(
        "NVRTC rejects the program: {}{}", trim(log),
        headers_.empty() ? "\nThe toolkit's headers were not found; set CUDA_HOME" : ""));
  }
  Binary binary{fetch(isMachineCode ? "nvrtcGetCUBIN" : "nvrtcGetPTX")};
  for (const std::string& name : names) {
    const char* symbol = nullptr;
    symbolOf_(program, nameExpression(name).c_str(), &symbol);
    binary.symbols.emplace_back(symbol);
  }
  return binary;
}

Nvrtc::Binary Nvrtc::build(const RunFile::Source& source, const std::vector<std::string>& names,
                           int capability) const {
  // The host's functions that are left, such as the members of a class, have no attribute.
  std::vector<std::string> options{"--device-as-default-execution-space", "--device-int128",
                                   "--disable-warnings"};
  if (!headers_.empty())
    options.insert(options.end(), {"-I" + headers_, "-I" + headers_ + "/cccl"});
  int proved = kDefaultCapability;
  for (const std::string_view option : split(source.options, ' ')) {
    if (option.starts_with(kArchitecture)) {
      proved = static_cast<int>(
          std::strtol(std::string(option.substr(kArchitecture.size())).c_str(), nullptr, 10));
    } else if (!option.empty()) {
      options.emplace_back(option);
    }
  }
  if (capability < proved)
    throw Unsuitable(
        fmt::format("the proof is for sm_{}, and the device is sm_{}", proved, capability));
  const std::string text = textForNvrtc(source.text);
  // Machine code suits a driver that is older than the compiler, and PTX a GPU that is newer.
  if (auto binary = buildFor(fmt::format("sm_{}", capability), text, options, names))
    return std::move(*binary);
  return buildFor(fmt::format("compute_{}", proved), text, options, names).value();
}

}  // namespace clprove::device
