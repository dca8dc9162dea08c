#include "capture/layer/programs.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <span>

#include "capture/layer/macros.hpp"
#include "capture/layer/units.hpp"

namespace clprove::capture {
namespace {

using Notify = void (*)(cl_program, void*);

struct Known {
  std::optional<std::string> source;
  std::vector<Unit> units;  ///< Of the last build; none unless all are known.
  /// In place of `units`, since each device may have been built for with its own options.
  std::map<cl_device_id, std::vector<Unit>> unitsByDevice;
  std::map<cl_device_id, BlobName> builds;
};

/// An entry outlives its program, and is replaced when a new program gets the same address.
class Programs {
 public:
  void set(cl_program program, Known known) {
    const std::lock_guard lock(mutex_);
    known_[program] = std::move(known);
  }
  template <class Action>
  auto with(cl_program program, const Action& action) {
    const std::lock_guard lock(mutex_);
    return action(known_[program]);
  }
  std::vector<Unit> units(cl_program program, cl_device_id device) {
    return with(program, [&](const Known& known) {
      const auto own = known.unitsByDevice.find(device);
      return own == known.unitsByDevice.end() ? known.units : own->second;
    });
  }
  std::optional<std::string> source(cl_program program) {
    return with(program, [](const Known& known) { return known.source; });
  }

 private:
  std::mutex mutex_;
  std::map<cl_program, Known> known_;
};

Programs& programs() { return immortal<Programs>(); }

template <class Describe>
cl_program created(cl_program program, const Describe& describe) {
  if (program != nullptr)
    recording([&] {
      programs().set(program, {});
      programs().set(program, describe());
    });
  return program;
}

cl_program createWithSource(cl_context context, cl_uint count, const char** strings,
                            const std::size_t* lengths, cl_int* status) {
  return created(next().clCreateProgramWithSource(context, count, strings, lengths, status), [&] {
    std::string source;
    for (cl_uint i = 0; i < count; ++i)
      source += lengths != nullptr && lengths[i] != 0 ? std::string_view(strings[i], lengths[i])
                                                      : std::string_view(strings[i]);
    // Lengths often count the terminator, or a whole zeroed array.
    source.resize(std::min(source.size(), source.find('\0')));
    return Known{.source = source};
  });
}

bool refusesAny(cl_uint count, const std::size_t* lengths, const unsigned char** binaries) {
  bool refuses = false;
  if (request().refusesBinaries && lengths != nullptr && binaries != nullptr)
    recording([&] {
      for (cl_uint i = 0; i < count; ++i)
        refuses |= binaries[i] != nullptr &&
                   !journal().originOf({reinterpret_cast<const char*>(binaries[i]), lengths[i]});
    });
  return refuses;
}

cl_program createWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                            const std::size_t* lengths, const unsigned char** binaries,
                            cl_int* statuses, cl_int* status) {
  if (refusesAny(count, lengths, binaries)) {
    if (statuses != nullptr) std::fill_n(statuses, count, CL_INVALID_BINARY);
    if (status != nullptr) *status = CL_INVALID_BINARY;
    return nullptr;
  }
  const auto describe = [&] {
    Known known;
    for (cl_uint i = 0; i < count; ++i) {
      const auto origin =
          journal().originOf({reinterpret_cast<const char*>(binaries[i]), lengths[i]});
      known.builds[devices[i]] = journal().put(encode(origin.value_or(buildOn(devices[i], {}))));
      if (origin && count == 1) known.units = origin->units;
    }
    return known;
  };
  return created(next().clCreateProgramWithBinary(context, count, devices, lengths, binaries,
                                                  statuses, status),
                 describe);
}

cl_program createWithIl(cl_context context, const void* il, std::size_t length, cl_int* status) {
  return created(next().clCreateProgramWithIL(context, il, length, status), [] { return Known{}; });
}

cl_program createWithBuiltIns(cl_context context, cl_uint count, const cl_device_id* devices,
                              const char* names, cl_int* status) {
  return created(next().clCreateProgramWithBuiltInKernels(context, count, devices, names, status),
                 [] { return Known{}; });
}

std::vector<cl_device_id> devicesIn(cl_context context) {
  return listProperty<cl_device_id>(next().clGetContextInfo, context, CL_CONTEXT_DEVICES);
}

/// What a call to build or compile a program was given.
struct Compilation {
  std::span<const cl_device_id> devices;  ///< Empty for all of the program's.
  const char* options = nullptr;
  std::map<std::string, std::string> headers;
};

std::span<const cl_device_id> listed(cl_uint count, const cl_device_id* devices) {
  return {devices, devices != nullptr ? count : 0};
}

void noteCompilation(cl_program program, const Compilation& given) {
  const auto source = programs().source(program);
  if (!source) return;
  Known known{source,
              {makeUnit(*source, given.options != nullptr ? given.options : "", given.headers)}};
  auto* context = property<cl_context>(next().clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
  for (cl_device_id device : devicesIn(context))
    if (!given.devices.empty() &&
        std::find(given.devices.begin(), given.devices.end(), device) == given.devices.end())
      known.unitsByDevice[device] = programs().units(program, device);
  programs().set(program, std::move(known));
}

void noteFailure(cl_program program) {
  for (cl_device_id device :
       listProperty<cl_device_id>(next().clGetProgramInfo, program, CL_PROGRAM_DEVICES)) {
    const auto query = next().clGetProgramBuildInfo;
    // A binary that no longer loads is a cache miss, which programs expect.
    if (property<cl_build_status>(query, program, device, CL_PROGRAM_BUILD_STATUS) !=
            CL_BUILD_ERROR ||
        programs().units(program, device).empty())
      continue;
    journal().add({.kind = Event::Kind::BuildFailed,
                   .subject = buildOf(program, device),
                   .text = textProperty(query, program, device, CL_PROGRAM_BUILD_LOG)});
  }
}

/// By the time of a launch, the device may be too busy to tell its macros, or the launch may come
/// from one of the device's own threads.
void learnMacros(cl_program program) {
  for (cl_device_id device :
       listProperty<cl_device_id>(next().clGetProgramInfo, program, CL_PROGRAM_DEVICES))
    buildOn(device, programs().units(program, device));
}

/// Builds at once and then notifies, which OpenCL allows. The failure is then on record before a
/// callback can end the program.
cl_int finishBuild(cl_program program, cl_int status, Notify notify, void* data) {
  const bool failed = status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE ||
                      status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS;
  if (failed) recording([&] { noteFailure(program); });
  if (status == CL_SUCCESS) recording([&] { learnMacros(program); });
  if (notify != nullptr && (failed || status == CL_SUCCESS)) notify(program, data);
  return status;
}

/// Keeps what is known of a program if the driver refused to build it again, as it does while the
/// program has kernels.
template <class Call>
cl_int compiling(cl_program program, const Compilation& given, const Call& call) {
  const cl_int status = call();
  if (status != CL_INVALID_OPERATION && status != CL_INVALID_PROGRAM &&
      status != CL_INVALID_VALUE && status != CL_INVALID_DEVICE)
    recording([&] { noteCompilation(program, given); });
  return status;
}

cl_int build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
             Notify notify, void* data) {
  const cl_int status = compiling(program, {listed(count, devices), options}, [&] {
    return next().clBuildProgram(program, count, devices, options, nullptr,
                                 notify != nullptr ? nullptr : data);
  });
  return finishBuild(program, status, notify, data);
}

cl_int compile(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
               cl_uint headerCount, const cl_program* headers, const char** headerNames,
               Notify notify, void* data) {
  Compilation given{listed(count, devices), options};
  if (headers != nullptr && headerNames != nullptr)
    recording([&] {
      for (cl_uint i = 0; i < headerCount; ++i)
        given.headers.emplace(headerNames[i], programs().source(headers[i]).value_or(""));
    });
  const cl_int status = compiling(program, given, [&] {
    return next().clCompileProgram(program, count, devices, options, headerCount, headers,
                                   headerNames, nullptr, notify != nullptr ? nullptr : data);
  });
  return finishBuild(program, status, notify, data);
}

cl_program link(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                cl_uint inputCount, const cl_program* inputs, Notify notify, void* data,
                cl_int* statusOut) {
  cl_int status = CL_SUCCESS;
  cl_program program = next().clLinkProgram(context, count, devices, options, inputCount, inputs,
                                            nullptr, notify != nullptr ? nullptr : data, &status);
  if (statusOut != nullptr) *statusOut = status;
  const auto unitsOn = [&](cl_device_id device) {
    std::vector<Unit> all;
    for (cl_uint i = 0; i < inputCount; ++i) {
      const std::vector<Unit> units = programs().units(inputs[i], device);
      if (units.empty()) return std::vector<Unit>{};
      all.insert(all.end(), units.begin(), units.end());
    }
    return all;
  };
  created(program, [&] {
    Known known{.units = unitsOn(nullptr)};
    for (cl_device_id device : devicesIn(context)) known.unitsByDevice[device] = unitsOn(device);
    return known;
  });
  if (status == CL_LINK_PROGRAM_FAILURE)
    recording([&] {
      cl_device_id device = devicesIn(context).at(0);
      journal().add({.kind = Event::Kind::BuildFailed,
                     .subject = journal().put(encode(buildOn(device, unitsOn(device)))),
                     .text = "clLinkProgram failed"});
    });
  if (notify != nullptr && program != nullptr) notify(program, data);
  return program;
}

cl_int getProgramInfo(cl_program program, cl_program_info name, std::size_t size, void* value,
                      std::size_t* sizeNeeded) {
  const auto query = next().clGetProgramInfo;
  const cl_int status = query(program, name, size, value, sizeNeeded);
  if (status != CL_SUCCESS || name != CL_PROGRAM_BINARIES || value == nullptr) return status;
  recording([&] {
    const auto devices = listProperty<cl_device_id>(query, program, CL_PROGRAM_DEVICES);
    const auto sizes = listProperty<std::size_t>(query, program, CL_PROGRAM_BINARY_SIZES);
    const auto* binaries = static_cast<const char* const*>(value);
    for (std::size_t i = 0; i < std::min(devices.size(), sizes.size()); ++i)
      if (binaries[i] != nullptr && sizes[i] != 0)
        journal().rememberBinary({binaries[i], sizes[i]},
                                 decode<Build>(journal().get(buildOf(program, devices[i]))));
  });
  return status;
}

}  // namespace

BlobName buildOf(cl_program program, cl_device_id device) {
  BlobName name = programs().with(program, [&](Known& known) { return known.builds[device]; });
  if (name.empty()) {
    name = journal().put(encode(buildOn(device, programs().units(program, device))));
    programs().with(program, [&](Known& known) { known.builds[device] = name; });
  }
  return name;
}

void hookPrograms(cl_icd_dispatch& table) {
  table.clCreateProgramWithSource = createWithSource;
  table.clCreateProgramWithBinary = createWithBinary;
  table.clCreateProgramWithIL = createWithIl;
  table.clCreateProgramWithBuiltInKernels = createWithBuiltIns;
  table.clBuildProgram = build;
  table.clCompileProgram = compile;
  table.clLinkProgram = link;
  table.clGetProgramInfo = getProgramInfo;
}

}  // namespace clprove::capture
