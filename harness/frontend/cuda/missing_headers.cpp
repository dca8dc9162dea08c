#include "frontend/cuda/missing_headers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::frontend::cuda {

namespace {

/// A library that keeps to its own names: its headers and folders, and how its macros start.
struct Library {
  std::string_view headers;
  std::string_view macros;
  std::string_view brings;  ///< Headers that it includes, and that its users rely on.
};

constexpr std::array<Library, 14> kLibraries{{
    {"cublas.h cublas_v2.h cublas_api.h cublasLt.h cublasXt.h cusolver_common.h cusolverDn.h "
     "cusolverMg.h cusolverRf.h cusolverSp.h cusolverSp_LOWLEVEL_PREVIEW.h cusparse.h "
     "cusparse_v2.h cusparseLt.h",
     "CUBLAS_ CUSOLVER_ CUSPARSE_", "cuComplex.h cuda_fp16.h cuda_bf16.h"},
    {"cudnn.h cudnn_backend.h cudnn_frontend.h cudnn_graph.h cudnn_version.h", "CUDNN_"},
    {"cufft.h cufftXt.h cufftw.h cufftMp.h", "CUFFT_", "cuComplex.h"},
    {"curand.h curand_kernel.h curand_mtgp32_host.h curand_mtgp32dc_p_11213.h curand_normal.h "
     "curand_uniform.h curand_philox4x32_x.h",
     "CURAND_"},
    {"cub/ thrust/ cuda/", "CUB_ THRUST_ CCCL_", "algorithm limits"},
    {"cutlass/ cute/ cutensor.h", "CUTLASS_ CUTE_ CUTENSOR_", "cuda_fp16.h cuda_bf16.h"},
    {"nccl.h nvshmem.h nvshmemx.h", "NCCL_ NVSHMEM_", "cuda_fp16.h cuda_bf16.h"},
    {"mpi.h omp.h", "MPI_ OMPI_ MPICH_"},
    {"npp.h nppcore.h nppdefs.h nppi.h npps.h nvjpeg.h nvml.h nvrtc.h nvtx3/ nvToolsExt.h "
     "nvToolsExtCuda.h nvToolsExtCudaRt.h nvJitLink.h NvInfer.h NvInferPlugin.h "
     "NvInferRuntime.h cupti.h cufile.h cudla.h",
     "NPP_ NVJPEG_ NVML_ NVTX_ NV_TENSORRT_ CUPTI_"},
    {"cuda_gl_interop.h cuda_egl_interop.h cuda_occupancy.h cudaProfiler.h cudaGL.h cudaEGL.h "
     "cudaTypedefs.h GL/ GLFW/ EGL/",
     "GL_ EGL_"},
    {"torch/ ATen/ c10/ THC/",
     "TORCH_ AT_ C10_ PYBIND11_ PY_ CUBLAS_ CUSOLVER_ CUSPARSE_ CUDNN_ CUB_ THRUST_",
     "algorithm cassert cfloat cmath cstdint limits type_traits cuda_fp16.h cuda_bf16.h"},
    {"pybind11/ nanobind/ Python.h numpy/", "PYBIND11_ NB_ PY_ NPY_"},
    {"helper_cuda.h helper_cuda_drvapi.h helper_functions.h helper_string.h helper_timer.h "
     "helper_image.h helper_gl.h",
     "COMMON_HELPER_", "assert.h"},
    {"opencv2/ gtest/", "CV_ GTEST_"},
}};

bool startsWithAny(std::string_view name, std::string_view prefixes) {
  return std::ranges::any_of(split(prefixes, ' '),
                             [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// Null for a header of which nothing is known.
const Library* libraryOf(std::string_view header, bool isQuoted) {
  // Many projects have a folder of this name, but libcu++'s headers look like the standard's.
  if (header.starts_with("cuda/") && (isQuoted || header.find('.') != std::string_view::npos))
    return nullptr;
  const std::size_t slash = header.find('/');
  const std::string_view key =
      slash == std::string_view::npos ? header : header.substr(0, slash + 1);
  const auto* library = std::ranges::find_if(
      kLibraries, [&](const Library& one) { return isListed(key, one.headers); });
  return library != kLibraries.end() ? library : nullptr;
}

[[noreturn]] void refuse(const SourceLocation& where, const std::string& message,
                         const std::string& help) {
  throw BuildError(fmt::format("{}:{}:{}: error: {}\nhelp: {}", where.file, where.line,
                               where.column, message, help),
                   where);
}

/// From an `#if` to its `#endif`.
struct Conditional {
  std::uint32_t first = 0;  ///< Lines.
  std::uint32_t last = 0;
  std::vector<Token> tested;
  std::vector<Token> code;               ///< Of all its branches.
  std::vector<std::string_view> macros;  ///< Those that it defines or undefines.
  bool hasEffects = false;               ///< It includes a file, or has a pragma that is no hint.
};

std::vector<Conditional> findConditionals(const std::vector<Token>& written) {
  std::vector<Conditional> found;
  std::vector<Conditional> open;
  for (auto at = written.begin(); at != written.end(); ++at) {
    const auto end = *at == "#" ? std::find(at, written.end(), "\n") : written.end();
    if (end == written.end()) {
      for (Conditional& around : open) around.code.push_back(*at);
      continue;
    }
    const std::string_view directive = at[1].text;
    if (directive.starts_with("if")) open.push_back({at->line});
    const bool isGuard = at == written.begin() && directive == "ifndef" && written.size() > 7 &&
                         at[5] == "define" && at[6].text == at[2].text && at[7] == "\n";
    if (!open.empty() && !isGuard && (directive.starts_with("if") || directive.starts_with("elif")))
      open.back().tested.insert(open.back().tested.end(), at + 2, end);
    const bool hasEffects =
        (directive.starts_with("include") &&
         (at[2] != "<" || !isLibraryHeader(spell({at + 3, std::find(at + 3, end, ">")}), false))) ||
        (directive == "pragma" && !isListed(at[2].text, "unroll omp message"));
    for (Conditional& around : open) {
      around.hasEffects |= hasEffects;
      if (directive == "define" || directive == "undef") around.macros.push_back(at[2].text);
    }
    if (directive == "endif" && !open.empty()) {
      found.emplace_back(std::move(open.back())).last = at->line;
      open.pop_back();
    }
    at = end;
  }
  return found;
}

class Judge {
 public:
  Judge(const Expansion& expansion, const std::vector<Declaration>& declarations,
        const Slice& slice)
      : expansion_(expansion), declarations_(declarations), slice_(slice) {
    for (std::size_t number = 0; number < declarations.size(); ++number) {
      const Declaration& declaration = declarations[number];
      if (!slice.has(number)) continue;
      // A template sees what is declared after it too.
      reach_ = std::max(reach_, declaration.isTemplate ? ~std::size_t{0} : declaration.end);
    }
  }

  std::vector<std::string> run() {
    std::vector<std::string> names;
    for (const Expansion::Include& header : expansion_.missing) {
      if (header.before >= reach_) continue;
      if (header.isQuoted && !isLibraryHeader(header.name, true)) {
        refuse(header.location,
               fmt::format("'{}' was not found, and it could change the kernel", header.name),
               "name its folder with -I; if only host code needs it, an empty file will do");
      }
      missing_.push_back(&header);
      if (std::ranges::count(names, header.name) == 0) names.push_back(header.name);
    }
    std::vector<std::string> ofClang;
    for (std::uint32_t file = 0; file < expansion_.files.size(); ++file) {
      for (const Conditional& conditional : findConditionals(expansion_.files[file].written)) {
        judge(file, conditional);
        std::set<std::string_view> seen;
        const std::string macro(macroOfClang(conditional.tested, seen));
        if (!macro.empty() && std::ranges::count(ofClang, macro) == 0 &&
            !isHarmless(file, conditional))
          ofClang.push_back(macro);
      }
    }
    std::vector<std::string> assumptions;
    if (!names.empty()) {
      assumptions.push_back(fmt::format(
          "{}, which {} not found, {} not change what the checked code means", join(names, ", "),
          names.size() == 1 ? "was" : "were", names.size() == 1 ? "does" : "do"));
    }
    if (!ofClang.empty()) {
      assumptions.push_back(fmt::format(
          "where the program tests {}, it takes the branch for Clang and not that for nvcc",
          join(ofClang, ", ")));
    }
    return assumptions;
  }

 private:
  /// One that nvcc does not define and that the words rest on; empty if there is none.
  std::string_view macroOfClang(const std::vector<Token>& words,
                                std::set<std::string_view>& seen) const {
    for (const Token& word : words) {
      if (!word.isWord() || !seen.insert(word.text).second) continue;
      if (word.text.starts_with("__clang") ||
          isListed(word.text, "__CUDA__ __NVPTX__ __PTX__ __llvm__ __has_feature __has_extension"))
        return word.text;
      const auto macro = expansion_.macros.find(word.text);
      if (macro == expansion_.macros.end()) continue;
      if (const std::string_view found = macroOfClang(tokenize(macro->second.body), seen);
          !found.empty())
        return found;
    }
    return {};
  }

  /// Whether the slice is the same whichever branch is taken: it lies within a body that is left
  /// out, or between declarations and has only host functions that the slice does not name.
  [[nodiscard]] bool isHarmless(std::uint32_t file, const Conditional& conditional) const {
    std::set<std::string_view> seen;
    const auto isUnused = [&](std::string_view macro) {
      return isOnlyInCodeLeftOut(macro, conditional, seen);
    };
    if (conditional.hasEffects || renumbersLines(file) ||
        !std::ranges::all_of(conditional.macros, isUnused))
      return false;
    if (isInBodyLeftOut(file, conditional.first, conditional.last)) return true;
    const std::vector<Token>& tokens = expansion_.tokens;
    bool overlapsSlice = false;
    for (std::size_t number = 0; number < declarations_.size(); ++number) {
      const Declaration& one = declarations_[number];
      const Token& first = tokens[one.begin];
      const Token& last = tokens[one.end - 1];
      if (first.file != file && last.file != file) continue;
      const bool straddles = first.line < conditional.first || last.line > conditional.last;
      overlapsSlice |= (slice_.has(number) || straddles) &&
                       (first.file != file || first.line <= conditional.last) &&
                       (last.file != file || last.line >= conditional.first);
    }
    return !overlapsSlice && declaresNothingUsed(conditional.code);
  }

  [[nodiscard]] bool isInBodyLeftOut(std::uint32_t file, std::uint32_t firstLine,
                                     std::uint32_t lastLine) const {
    return std::ranges::any_of(declarations_, [&](const Declaration& one) {
      if (!one.isDefinition() || slice_.hasToken(one.body)) return false;
      const Token& first = expansion_.tokens[one.body];
      const Token& last = expansion_.tokens[one.end - 1];
      return first.file == file && last.file == file && first.line < firstLine &&
             lastLine < last.line;
    });
  }

  /// Whether a macro is used only there, in other such macros, or by the conditional that sets it.
  bool isOnlyInCodeLeftOut(std::string_view macro, const Conditional& own,
                           std::set<std::string_view>& seen) const {
    if (!seen.insert(macro).second) return true;
    for (std::uint32_t file = 0; file < expansion_.files.size(); ++file) {
      const std::vector<Token>& written = expansion_.files[file].written;
      const Token* directive = nullptr;
      for (const Token& token : written) {
        if (token == "\n" || (token == "#" && directive == nullptr))
          directive = token == "#" ? &token : nullptr;
        const auto isIt = [&](const Token& tested) {
          return tested.text.data() == token.text.data();
        };
        if (token != macro || std::ranges::any_of(own.tested, isIt)) continue;
        const bool isOfMacro = directive != nullptr && &token >= directive + 2 &&
                               isListed(directive[1].text, "define undef");
        if (isOfMacro ? !isOnlyInCodeLeftOut(directive[2].text, own, seen)
                      : directive != nullptr || renumbersLines(file) ||
                            !isInBodyLeftOut(file, token.line, token.line))
          return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool declaresNothingUsed(const std::vector<Token>& code) const {
    int depth = 0;
    for (std::size_t at = 0; at < code.size() && depth >= 0; ++at) {
      const std::string_view word = code[at].text;
      depth += isListed(word, "{ (") ? 1 : isListed(word, "} )") ? -1 : 0;
      if (depth != 0 || !code[at].isWord()) continue;
      const bool isDeclared =
          at + 1 == code.size() || isListed(code[at + 1].text, "( { ; = , [ : <");
      if ((isDeclared && slice_.names(word)) || expansion_.macros.contains(word) ||
          isListed(word,
                   "operator using namespace extern enum union template typedef __attribute__"))
        return false;
    }
    return depth == 0 && (code.empty() || isListed(code.back().text, "; }"));
  }

  [[nodiscard]] bool renumbersLines(std::uint32_t file) const {
    const std::vector<Token>& written = expansion_.files[file].written;
    return std::adjacent_find(written.begin(), written.end(), [](const Token& a, const Token& b) {
             return a == "#" && b == "line";
           }) != written.end();
  }

  void judge(std::uint32_t file, const Conditional& conditional) const {
    const std::vector<Token>& tested = conditional.tested;
    for (auto at = tested.begin(); tested.end() - at > 3; ++at) {
      if (*at != "__has_include" || expansion_.macros.contains(at->text)) continue;
      const std::string header = spell({at + 2, std::find(at + 2, tested.end(), ")")});
      if (header.empty() || !isLibraryHeader(header.substr(1, header.size() - 2), false) ||
          isHarmless(file, conditional))
        continue;
      refuse({expansion_.files[file].name, at->line, at->column},
             fmt::format("this tests for {}, which is never read", header),
             "to check the code for a machine without it, add -D '__has_include(x)=0'");
    }
    if (missing_.empty()) return;
    const bool isRenumbered = !tested.empty() && renumbersLines(file);
    for (const Token& word : conditional.tested) {
      // The first and the last time at which the preprocessor can have come to this line.
      std::size_t earliest = 0;
      std::size_t latest = isRenumbered ? ~std::size_t{0} : 0;
      bool hasPassed = false;
      for (const auto& [line, time] : expansion_.files[file].visits) {
        hasPassed |= line > word.line;
        if (line <= word.line) latest = std::max(latest, time);
        if (!hasPassed) earliest = time;
      }
      for (const Expansion::Include* header : missing_) {
        std::set<std::string_view> seen;
        const std::string_view macro =
            header->time <= latest
                ? doubtful(word, earliest, libraryOf(header->name, header->isQuoted), seen)
                : "";
        if (macro.empty() || isHarmless(file, conditional)) continue;
        refuse({expansion_.files[file].name, word.line, word.column},
               fmt::format("this tests {}, which the missing header '{}' may define", macro,
                           header->name),
               fmt::format("name the header's folder with -I, or settle it with -D {0} or -U {0}",
                           macro));
      }
    }
  }

  /// A macro that the word's value rests on and that the header may define; empty if there is none.
  std::string_view doubtful(const Token& word, std::size_t time, const Library* library,
                            std::set<std::string_view>& seen) const {
    const std::string_view name = word.text;
    if (!word.isWord() || !seen.insert(name).second) return {};
    const auto macro = expansion_.macros.find(name);
    if (macro == expansion_.macros.end() || macro->second.defined > time) {
      const bool isOfCompiler =
          name.starts_with("__") ||
          isListed(name, "defined true false and or not WIN32 WIN64 _WIN32 _WIN64 _MSC_VER");
      return (library != nullptr ? startsWithAny(name, library->macros) : !isOfCompiler)
                 ? name
                 : std::string_view{};
    }
    for (const Token& inner : tokenize(macro->second.body)) {
      if (const std::string_view found = doubtful(inner, time, library, seen); !found.empty())
        return found;
    }
    return {};
  }

  const Expansion& expansion_;
  const std::vector<Declaration>& declarations_;
  const Slice& slice_;
  std::size_t reach_ = 0;  ///< A header from this token on comes too late to matter.
  std::vector<const Expansion::Include*> missing_;
};

}  // namespace

bool isLibraryHeader(std::string_view name, bool isQuoted) {
  return libraryOf(name, isQuoted) != nullptr;
}

std::vector<std::string_view> headersBroughtBy(std::string_view header) {
  const Library* library = libraryOf(header, false);
  if (library == nullptr || library->brings.empty()) return {};
  return split(library->brings, ' ');
}

bool isLibraryMacro(std::string_view name) {
  return std::ranges::any_of(kLibraries,
                             [&](const Library& one) { return startsWithAny(name, one.macros); });
}

std::vector<std::string> judgeMissingHeaders(const Expansion& expansion,
                                             const std::vector<Declaration>& declarations,
                                             const Slice& slice) {
  return Judge(expansion, declarations, slice).run();
}

}  // namespace clprove::frontend::cuda
