#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "device/worker/device.hpp"
#include "device/worker/nvrtc.hpp"

namespace clprove::device {
namespace {

using Handle = void*;
using Address = std::uint64_t;

/// The numbers of the driver API's attributes.
enum DeviceAttribute {
  kMostThreads = 1,
  kLongestBlockX = 2,  ///< Then y and z,
  kLongestGridX = 5,   ///< and likewise.
  kCapabilityMajor = 75,
  kCapabilityMinor = 76,
};
enum KernelAttribute { kMostThreadsOfKernel = 0, kMostDynamicShared = 8 };

/// The part of CUDA's driver API that the runner needs.
struct Driver {
  Driver() {
    library.nameOfStatus = [this](int status) {
      const char* text = nullptr;
      return errorName.attempt(status, &text) == 0 && text != nullptr
                 ? std::string(text)
                 : fmt::format("CUDA error {}", status);
    };
    if (const int status = init.attempt(0); status != 0)
      throw NoCuda("there is no CUDA device: the driver reports " + library.nameOfStatus(status));
  }
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;

  [[nodiscard]] int attribute(int device, int which) const {
    int value = 0;
    deviceAttribute(&value, which, device);
    return value;
  }
  [[nodiscard]] int capabilityOf(int device) const {
    return 10 * attribute(device, kCapabilityMajor) + attribute(device, kCapabilityMinor);
  }

  template <class... Parameters>
  using Entry = Library::Entry<Parameters...>;
  Library library{"CLPROVE_LIBCUDA",
                  {"libcuda.so.1", "libcuda.so"},
                  "there is no CUDA device: NVIDIA's driver is not installed"};
  Entry<unsigned> init{library, "cuInit"};
  Entry<int, const char**> errorName{library, "cuGetErrorName"};
  Entry<int*> deviceCount{library, "cuDeviceGetCount"};
  Entry<int*, int> deviceAt{library, "cuDeviceGet"};
  Entry<char*, int, int> deviceName{library, "cuDeviceGetName"};
  Entry<int*, int, int> deviceAttribute{library, "cuDeviceGetAttribute"};
  Entry<Handle*, int> retainContext{library, "cuDevicePrimaryCtxRetain"};
  Entry<Handle> useContext{library, "cuCtxSetCurrent"};
  Entry<> synchronize{library, "cuCtxSynchronize"};
  Entry<Handle*, const void*> loadModule{library, "cuModuleLoadData"};
  Entry<Handle*, Handle, const char*> findKernel{library, "cuModuleGetFunction"};
  Entry<Address*, std::size_t*, Handle, const char*> findVariable{library, "cuModuleGetGlobal_v2"};
  Entry<Address*, std::size_t> allocate{library, "cuMemAlloc_v2"};
  Entry<Address> release{library, "cuMemFree_v2"};
  Entry<Address, const void*, std::size_t> upload{library, "cuMemcpyHtoD_v2"};
  Entry<void*, Address, std::size_t> download{library, "cuMemcpyDtoH_v2"};
  Entry<Address, Address, std::size_t> copy{library, "cuMemcpyDtoD_v2"};
  Entry<int*, int, Handle> kernelAttribute{library, "cuFuncGetAttribute"};
  Entry<Handle, int, int> setKernelAttribute{library, "cuFuncSetAttribute"};
  Entry<Handle, std::size_t, std::size_t*, std::size_t*> parameterOf{library, "cuFuncGetParamInfo"};
  Entry<Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle,
        void**, void**>
      launch{library, "cuLaunchKernel"};
};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int number) {
    driver_.deviceAt(&device_, number);
    Handle context = nullptr;
    driver_.retainContext(&context, device_);
    driver_.useContext(context);
  }

  /// After a kernel's fault, every call fails.
  [[nodiscard]] bool isLost() const override { return driver_.synchronize.attempt() != 0; }

 private:
  struct Built {
    Handle kernel = nullptr;
    std::vector<Address> variables;
  };

  void allocate(std::vector<Bytes> contents) override {
    for (const Address old : std::exchange(buffers_, {})) driver_.release(old);
    for (const Bytes& whole : contents) {
      Address address = 0;
      driver_.allocate(&address, whole.size());
      buffers_.push_back(address);
      driver_.upload(address, whole.data(), whole.size());
    }
  }

  /// Each variable is its buffer for the time of the launch.
  void start(const RunFile& file, const RunFile::Launch& launch, const BytesOf& bytesOf) override {
    const Built& built = build(file.sources[launch.source], launch);
    std::vector<Bytes> arguments;
    arguments.reserve(launch.arguments.size());
    for (const RunFile::Argument& argument : launch.arguments)
      arguments.push_back(passed(argument, bytesOf));
    requireParameters(built.kernel, arguments);
    std::vector<void*> pointers;
    pointers.reserve(arguments.size());
    for (Bytes& argument : arguments) pointers.push_back(argument.data());
    const plan::Extent block = launch.geometry.local.value_or(plan::Extent{1, 1, 1});
    const plan::Extent grid = gridOf(launch.geometry, block);
    requireRoom(built.kernel, block, launch.sharedBytes);

    for (std::size_t i = 0; i < launch.variables.size(); ++i) {
      const RunFile::Part& part = launch.variables[i].part;
      driver_.copy(built.variables[i], addressOf(part), part.bytes);
    }
    driver_.launch(built.kernel, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                   launch.sharedBytes, nullptr, pointers.data(), nullptr);
    if (const int status = driver_.synchronize.attempt(); status != 0)
      throw Error(
          fmt::format("{} ended with {}", launch.kernel, driver_.library.nameOfStatus(status)));
    for (std::size_t i = 0; i < launch.variables.size(); ++i) {
      const RunFile::Part& part = launch.variables[i].part;
      driver_.copy(addressOf(part), built.variables[i], part.bytes);
    }
  }

  void read(std::uint32_t buffer, Bytes& contents) override {
    driver_.download(contents.data(), buffers_[buffer], contents.size());
  }

  void finish() override { driver_.synchronize(); }

  [[nodiscard]] Address addressOf(const RunFile::Part& part) const {
    return buffers_[part.buffer] + kGuardBytes + part.offset;
  }

  [[nodiscard]] Bytes passed(const RunFile::Argument& argument, const BytesOf& bytesOf) const {
    if (const auto* value = std::get_if<RunFile::Value>(&argument)) {
      Bytes bytes = bytesOf(*value);
      for (const RunFile::Pointer& pointer : value->pointers)
        store(bytes, pointer.offset, term::kI64, addressOf(pointer.part));
      return bytes;
    }
    if (std::holds_alternative<RunFile::Local>(argument))
      throw Error("a CUDA kernel takes no local memory as an argument");
    Bytes bytes(sizeof(Address));
    if (const auto* part = std::get_if<RunFile::Part>(&argument))
      store(bytes, 0, term::kI64, addressOf(*part));
    return bytes;
  }

  const Built& build(const RunFile::Source& source, const RunFile::Launch& launch) {
    std::vector<std::string> names{launch.kernel};
    std::vector<std::uint64_t> sizes;
    for (const RunFile::Variable& variable : launch.variables) {
      names.push_back(variable.name);
      sizes.push_back(variable.part.bytes);
    }
    const std::tuple key(source.text, source.options, names, sizes);
    if (const auto known = built_.find(key); known != built_.end()) return known->second;
    const Nvrtc::Binary binary = compiler_.build(source, names, driver_.capabilityOf(device_));
    Handle module = nullptr;
    driver_.loadModule(&module, binary.image.c_str());
    Built built;
    driver_.findKernel(&built.kernel, module, binary.symbols[0].c_str());
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      std::size_t bytes = 0;
      driver_.findVariable(&built.variables.emplace_back(), &bytes, module,
                           binary.symbols[i + 1].c_str());
      if (bytes != sizes[i])
        throw Error(fmt::format("{} has {} bytes on the device, and {} in the run file",
                                names[i + 1], bytes, sizes[i]));
    }
    return built_[key] = std::move(built);
  }

  /// The driver reads as many bytes as the kernel takes. Before CUDA 12.4 it cannot be asked.
  void requireParameters(Handle kernel, const std::vector<Bytes>& arguments) const {
    for (std::size_t i = 0; i <= arguments.size() && driver_.parameterOf.exists(); ++i) {
      std::size_t offset = 0;
      std::size_t bytes = 0;
      if (driver_.parameterOf.attempt(kernel, i, &offset, &bytes) != 0) bytes = 0;
      if (const std::size_t given = i < arguments.size() ? arguments[i].size() : 0; bytes != given)
        throw Error(fmt::format("parameter {} has {} bytes on the device, and {} in the run file",
                                i + 1, bytes, given));
    }
  }

  [[nodiscard]] plan::Extent gridOf(const plan::Geometry& geometry,
                                    const plan::Extent& block) const {
    plan::Extent grid{};
    for (int d = 0; d < 3; ++d) {
      if (geometry.offset[d] != 0 || block[d] == 0 || geometry.global[d] % block[d] != 0)
        throw Error("CUDA launches whole blocks, with no offset");
      grid[d] = geometry.global[d] / block[d];
      const std::uint64_t threads = driver_.attribute(device_, kLongestBlockX + d);
      const std::uint64_t blocks = driver_.attribute(device_, kLongestGridX + d);
      if (block[d] > threads || grid[d] > blocks)
        throw Unsuitable(fmt::format("in {} the device has at most {} blocks of {} threads",
                                     "xyz"[d], blocks, threads));
    }
    return grid;
  }

  void requireRoom(Handle kernel, const plan::Extent& block, std::uint32_t sharedBytes) const {
    int most = 0;
    driver_.kernelAttribute(&most, kMostThreadsOfKernel, kernel);
    if (const std::uint64_t threads = block[0] * block[1] * block[2];
        threads > static_cast<std::uint64_t>(most))
      throw Unsuitable(fmt::format(
          "the device runs this kernel in blocks of at most {} threads, not {}", most, threads));
    // More than 48 KiB must be asked for.
    if (driver_.setKernelAttribute.attempt(kernel, kMostDynamicShared,
                                           static_cast<int>(sharedBytes)) != 0)
      throw Unsuitable(
          fmt::format("the device has no room for {} bytes of dynamic shared memory", sharedBytes));
  }

  Driver driver_;
  Nvrtc compiler_;
  int device_ = 0;
  std::vector<Address> buffers_;
  /// By text, options, the names of the kernel and its variables, and the sizes of those.
  std::map<
      std::tuple<std::string, std::string, std::vector<std::string>, std::vector<std::uint64_t>>,
      Built>
      built_;
};

}  // namespace

std::vector<Description> findCudaDevices() {
  const Driver driver;
  int count = 0;
  driver.deviceCount(&count);
  if (count <= 0) throw NoCuda("there is no CUDA device: the driver finds no GPU");
  std::vector<Description> descriptions;
  for (int number = 0; number < count; ++number) {
    int device = 0;
    std::array<char, 256> name{};
    driver.deviceAt(&device, number);
    driver.deviceName(name.data(), name.size() - 1, device);
    descriptions.push_back(
        {.name = name.data(),
         .platform = "CUDA",
         .type = "gpu",
         .version = fmt::format("sm_{}", driver.capabilityOf(device)),
         .hasDoubles = true,
         .maxGroupSize = static_cast<std::uint64_t>(driver.attribute(device, kMostThreads)),
         .language = kCuda});
  }
  return descriptions;
}

std::unique_ptr<Device> openCudaDevice(std::size_t number) {
  return std::make_unique<CudaDevice>(static_cast<int>(number));
}

}  // namespace clprove::device
