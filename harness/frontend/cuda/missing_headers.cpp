#include "frontend/cuda/missing_headers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::frontend::cuda {

namespace {

/// How the names of headers start that keep to their own names and macros.
constexpr std::string_view kLibraryHeaders =
    "cublas cudnn cufft curand cusolver cusparse cutensor cupti cufile cudla cuda/ cub/ thrust/ "
    "cutlass/ cute/ nccl. npp nvjpeg. nvml. nvrtc. nvtx3/ nvToolsExt nvshmem nvJitLink. NvInfer "
    "cuda_gl_interop. cuda_egl_interop. cuda_profiler_api. cuda_occupancy. cudaProfiler. cudaGL. "
    "cudaTypedefs. torch/ ATen/ c10/ THC/ pybind11/ nanobind/ Python. numpy/ helper_cuda. "
    "helper_cuda_drvapi. helper_functions. helper_string. helper_timer. helper_image. helper_gl. "
    "GL/ GLFW/ opencv2/ gtest/ mpi. omp.";

constexpr std::string_view kLibraryMacros =
    "CUBLAS CUDNN CUFFT CURAND CUSOLVER CUSPARSE CUTENSOR CUB_ THRUST_ CUTLASS_ CUTE_ CCCL_ NCCL_ "
    "NPP_ NVML_ NVTX_ NV_TENSORRT TORCH_ AT_ C10_ PYBIND11_ PY_ NPY_ GL_ CV_ MPI_";

bool startsWithAny(std::string_view name, std::string_view prefixes) {
  return std::ranges::any_of(split(prefixes, ' '),
                             [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool isLibraryHeader(std::string_view name) { return startsWithAny(name, kLibraryHeaders); }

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
  bool hasEffects = false;  ///< It defines a macro, includes a file or the like.
};

std::vector<Conditional> findConditionals(const std::vector<Token>& written) {
  std::vector<Conditional> found;
  std::vector<Conditional> open;
  for (auto at = written.begin(); at != written.end(); ++at) {
    const auto end = *at == "#" ? std::find(at, written.end(), "\n") : written.end();
    if (end == written.end()) continue;
    const std::string_view directive = at[1].text;
    if (directive.starts_with("if")) open.push_back({at->line});
    const bool isGuard = at == written.begin() && directive == "ifndef" && written.size() > 7 &&
                         at[5] == "define" && at[6].text == at[2].text && at[7] == "\n";
    if (!open.empty() && !isGuard && (directive.starts_with("if") || directive.starts_with("elif")))
      open.back().tested.insert(open.back().tested.end(), at + 2, end);
    if (isListed(directive, "define undef include include_next") ||
        (directive == "pragma" && at[2] != "unroll" && at[2] != "omp")) {
      for (Conditional& around : open) around.hasEffects = true;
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
      if (header.isQuoted && !isLibraryHeader(header.name)) {
        refuse(header.location,
               fmt::format("'{}' was not found, and it could change the kernel", header.name),
               "name its folder with -I; if only host code needs it, an empty file will do");
      }
      missing_.push_back(&header);
      if (std::ranges::count(names, header.name) == 0) names.push_back(header.name);
    }
    if (names.empty()) return {};
    for (std::uint32_t file = 0; file < expansion_.files.size(); ++file) {
      for (const Conditional& conditional : findConditionals(expansion_.files[file].written)) {
        if (conditional.hasEffects || !isInCodeLeftOut(file, conditional)) judge(file, conditional);
      }
    }
    return {fmt::format("{}, which {} not found, {} not change what the checked code means",
                        join(names, ", "), names.size() == 1 ? "was" : "were",
                        names.size() == 1 ? "does" : "do")};
  }

 private:
  /// Whether it lies within the body of one function that the slice has not.
  [[nodiscard]] bool isInCodeLeftOut(std::uint32_t file, const Conditional& conditional) const {
    const std::vector<Token>& tokens = expansion_.tokens;
    return !renumbersLines(file) && std::ranges::any_of(declarations_, [&](const Declaration& one) {
      if (!one.isDefinition() || slice_.hasToken(one.body)) return false;
      const Token& first = tokens[one.body];
      const Token& last = tokens[one.end - 1];
      return first.file == file && last.file == file && first.line < conditional.first &&
             conditional.last < last.line;
    });
  }

  [[nodiscard]] bool renumbersLines(std::uint32_t file) const {
    const std::vector<Token>& written = expansion_.files[file].written;
    return std::adjacent_find(written.begin(), written.end(), [](const Token& a, const Token& b) {
             return a == "#" && b == "line";
           }) != written.end();
  }

  void judge(std::uint32_t file, const Conditional& conditional) const {
    const bool isRenumbered = !conditional.tested.empty() && renumbersLines(file);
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
            header->time <= latest ? doubtful(word, earliest, isLibraryHeader(header->name), seen)
                                   : "";
        if (macro.empty()) continue;
        refuse({expansion_.files[file].name, word.line, word.column},
               fmt::format("this tests {}, which the missing header '{}' may define", macro,
                           header->name),
               fmt::format("name the header's folder with -I, or settle it with -D {0} or -U {0}",
                           macro));
      }
    }
  }

  /// A macro that the word's value rests on and that the header may define; empty if there is none.
  std::string_view doubtful(const Token& word, std::size_t time, bool isOfLibrary,
                            std::set<std::string_view>& seen) const {
    const std::string_view name = word.text;
    if (!word.isWord() || !seen.insert(name).second) return {};
    const auto macro = expansion_.macros.find(name);
    if (macro == expansion_.macros.end() || macro->second.defined > time) {
      const bool isOfCompiler =
          name.starts_with("__") ||
          isListed(name, "defined true false and or not WIN32 WIN64 _WIN32 _WIN64 _MSC_VER");
      return isLibraryMacro(name) || (!isOfLibrary && !isOfCompiler) ? name : std::string_view{};
    }
    for (const Token& inner : tokenize(macro->second.body)) {
      if (const std::string_view found = doubtful(inner, time, isOfLibrary, seen); !found.empty())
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

bool isLibraryMacro(std::string_view name) { return startsWithAny(name, kLibraryMacros); }

std::vector<std::string> judgeMissingHeaders(const Expansion& expansion,
                                             const std::vector<Declaration>& declarations,
                                             const Slice& slice) {
  return Judge(expansion, declarations, slice).run();
}

}  // namespace clprove::frontend::cuda
