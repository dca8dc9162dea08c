#include "capture/layer/macros.hpp"

#include <fmt/core.h>

#include <map>
#include <mutex>
#include <utility>

#include "capture/device_names.hpp"
#include "capture/layer/handle.hpp"
#include "capture/layer/waiting.hpp"
#include "support/text.hpp"

namespace clprove::capture {
namespace {

/// The value of each name that was asked about, if it is defined.
using Macros = std::map<std::string, std::optional<std::string>>;

constexpr std::size_t kMaxAnswer = 1 << 16;

/// What the OpenCL C specification lets a device predefine, beside its extensions.
constexpr std::string_view kStandardNames =
    "__OPENCL_VERSION__ __OPENCL_C_VERSION__ __ENDIAN_LITTLE__ __IMAGE_SUPPORT__ "
    "__EMBEDDED_PROFILE__ __FAST_RELAXED_MATH__ FP_FAST_FMA FP_FAST_FMAF FP_FAST_FMA_HALF "
    "__opencl_c_3d_image_writes __opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "
    "__opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices __opencl_c_device_enqueue "
    "__opencl_c_generic_address_space __opencl_c_fp64 __opencl_c_images __opencl_c_int64 "
    "__opencl_c_pipes __opencl_c_program_scope_global_variables __opencl_c_read_write_images "
    "__opencl_c_subgroups __opencl_c_work_group_collective_functions "
    "cl_khr_fp16 cl_khr_fp64 cl_amd_fp64 cl_khr_subgroups";

std::string probeSource(const std::set<std::string>& names) {
  std::string source =
      "#define CLPROVE_QUOTE(x) #x\n#define CLPROVE_VALUE(x) CLPROVE_QUOTE((x))\n"
      "__constant char clprove_answer[] = \"\"\n";
  for (const std::string& name : names)
    source += fmt::format("#ifdef {0}\n\"{0}=\" CLPROVE_VALUE({0}) \"\\n\"\n#endif\n", name);
  return source + fmt::format(
                      ";\n__kernel void clprove_macros(__global char* out) {{\n"
                      "  for (int i = 0; i < sizeof clprove_answer && i < {}; ++i)\n"
                      "    out[i] = clprove_answer[i];\n}}\n",
                      kMaxAnswer);
}

std::optional<Macros> ask(cl_device_id device, const std::set<std::string>& names,
                          const std::string& options) {
  const cl_icd_dispatch& cl = next();
  const std::string source = probeSource(names);
  const char* text = source.c_str();
  const Handle context(cl.clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr),
                       cl.clReleaseContext);
  if (!context) return std::nullopt;
  const Handle program(cl.clCreateProgramWithSource(context, 1, &text, nullptr, nullptr),
                       cl.clReleaseProgram);
  if (!program ||
      cl.clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
    return std::nullopt;
  const Handle kernel(cl.clCreateKernel(program, "clprove_macros", nullptr), cl.clReleaseKernel);
  const Handle queue(cl.clCreateCommandQueue(context, device, 0, nullptr),
                     cl.clReleaseCommandQueue);
  const Handle buffer(cl.clCreateBuffer(context, CL_MEM_WRITE_ONLY, kMaxAnswer, nullptr, nullptr),
                      cl.clReleaseMemObject);
  cl_mem argument = buffer;
  if (!kernel || !queue || !buffer ||
      cl.clSetKernelArg(kernel, 0, sizeof(cl_mem), &argument) != CL_SUCCESS ||
      cl.clEnqueueTask(queue, kernel, 0, nullptr, nullptr) != CL_SUCCESS)
    return std::nullopt;
  const Copy answer = copyOwnBuffer(queue, buffer, kMaxAnswer);
  if (!answer.omission.empty()) return std::nullopt;

  Macros macros;
  for (const std::string& name : names) macros[name];
  for (const std::string_view line : split(answer.bytes.c_str(), '\n')) {
    const std::size_t open = line.find("=(");
    if (open == std::string_view::npos) continue;
    macros[std::string(line.substr(0, open))] = line.substr(open + 2, line.size() - open - 3);
  }
  return macros;
}

struct Answers {
  std::mutex mutex;
  std::map<std::pair<cl_device_id, std::string>, Macros> known;  ///< By device and options.
};

}  // namespace

Build buildOn(cl_device_id device, std::vector<Unit> units) {
  Build build{std::move(units), textProperty(next().clGetDeviceInfo, device, CL_DEVICE_NAME), {}};
  if (build.units.empty()) return build;
  // A device that does not know the question is older, and has them from OpenCL C 2.0 on.
  cl_bool hasPartialGroups = CL_TRUE;
  next().clGetDeviceInfo(device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, sizeof hasPartialGroups,
                         &hasPartialGroups, nullptr);
  build.mayHavePartialGroups = hasPartialGroups != CL_FALSE;

  std::set<std::string> names;
  const std::string extensions = textProperty(next().clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
  for (const std::string_view list : {kStandardNames, std::string_view(extensions)})
    for (const std::string_view name : split(list, ' '))
      if (!name.empty()) names.emplace(name);
  for (const Unit& unit : build.units) names.merge(deviceNames(unit));
  std::string options = "-w";
  for (const std::string& option : build.units.front().options)
    if (option.starts_with("-cl-std=") || option == "-cl-fast-relaxed-math")
      options += " " + option;

  auto& answers = immortal<Answers>();
  std::unique_lock lock(answers.mutex);
  Macros& known = answers.known[{device, options}];
  std::set<std::string> open = names;
  std::erase_if(open, [&](const std::string& name) { return known.contains(name); });
  if (!open.empty()) {
    lock.unlock();
    std::optional<Macros> told = ask(device, open, options);
    if (!told) return build;
    lock.lock();
    known.merge(*told);
  }
  build.macros.emplace();
  for (const std::string& name : names)
    if (const auto& value = known.at(name)) build.macros->push_back(name + "=" + *value);
  return build;
}

}  // namespace clprove::capture
