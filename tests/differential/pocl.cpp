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
  constexpr cl_mem_flags kFlags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
  cl::Kernel kernel(state_->program, launch.kernel.c_str());
  std::vector<cl::Memory> objects;
  for (std::size_t i = 0; i < initial.size(); ++i) {
    const Buffer& buffer = launch.buffers[i];
    auto bytes = toBytes(buffer.scalar.type, initial[i]);
    if (buffer.image[0] == 0)
      objects.push_back(cl::Buffer(state_->context, kFlags, bytes.size(), bytes.data()));
    else
      objects.push_back(cl::Image2D(state_->context, kFlags, {CL_RGBA, CL_FLOAT}, buffer.image[0],
                                    buffer.image[1], 0, bytes.data()));
    kernel.setArg(i, objects.back());
  }
  state_->queue.enqueueNDRangeKernel(kernel, cl::NullRange, launch.global, launch.local);

  Memory final = initial;
  for (std::size_t i = 0; i < initial.size(); ++i) {
    const Buffer& buffer = launch.buffers[i];
    if (buffer.image[0] != 0) continue;
    std::vector<std::uint8_t> bytes(initial[i].size() * buffer.scalar.type.bytes());
    state_->queue.enqueueReadBuffer(cl::Buffer(objects[i](), true), CL_TRUE, 0, bytes.size(),
                                    bytes.data());
    final[i] = toCells(buffer.scalar.type, bytes);
  }
  return final;
}

}  // namespace clprove::test
