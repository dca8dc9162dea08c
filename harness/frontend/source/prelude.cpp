#include "frontend/source/prelude.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string_view>

#include "support/text.hpp"

namespace clprove::frontend {

namespace {

// Lists of names, separated by spaces.

constexpr std::string_view kPlainDevice =
    "__ENDIAN_LITTLE__ __IMAGE_SUPPORT__ cl_khr_fp64 cl_khr_byte_addressable_store "
    "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "
    "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_3d_image_writes";

/// What OpenCL C 2.0 has and 3.0 made optional, less pipes and device-side enqueue.
constexpr std::string_view kPlainFeatures =
    "__opencl_c_fp64 __opencl_c_int64 __opencl_c_images __opencl_c_3d_image_writes "
    "__opencl_c_read_write_images __opencl_c_generic_address_space "
    "__opencl_c_program_scope_global_variables __opencl_c_work_group_collective_functions "
    "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "
    "__opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices";

constexpr std::string_view kOptionalExtensions =
    "cl_khr_fp16 cl_khr_depth_images cl_khr_subgroups cl_intel_subgroups";

/// Clang's header defines these for every SPIR target, whatever -cl-ext says.
constexpr std::string_view kHeaderExtensions =
    "cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_ballot "
    "cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_shuffle "
    "cl_khr_subgroup_shuffle_relative cl_khr_subgroup_clustered_reduce cl_khr_subgroup_rotate "
    "cl_khr_extended_bit_ops cl_khr_integer_dot_product cl_ext_float_atomics "
    "__opencl_c_integer_dot_product_input_4x8bit "
    "__opencl_c_integer_dot_product_input_4x8bit_packed "
    "__opencl_c_ext_fp32_global_atomic_add __opencl_c_ext_fp32_local_atomic_add "
    "__opencl_c_ext_fp32_global_atomic_min_max __opencl_c_ext_fp32_local_atomic_min_max "
    "__opencl_c_ext_fp64_global_atomic_add __opencl_c_ext_fp64_local_atomic_add "
    "__opencl_c_ext_fp64_global_atomic_min_max __opencl_c_ext_fp64_local_atomic_min_max";

/// Likewise, in OpenCL C 3.0.
constexpr std::string_view kHeaderFeatures =
    "__opencl_c_work_group_collective_functions __opencl_c_atomic_order_seq_cst "
    "__opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices "
    "__opencl_c_read_write_images";

constexpr std::string_view kTargetMacros =
    "__SPIR __SPIR__ __SPIR64 __SPIR64__ __IMAGE_SUPPORT__ cl_khr_depth_images";

/// GPUVerify's loop invariants, which a summary tries and no run works out.
constexpr std::string_view kLoopInvariants =
    "__invariant __global_invariant __candidate_invariant __candidate_global_invariant";

/// Its other hints to its own prover. Their arguments vanish.
constexpr std::string_view kIgnoredAnnotations =
    "__function_wide_invariant __function_wide_candidate_invariant __reads_from __writes_to "
    "__barrier_invariant __barrier_invariant_1 __barrier_invariant_2 __barrier_invariant_3 "
    "__barrier_invariant_4 __barrier_invariant_binary __barrier_invariant_binary_1 "
    "__barrier_invariant_binary_2 __barrier_invariant_binary_3 __non_temporal_loads_begin "
    "__non_temporal_loads_end";

// Each function is also a macro, so that `#ifndef __requires` can hide it from other compilers.
// The predicates over two work-items are declared only: to ignore a claim would prove too much.
constexpr std::string_view kAnnotations = R"(
void __requires(bool), __assume(bool), __assert(bool), __ensure(bool), __ensures(bool);
#define __requires __requires
#define __assume __assume
#define __assert __assert
#define __global_requires __requires
#define __global_assert __assert
#define __implies(a, b) (!(a) || (b))
#define __ite(c, a, b) ((c) ? (a) : (b))
#define __enabled() true
bool __uniform_int(int), __uniform_bool(bool), __distinct_int(int), __distinct_bool(bool);
bool __other_bool(bool), __all(bool), __exclusive(bool);
int __other_int(int);
bool __clprove_hinting(void);
void __clprove_hint(bool);
)";

void addFlags(std::vector<std::string>& macros, std::string_view names) {
  for (const std::string_view name : split(names, ' ')) macros.push_back(fmt::format("{}=1", name));
}

std::string_view nameOf(std::string_view macro) { return macro.substr(0, macro.find('=')); }

std::string_view bodyOf(std::string_view macro) {
  return nameOf(macro).size() < macro.size() ? macro.substr(nameOf(macro).size() + 1) : "1";
}

}  // namespace

std::vector<std::string> plainDeviceMacros(unsigned version) {
  std::vector<std::string> macros{fmt::format("__OPENCL_VERSION__={}", std::max(version, 120U))};
  addFlags(macros, kPlainDevice);
  if (version >= 300) addFlags(macros, kPlainFeatures);
  return macros;
}

std::vector<std::string> optionalExtensionMacros(unsigned version) {
  std::vector<std::string> macros;
  addFlags(macros, kOptionalExtensions);
  addFlags(macros, kHeaderExtensions);
  if (version >= 300)
    addFlags(macros, "__opencl_c_subgroups __opencl_c_pipes __opencl_c_device_enqueue");
  return macros;
}

std::string extensionArgument(const std::vector<std::string>& deviceMacros) {
  std::string argument = "-cl-ext=-all";
  for (const std::string& macro : deviceMacros) {
    if (macro.starts_with("cl_") || macro.starts_with("__opencl_c_")) {
      argument += fmt::format(",+{}", nameOf(macro));
    }
  }
  return argument;
}

std::string prelude(unsigned version, const std::vector<std::string>& deviceMacros,
                    bool keepsInvariants, const std::vector<std::string>& arguments) {
  std::string text;
  std::set<std::string_view> changed;
  const auto undefine = [&](std::string_view names) {
    for (const std::string_view name : split(names, ' ')) {
      text += fmt::format("#undef {}\n", name);
      changed.insert(name);
    }
  };
  undefine(kTargetMacros);
  undefine(kHeaderExtensions);
  if (version >= 300) undefine(kHeaderFeatures);
  for (const std::string_view macro : deviceMacros) {
    text += fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", nameOf(macro), bodyOf(macro));
    changed.insert(nameOf(macro));
  }
  for (const std::string_view argument : arguments) {
    const std::string_view macro = argument.substr(2);
    const bool defines = argument.starts_with("-D");
    if ((!defines && !argument.starts_with("-U")) || !changed.contains(nameOf(macro))) continue;
    text += fmt::format("#undef {}\n", nameOf(macro));
    if (defines) text += fmt::format("#define {} {}\n", nameOf(macro), bodyOf(macro));
  }
  for (const std::string_view name : split(kIgnoredAnnotations, ' ')) {
    text += fmt::format("#define {}(...) ((void)0)\n", name);
  }
  for (const std::string_view name : split(kLoopInvariants, ' ')) {
    text +=
        fmt::format("#define {}(...) ({}(void)0)\n", name,
                    keepsInvariants ? "__clprove_hinting() ? __clprove_hint(__VA_ARGS__) : " : "");
  }
  // Each device chooses between two values for these, where Clang's header has fixed one.
  text += "#undef FP_ILOGB0\n#define FP_ILOGB0 ilogb(0.0f)\n";
  text += "#undef FP_ILOGBNAN\n#define FP_ILOGBNAN ilogb(NAN)\n";
  return text.append(kAnnotations);
}

std::string cudaAnnotations(std::string_view source) {
  std::string text = R"(# 1 "<annotations>" 3
extern "C" __host__ __device__ void __clprove___requires(bool), __clprove___ensure(bool);
__host__ __device__ inline void __assert(bool holds) { __clprove_assert(holds); }
)";
  // The standard library has a right to these names, so only a source that uses them gets them.
  const auto define = [&](std::string_view names, std::string_view definition) {
    for (const std::string_view name : split(names, ' ')) {
      if (source.find(name) != std::string_view::npos)
        text += fmt::format("#define {}{}\n", name, definition);
    }
  };
  define("__requires __global_requires", " __clprove___requires");
  define("__global_assert", " __assert");
  define("__implies", "(a, b) (!(a) || (b))");
  define(kLoopInvariants, "(...) ((void)0)");
  define(kIgnoredAnnotations, "(...) ((void)0)");
  // What follows is no system header.
  return text + "# 1 \"<annotations>\"\n";
}

}  // namespace clprove::frontend
