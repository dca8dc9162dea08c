#include "pocl.hpp"

#include <CL/opencl.hpp>

#include "support/error.hpp"

namespace clprove::test {
namespace {

cl::Device findPocl() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    if (platform.getInfo<CL_PLATFORM_NAME>() != "Portable Computing Language") continue;
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_CPU, &devices);
    return devices.at(0);
  }
  throw Error("PoCL is not installed");
}

cl::Memory allocate(const cl::Context& context, const Buffer& buffer, const Cells& cells) {
  constexpr cl_mem_flags kFlags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
  auto bytes = toBytes(buffer.scalar.type, cells);
  const auto [width, height, depth] = buffer.image;
  if (width == 0) return cl::Buffer(context, kFlags, bytes.size(), bytes.data());
  const cl::ImageFormat format(CL_RGBA, buffer.scalar.type.isFloat() ? CL_FLOAT
                                        : buffer.scalar.isSigned     ? CL_SIGNED_INT32
                                                                     : CL_UNSIGNED_INT32);
  if (buffer.isArray)
    return cl::Image2DArray(context, kFlags, format, depth, width, height, 0, 0, bytes.data());
  if (depth > 1)
    return cl::Image3D(context, kFlags, format, width, height, depth, 0, 0, bytes.data());
  return cl::Image2D(context, kFlags, format, width, height, 0, bytes.data());
}

}  // namespace

struct PoclProgram::State {
  cl::Device device = findPocl();
  cl::Context context{device};
  cl::CommandQueue queue{context, device};
  cl::Program program;
};

PoclProgram::PoclProgram(const std::string& source, const std::string& options)
    : state_(std::make_unique<State>()) {
  state_->program = cl::Program(state_->context, source);
  try {
    state_->program.build(("-w " + options).c_str());
  } catch (const cl::BuildError& error) {
    throw Error(error.getBuildLog().at(0).second);
  }
}

PoclProgram::~PoclProgram() = default;

Memory PoclProgram::run(const Launch& launch, const Memory& initial) {
  cl::Kernel kernel(state_->program, launch.kernel.c_str());
  std::vector<cl::Memory> objects;
  for (std::size_t i = 0; i < initial.size(); ++i) {
    objects.push_back(allocate(state_->context, launch.buffers[i], initial[i]));
    kernel.setArg(i, objects.back());
  }
  const plan::Geometry geometry = launch.geometry();
  const auto range = [&](const plan::Extent& extent) {
    if (geometry.dimensions == 1) return cl::NDRange(extent[0]);
    return geometry.dimensions == 2 ? cl::NDRange(extent[0], extent[1])
                                    : cl::NDRange(extent[0], extent[1], extent[2]);
  };
  state_->queue.enqueueNDRangeKernel(kernel, range(geometry.offset), range(geometry.global),
                                     range(geometry.local.value()));

  Memory final = initial;
  for (std::size_t i = 0; i < initial.size(); ++i) {
    const Buffer& buffer = launch.buffers[i];
    std::vector<std::uint8_t> bytes(initial[i].size() * buffer.scalar.type.bytes());
    if (const auto [width, height, depth] = buffer.image; width != 0) {
      state_->queue.enqueueReadImage(cl::Image2D(objects[i](), true), CL_TRUE, {0, 0, 0},
                                     {width, height, depth}, 0, 0, bytes.data());
    } else {
      state_->queue.enqueueReadBuffer(cl::Buffer(objects[i](), true), CL_TRUE, 0, bytes.size(),
                                      bytes.data());
    }
    final[i] = toCells(buffer.scalar.type, bytes);
  }
  return final;
}

}  // namespace clprove::test
