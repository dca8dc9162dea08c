#include "frontend/cuda/build.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/limits.hpp"
#include "frontend/source/clang.hpp"
#include "frontend/source/diagnostics.hpp"
#include "frontend/source/text.hpp"
#include "support/text.hpp"

namespace clprove::frontend::cuda {

namespace {

/// Host code gets the device's calling convention too, which keeps the parameters as declared.
constexpr std::string_view kCudaArguments =
    "-triple nvptx64-nvidia-cuda -aux-triple " CLPROVE_HOST_TRIPLE
    " -target-cpu sm_86 -target-feature +ptx75 -x cuda-cpp-output -fcxx-exceptions "
    "-fno-threadsafe-statics -ferror-limit 0 -fno-caret-diagnostics -fno-spell-checking "
    "-fno-diagnostics-use-presumed-location -Wno-everything -Wdivision-by-zero";

constexpr std::size_t kMostShownLines = 24;

std::vector<std::string> argumentsFor(const Program& program, Side side) {
  const CudaOptions options = parseCudaOptions(program.options);
  std::vector<std::string> arguments = loweringArguments();
  for (const std::string_view word : split(kCudaArguments, ' ')) arguments.emplace_back(word);
  arguments.insert(arguments.end(), options.arguments.begin(), options.arguments.end());
  arguments.insert(arguments.end(),
                   {options.standard, "-fbracket-depth", std::to_string(kMaxBracketDepth)});
  // `__half` holds an `__fp16`.
  arguments.insert(arguments.end(),
                   {"-fnative-half-type", std::stoi(CLPROVE_LLVM_MAJOR) < 16
                                              ? "-fallow-half-arguments-and-returns"
                                              : "-fnative-half-arguments-and-returns"});
  if (side == Side::Device) arguments.emplace_back("-fcuda-is-device");
  return arguments;
}

/// An error with its notes.
struct Complaint {
  std::vector<std::string> lines;
  SourceLocation location;  ///< The first of their places that is the user's.
  std::optional<std::size_t> declaration;
  bool isInBody = false;
};

class Repairer {
 public:
  Repairer(Slice& slice, const Expansion& expansion, const std::vector<Declaration>& declarations)
      : slice_(slice), expansion_(expansion), declarations_(declarations) {}

  /// Throws if it can take nothing out.
  void repair(std::string_view errors, const std::string& path, Build& result) {
    const std::vector<Complaint> complaints = read(errors);
    if (complaints.empty()) throwBuildError(errors, path, {});
    std::map<std::size_t, std::vector<Complaint>> inBodies;
    const std::size_t before = ofDropped_.size();
    for (const Complaint& complaint : complaints) {
      if (!complaint.declaration) continue;
      const std::size_t number = *complaint.declaration;
      if (complaint.isInBody && !declarations_[number].needsBody) {
        inBodies[number].push_back(complaint);
      } else if (mayDrop(number, complaint)) {
        slice_.drop(number);
        ofDropped_.push_back(complaint);
      } else {
        continue;
      }
      // Clang looks for the partner beyond the declaration, and misreads what follows.
      if (hasOpenBracket(declarations_[number])) break;
    }
    for (const auto& [number, own] : inBodies) {
      slice_.stub(number);
      result.unbuilt.emplace(number, failureOf(number, own));
    }
    if (inBodies.empty() && ofDropped_.size() == before) throw errorOf(complaints);
  }

 private:
  [[nodiscard]] std::vector<Complaint> read(std::string_view errors) const {
    std::vector<Complaint> complaints;
    bool isInError = false;
    for (const std::string_view line : split(errors, '\n')) {
      const std::optional<Diagnostic> diagnostic = parseDiagnostic(line);
      if (!diagnostic) continue;
      if (!diagnostic->text.starts_with("note")) isInError = diagnostic->isError;
      if (diagnostic->isError) complaints.emplace_back();
      if (!isInError) continue;
      Complaint& complaint = complaints.back();
      SourceLocation where = slice_.sourceOf(diagnostic->location);
      where.file = tidyPath(where.file);
      const bool isOfLibrary = expansion_.libraryFiles.contains(where.file);
      const bool isOfRoot = where.file == kAppendixName;
      const std::string_view text =
          isOfRoot && diagnostic->text.find("overloaded function") != std::string_view::npos
              ? "error: the arguments in the name fit no function, or several"
              : diagnostic->text;
      if (diagnostic->isError || (!isOfLibrary && !isOfRoot))
        complaint.lines.push_back(
            fmt::format("{}:{}:{}: {}", where.file, where.line, where.column, text));
      if (isOfLibrary || complaint.location.line != 0) continue;
      complaint.location = where;
      complaint.declaration = slice_.declarationAt(diagnostic->location);
      complaint.isInBody =
          complaint.declaration && slice_.isInBody(*complaint.declaration, diagnostic->location);
    }
    return complaints;
  }

  [[nodiscard]] bool hasOpenBracket(const Declaration& declaration) const {
    int open = 0;
    for (std::size_t at = declaration.begin; at < declaration.end; ++at) {
      const std::string_view text = expansion_.tokens[at].text;
      open += isListed(text, "( [") ? 1 : isListed(text, ") ]") ? -1 : 0;
    }
    return open > 0;
  }

  /// Whether each use of the declaration is an error without it, and finds no other instead.
  [[nodiscard]] bool mayDrop(std::size_t number, const Complaint& complaint) const {
    const Declaration& declaration = declarations_[number];
    if (declaration.kind == Declaration::Kind::UsingDirective || slice_.isPrecaution(number))
      return true;
    if (declaration.isImplicit || declaration.isSpecialization) return false;
    if (declaration.parent) return declaration.isHostOnly && expansion_.side == Side::Device;
    // At the top of a file, a variable or a type with a library's name would be a redefinition.
    const bool hidesNothing = declaration.kind == Declaration::Kind::Other &&
                              declaration.scope.empty() &&
                              expansion_.tokens[declaration.begin] != "using" &&
                              complaint.lines[0].find("unknown type name") != std::string::npos &&
                              !declaration.isDeviceOnly;
    return !declaration.names.empty() &&
           std::ranges::all_of(declaration.names, [&](std::string_view name) {
             return countDeclarations(name) == 1 && !isCalledInTemplate(name, number) &&
                    (hidesNothing || !isInLibrary(name));
           });
  }

  [[nodiscard]] std::size_t countDeclarations(std::string_view name) const {
    return std::ranges::count_if(declarations_, [&](const Declaration& other) {
      return !other.parent && std::ranges::count(other.names, name) != 0 &&
             !(other.isHostOnly && expansion_.side == Side::Device);
    });
  }

  /// There, a call that finds nothing may choose another overload rather than fail.
  [[nodiscard]] bool isCalledInTemplate(std::string_view name, std::size_t own) const {
    for (std::size_t number = 0; number < declarations_.size(); ++number) {
      const Declaration& other = declarations_[number];
      for (std::size_t at = other.begin; other.isTemplate && number != own && at + 1 < other.end;
           ++at) {
        if (slice_.hasToken(at) && expansion_.tokens[at] == name &&
            expansion_.tokens[at + 1] == "(")
          return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool isInLibrary(std::string_view name) const {
    for (const Expansion::Interlude& interlude : expansion_.interludes) {
      const std::string_view text = interlude.text;
      for (std::size_t at = 0; (at = text.find(name, at + 1)) != std::string_view::npos;) {
        if (endOfToken(text, at) == at + name.size() && endOfToken(text, at - 1) <= at) return true;
      }
    }
    return false;
  }

  [[nodiscard]] std::exception_ptr failureOf(std::size_t number,
                                             const std::vector<Complaint>& complaints) const {
    // Clang refuses some statements that are valid CUDA.
    const Token* construct = nullptr;
    for (std::size_t at = declarations_[number].body; at < declarations_[number].end; ++at) {
      const Token& token = expansion_.tokens[at];
      if (isListed(token.text, "<<< asm __asm__")) construct = &token;
      if (token == ";" && expansion_.locationOf(token) >= complaints[0].location) break;
      if (token == ";") construct = nullptr;
    }
    if (construct != nullptr) {
      const char* what =
          *construct == "<<<" ? "launching a kernel from checked code" : "inline PTX";
      return std::make_exception_ptr(GaveUp(GaveUp::Reason::Unsupported,
                                            fmt::format("{} is not supported", what), {},
                                            expansion_.locationOf(*construct)));
    }
    return std::make_exception_ptr(errorOf(complaints));
  }

  /// The use of a declaration that was dropped is blamed on that declaration's own error.
  [[nodiscard]] BuildError errorOf(std::vector<Complaint> complaints) const {
    std::vector<Complaint> causes;
    std::ranges::copy_if(ofDropped_, std::back_inserter(causes), [&](const Complaint& cause) {
      return std::ranges::any_of(declarations_[*cause.declaration].names, [&](auto name) {
        return complaints[0].lines[0].find(fmt::format("'{}'", name)) != std::string::npos;
      });
    });
    complaints.insert(complaints.begin(), causes.begin(), causes.end());
    std::vector<std::string> lines;
    for (const Complaint& complaint : complaints)
      lines.insert(lines.end(), complaint.lines.begin(), complaint.lines.end());
    lines.resize(std::min(lines.size(), kMostShownLines));
    std::vector<std::string> missing;
    missing.reserve(expansion_.missing.size());
    for (const Expansion::Include& header : expansion_.missing) missing.push_back(header.name);
    if (!missing.empty())
      lines.push_back("note: these headers were not found: " + join(missing, ", "));
    return {join(lines, "\n"), complaints[0].location};
  }

  Slice& slice_;
  const Expansion& expansion_;
  const std::vector<Declaration>& declarations_;
  std::vector<Complaint> ofDropped_;
};

}  // namespace

Build build(Slice& slice, const Expansion& expansion, const std::vector<Declaration>& declarations,
            const Program& program, const Toolchain& toolchain) {
  std::vector<std::string> arguments = argumentsFor(program, expansion.side);
  arguments.emplace_back("-emit-llvm-bc");
  Repairer repairer(slice, expansion, declarations);
  Build result;
  // Each round takes out more.
  for (;;) {
    ClangRun run = compileText(slice.render(), arguments, program.path, toolchain);
    if (run.output.empty()) {
      repairer.repair(run.errors, program.path, result);
      continue;
    }
    result.bitcode = std::move(run.output);
    result.dividesByZero = warnsOfZeroDivisor(run.errors);
    return result;
  }
}

std::vector<std::string> findSymbols(const std::string& name, const Expansion& expansion,
                                     const std::vector<Declaration>& declarations,
                                     const Program& program, const Toolchain& toolchain) {
  constexpr std::string_view kKey = R"("mangledName": ")";
  std::vector<std::string> arguments = argumentsFor(program, expansion.side);
  arguments.insert(arguments.end(), {"-ast-dump=json", "-ast-dump-filter", name});
  Slice whole(expansion, declarations, {});
  const std::string dump =
      compileText(whole.render(), arguments, program.path, toolchain, true).output;
  std::vector<std::string> symbols;
  for (std::size_t at = 0; (at = dump.find(kKey, at)) != std::string::npos;) {
    at += kKey.size();
    symbols.push_back(dump.substr(at, dump.find('"', at) - at));
  }
  return symbols;
}

}  // namespace clprove::frontend::cuda
