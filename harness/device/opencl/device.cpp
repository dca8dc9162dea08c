#include "device/opencl/device.hpp"

#include <fmt/core.h>

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <algorithm>
#include <map>

#include "device/features.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "term/evaluate.hpp"

namespace clprove::device {
namespace {

constexpr std::size_t kGuardBytes = 4096;

/// Differs from byte to byte, so that a stray copy of one guard byte to another shows too.
std::uint8_t guardByte(std::size_t offset) { return 0x80 | (offset * 37 % 127); }

std::vector<cl::Device> allDevices() {
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error&) {
    return {};  // How the loader says that there is no platform.
  }
  std::vector<cl::Device> all;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    try {
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    } catch (const cl::Error&) {
      continue;  // A driver without its hardware must not hide the others.
    }
    all.insert(all.end(), devices.begin(), devices.end());
  }
  return all;
}

cl::NDRange toRange(const plan::Extent& extent, unsigned dimensions) {
  if (dimensions == 1) return {extent[0]};
  if (dimensions == 2) return {extent[0], extent[1]};
  return {extent[0], extent[1], extent[2]};
}

/// A buffer between two guard zones.
class GuardedBuffer {
 public:
  GuardedBuffer(const cl::Context& context, const Bytes& contents) : size_(contents.size()) {
    Bytes whole(size_ + 2 * kGuardBytes);
    for (std::size_t i = 0; i < kGuardBytes; ++i)
      whole[i] = whole[kGuardBytes + size_ + i] = guardByte(i);
    std::copy(contents.begin(), contents.end(), whole.begin() + kGuardBytes);
    whole_ = cl::Buffer(context, CL_MEM_COPY_HOST_PTR, whole.size(), whole.data());
  }

  /// Equal parts are one object, since OpenCL does not order writes through overlapping ones.
  const cl::Buffer& part(std::size_t offset, std::size_t bytes) {
    cl::Buffer& part = parts_[{offset, bytes}];
    const cl_buffer_region region{kGuardBytes + offset, std::max<std::size_t>(bytes, 1)};
    if (part() == nullptr)
      part = whole_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
    return part;
  }

  /// Sets `stray` to the offset of the changed guard byte that is nearest to the contents.
  Bytes read(const cl::CommandQueue& queue, std::optional<std::int64_t>& stray) const {
    Bytes whole(size_ + 2 * kGuardBytes);
    queue.enqueueReadBuffer(whole_, CL_TRUE, 0, whole.size(), whole.data());
    for (std::size_t i = 0; i < kGuardBytes && !stray; ++i) {
      if (whole[kGuardBytes + size_ + i] != guardByte(i)) stray = size_ + i;
      if (whole[kGuardBytes - 1 - i] != guardByte(kGuardBytes - 1 - i))
        stray = -1 - static_cast<std::int64_t>(i);
    }
    return {whole.begin() + kGuardBytes, whole.end() - kGuardBytes};
  }

 private:
  std::size_t size_;
  cl::Buffer whole_;
  std::map<std::pair<std::size_t, std::size_t>, cl::Buffer> parts_;
};

}  // namespace

class Device::State {
 public:
  explicit State(const cl::Device& device)
      : device_(device), context_(device), queue_(context_, device) {
    features_.extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
    features_.version = device.getInfo<CL_DEVICE_OPENCL_C_VERSION>();
  }

  Observation run(const RunFile& file, const Trial& trial) {
    if (device_.getInfo<CL_DEVICE_ENDIAN_LITTLE>() == CL_FALSE ||
        device_.getInfo<CL_DEVICE_ADDRESS_BITS>() != 64)
      throw Unsuitable("the proof is for little-endian devices with 64-bit addresses");
    std::vector<GuardedBuffer> buffers;
    for (const Bytes& contents : trial.buffers) buffers.emplace_back(context_, contents);

    Observation observed;
    term::Evaluator evaluate(*file.terms, [&](term::SymbolId symbol, std::uint64_t index) {
      return readCell(file, trial, observed, symbol, index).value_or(0);
    });
    for (std::uint32_t index = 0; index < file.launches.size(); ++index) {
      const RunFile::Launch& launch = file.launches[index];
      cl::Kernel& kernel = kernelOf(file.sources[launch.source], launch.kernel);
      for (cl_uint parameter = 0; parameter < launch.arguments.size(); ++parameter)
        setArgument(kernel, parameter, launch.arguments[parameter], *file.terms, evaluate, buffers);
      requireRoom(kernel, launch.geometry);
      if (usesSubGroups(file.sources[launch.source].text))
        requireSubGroupSize(kernel, launch.geometry, file.subGroupSize);
      enqueue(kernel, launch.geometry);

      for (std::uint32_t buffer = 0; buffer < buffers.size(); ++buffer) {
        if (!isObserved(file, trial, index, buffer)) continue;
        std::optional<std::int64_t> stray;
        observed.contents[{index, buffer}] = buffers[buffer].read(queue_, stray);
        if (stray && index + 1 == file.launches.size())
          observed.strayWrites.emplace_back(buffer, *stray);
      }
    }
    queue_.finish();
    return observed;
  }

 private:
  cl::Kernel& kernelOf(const RunFile::Source& source, const std::string& name) {
    if (source.language != "opencl-c")
      throw Unsuitable(fmt::format("the runner does not know the language '{}'", source.language));
    auto [entry, isNew] = programs_.try_emplace({source.text, source.options});
    Built& built = entry->second;
    if (isNew) {
      built.program = cl::Program(context_, source.text);
      try {
        built.program.build(source.options.c_str());
      } catch (const cl::Error& error) {
        built.failure = fmt::format("{}\n(OpenCL error {})",
                                    trim(built.program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_)),
                                    error.err());
      }
    }
    if (!built.failure.empty()) {
      if (const auto lack = explainBuildFailure(features_, source, built.failure))
        throw Unsuitable(*lack);
      throw Error("the device's compiler rejects the program: " + built.failure);
    }
    cl::Kernel& kernel = built.kernels[name];
    if (kernel() == nullptr) kernel = cl::Kernel(built.program, name.c_str());
    return kernel;
  }

  void setArgument(cl::Kernel& kernel, cl_uint parameter, const RunFile::Argument& argument,
                   const term::Store& terms, term::Evaluator& evaluate,
                   std::vector<GuardedBuffer>& buffers) const {
    if (const auto* value = std::get_if<RunFile::Value>(&argument)) {
      Bytes bytes(value->bytes);
      for (const RunFile::Field& field : value->fields)
        store(bytes, field.offset, terms.type(field.value), evaluate(field.value));
      kernel.setArg(parameter, bytes.size(), bytes.data());
    } else if (const auto* part = std::get_if<RunFile::Part>(&argument)) {
      const std::size_t alignment = device_.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8;
      if ((kGuardBytes + part->offset) % alignment != 0)
        throw Unsuitable(fmt::format("the device aligns parts of buffers to {} bytes", alignment));
      kernel.setArg(parameter, buffers[part->buffer].part(part->offset, part->bytes));
    } else if (const auto* local = std::get_if<RunFile::Local>(&argument)) {
      kernel.setArg(parameter, cl::Local(std::max<std::size_t>(local->bytes, 1)));
    } else {
      kernel.setArg(parameter, sizeof(cl_mem), nullptr);
    }
  }

  void requireRoom(const cl::Kernel& kernel, const plan::Geometry& geometry) const {
    const auto needed = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device_);
    const auto available = device_.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    if (needed > available)
      throw Unsuitable(
          fmt::format("the device has {} bytes of local memory, not {}", available, needed));
    if (!geometry.local) return;
    const plan::Extent& local = *geometry.local;
    const auto most = device_.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
    if (local[0] * local[1] * local[2] > most)
      throw Unsuitable(fmt::format("the device's groups have at most {} work-items, not {}", most,
                                   local[0] * local[1] * local[2]));
  }

  void requireSubGroupSize(const cl::Kernel& kernel, const plan::Geometry& geometry,
                           std::size_t proved) const {
    const auto query =
        reinterpret_cast<clGetKernelSubGroupInfoKHR_fn>(clGetExtensionFunctionAddressForPlatform(
            device_.getInfo<CL_DEVICE_PLATFORM>(), "clGetKernelSubGroupInfoKHR"));
    const cl::NDRange local =
        toRange(geometry.local.value_or(geometry.global), geometry.dimensions);
    std::size_t size = 0;
    if (query != nullptr &&
        query(kernel(), device_(), CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR, local.size(),
              local.get(), sizeof size, &size, nullptr) == CL_SUCCESS &&
        size == proved)
      return;
    throw Unsuitable(fmt::format("the device does not use sub-groups of {}", proved));
  }

  void enqueue(const cl::Kernel& kernel, const plan::Geometry& geometry) const {
    const unsigned dimensions = geometry.dimensions;
    try {
      queue_.enqueueNDRangeKernel(
          kernel, toRange(geometry.offset, dimensions), toRange(geometry.global, dimensions),
          geometry.local ? toRange(*geometry.local, dimensions) : cl::NullRange);
    } catch (const cl::Error& error) {
      // A kernel's own limit may be below the device's, but some drivers understate it.
      const bool tooLarge = geometry.local && error.err() == CL_OUT_OF_RESOURCES &&
                            (*geometry.local)[0] * (*geometry.local)[1] * (*geometry.local)[2] >
                                kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_);
      if (!tooLarge && error.err() != CL_INVALID_WORK_GROUP_SIZE &&
          error.err() != CL_INVALID_WORK_ITEM_SIZE)
        throw;
      throw Unsuitable("the device cannot run this kernel in groups of this size");
    }
  }

  struct Built {
    cl::Program program;
    std::string failure;
    std::map<std::string, cl::Kernel> kernels;
  };

  cl::Device device_;
  cl::Context context_;
  cl::CommandQueue queue_;
  Features features_;
  std::map<std::pair<std::string, std::string>, Built> programs_;  ///< By text and options.
};

namespace {

template <class Action>
auto translatingErrors(const Action& action) {
  try {
    return action();
  } catch (const cl::Error& error) {
    throw Error(fmt::format("{} failed with OpenCL error {}", error.what(), error.err()));
  }
}

Description describeDevice(const cl::Device& device) {
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  return {
      .name = std::string(trim(device.getInfo<CL_DEVICE_NAME>())),
      .platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
      .type = (type & CL_DEVICE_TYPE_CPU) != 0   ? "cpu"
              : (type & CL_DEVICE_TYPE_GPU) != 0 ? "gpu"
                                                 : "accelerator",
      .version = device.getInfo<CL_DEVICE_VERSION>(),
      .hasDoubles = device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_fp64") != std::string::npos,
      .maxGroupSize = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()};
}

}  // namespace

std::vector<Description> findDevices() {
  return translatingErrors([] {
    std::vector<Description> descriptions;
    for (const cl::Device& device : allDevices()) descriptions.push_back(describeDevice(device));
    return descriptions;
  });
}

Device::Device(std::size_t number)
    : state_(translatingErrors([&] { return std::make_unique<State>(allDevices().at(number)); })) {}

Device::~Device() = default;

Observation Device::run(const RunFile& file, const Trial& trial) {
  return translatingErrors([&] { return state_->run(file, trial); });
}

}  // namespace clprove::device
