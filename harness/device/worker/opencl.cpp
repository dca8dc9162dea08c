#include <fmt/core.h>

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <algorithm>
#include <map>

#include "device/features.hpp"
#include "device/worker/device.hpp"
#include "support/text.hpp"

namespace clprove::device {
namespace {

template <class Action>
auto translatingErrors(const Action& action) {
  try {
    return action();
  } catch (const cl::Error& error) {
    throw Error(fmt::format("{} failed with OpenCL error {}", error.what(), error.err()));
  }
}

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

class OpenClDevice final : public Device {
 public:
  explicit OpenClDevice(const cl::Device& device)
      : device_(device), context_(device), queue_(context_, device) {
    features_.extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
    features_.version = device.getInfo<CL_DEVICE_OPENCL_C_VERSION>();
  }

 private:
  void allocate(std::vector<Bytes> contents) override {
    translatingErrors([&] {
      if (device_.getInfo<CL_DEVICE_ENDIAN_LITTLE>() == CL_FALSE ||
          device_.getInfo<CL_DEVICE_ADDRESS_BITS>() != 64)
        throw Unsuitable("the proof is for little-endian devices with 64-bit addresses");
      parts_.clear();
      buffers_.clear();
      for (Bytes& whole : contents)
        buffers_.emplace_back(context_, CL_MEM_COPY_HOST_PTR, whole.size(), whole.data());
    });
  }

  void start(const RunFile& file, const RunFile::Launch& launch, const BytesOf& bytesOf) override {
    translatingErrors([&] {
      cl::Kernel& kernel = kernelOf(file.sources[launch.source], launch.kernel);
      for (cl_uint parameter = 0; parameter < launch.arguments.size(); ++parameter)
        setArgument(kernel, parameter, launch.arguments[parameter], bytesOf);
      requireRoom(kernel, launch.geometry);
      if (usesSubGroups(file.sources[launch.source].text))
        requireSubGroupSize(kernel, launch.geometry, file.subGroupSize);
      enqueue(kernel, launch.geometry);
    });
  }

  void read(std::uint32_t buffer, Bytes& contents) override {
    translatingErrors([&] {
      queue_.enqueueReadBuffer(buffers_[buffer], CL_TRUE, 0, contents.size(), contents.data());
    });
  }

  void finish() override {
    translatingErrors([&] { queue_.finish(); });
  }

  /// Equal parts are one object, since OpenCL does not order writes through overlapping ones.
  const cl::Buffer& subBuffer(const RunFile::Part& part) {
    cl::Buffer& made = parts_[{part.buffer, part.offset, part.bytes}];
    const cl_buffer_region region{kGuardBytes + part.offset, std::max<std::size_t>(part.bytes, 1)};
    if (made() == nullptr)
      made = buffers_[part.buffer].createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                                                   &region);
    return made;
  }

  cl::Kernel& kernelOf(const RunFile::Source& source, const std::string& name) {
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
                   const BytesOf& bytesOf) {
    if (const auto* value = std::get_if<RunFile::Value>(&argument)) {
      const Bytes bytes = bytesOf(*value);
      kernel.setArg(parameter, bytes.size(), bytes.data());
    } else if (const auto* part = std::get_if<RunFile::Part>(&argument)) {
      const std::size_t alignment = device_.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8;
      if ((kGuardBytes + part->offset) % alignment != 0)
        throw Unsuitable(fmt::format("the device aligns parts of buffers to {} bytes", alignment));
      kernel.setArg(parameter, subBuffer(*part));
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
  std::vector<cl::Buffer> buffers_;
  std::map<std::array<std::uint64_t, 3>, cl::Buffer> parts_;
};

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

std::vector<Description> findOpenClDevices() {
  return translatingErrors([] {
    std::vector<Description> descriptions;
    for (const cl::Device& device : allDevices()) descriptions.push_back(describeDevice(device));
    return descriptions;
  });
}

std::unique_ptr<Device> openOpenClDevice(std::size_t number) {
  return translatingErrors([&] { return std::make_unique<OpenClDevice>(allDevices().at(number)); });
}

}  // namespace clprove::device
