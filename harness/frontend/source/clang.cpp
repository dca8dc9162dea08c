#include "frontend/source/clang.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

#include <cstdlib>
#include <cstring>
#include <fstream>

#include <functional>
#include "frontend/cuda/expansion.hpp"
#include "frontend/limits.hpp"
#include "frontend/source/diagnostics.hpp"
#include "frontend/source/options.hpp"
#include "frontend/source/prelude.hpp"
#include "frontend/source/text.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace clprove::frontend {

namespace {

constexpr std::string_view kOpenClArguments =
    "-triple spir64 -x cl -finclude-default-header "
    // Without these, `inline` and unused `static` functions have no body.
    "-fgnu89-inline -femit-all-decls -ferror-limit 20 "
    // Other OpenCL compilers accept this, as Clang did before version 16.
    "-Wno-error=implicit-int";

/// The compiler proper is called directly: it starts sooner, and reads no configuration.
constexpr std::string_view kArguments =
    "-cc1 -fgnuc-version=4.2.1 -ffp-contract=on -o - -disable-free -disable-llvm-verifier "
    // Any pass would delete faults.
    "-O0 -disable-llvm-passes "
    // Gives lifetime markers at -O0.
    "-fsanitize-address-use-after-scope "
    // Keeps the subscripts that Clang folds; see lower/folded_subscripts.hpp.
    "-fsanitize=array-bounds -fsanitize-recover=array-bounds "
    // Keeps three lanes from becoming four, and casts of floats from folding to poison.
    "-fpreserve-vec3-type -fno-strict-float-cast-overflow "
    // Version 4 has no checksums, so comments do not change the bitcode.
    "-debug-info-kind=standalone -dwarf-version=4 -fdebug-compilation-dir=/";

std::string clangProgram() {
  const char* chosen = std::getenv("CLPROVE_CLANG");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  const std::string beside = CLPROVE_LLVM_BIN_DIR "/clang";
  return pathExists(beside) ? beside : "clang-" CLPROVE_LLVM_MAJOR;
}

std::string unescape(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\' && at + 1 < text.size()) ++at;
    plain += text[at];
  }
  return plain;
}

/// Files that Clang sees at paths of our choosing, in front of the disk.
class Overlay {
 public:
  /// The arguments that put the program's files in their places, with `source` as its own.
  std::vector<std::string> place(const std::string& input, const std::string& source,
                                 const std::map<std::string, std::string>& includes) {
    // A virtual file system takes `..` by its spelling, and so finds other headers than the disk
    // would past a symbolic link. The flag that needs none takes no path with a semicolon.
    if (includes.empty() && input.find(';') == std::string::npos)
      return {"-remap-file", input + ";" + write("source", source)};
    std::map<std::string, const std::string*> files{{normalPath(input), &source}};
    for (const auto& [path, contents] : includes) {
      const auto [known, isNew] = files.try_emplace(normalPath(path), &contents);
      if (!isNew && known->second != &source && *known->second != contents)
        throw Error(fmt::format("two different headers are both spelt '{}'", known->first));
    }
    std::vector<std::string> entries;
    entries.reserve(files.size());
    for (const auto& [path, contents] : files) {
      entries.push_back(fmt::format(R"({{"type": "file", "name": {}, "external-contents": {}}})",
                                    quote(path),
                                    quote(write(std::to_string(entries.size()), *contents))));
    }
    return {"-ivfsoverlay",
            write("overlay",
                  fmt::format(R"({{"version": 0, "use-external-names": false, "roots": [{}]}})",
                              join(entries, ",\n")))};
  }

  std::string write(const std::string& name, std::string_view contents) {
    std::string path = joinPath(folder_.path(), name);
    std::ofstream file(path, std::ios::binary);
    if (!(file << contents << std::flush)) {
      throw Error(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
    }
    return path;
  }

 private:
  TemporaryDirectory folder_;
};

/// Runs `compile`, unless a run with the same key is in the folder.
ClangRun memoised(const std::string& folder, const std::vector<std::string>& key,
                  const std::function<ClangRun()>& compile) {
  if (folder.empty()) return compile();
  llvm::SHA256 hash;
  for (const std::string& part : key) hash.update(fmt::format("{}:{}", part.size(), part));
  const std::string stem = joinPath(folder, llvm::toHex(hash.final()));
  if (pathExists(stem))
    return {readFile(stem), readFile(stem + ".errors"), readFile(stem + ".listing")};
  ClangRun run = compile();
  writeFileAtomically(stem + ".errors", run.errors);
  writeFileAtomically(stem + ".listing", run.listing);
  writeFileAtomically(stem, run.output);
  return run;
}

Completion runClang(Command command, const std::string& path, const Budget* budget) {
  command.timeoutSeconds = kMaxCompileSeconds;
  if (budget != nullptr) {
    command.timeoutSeconds = std::clamp(budget->secondsLeft(), 1e-3, command.timeoutSeconds);
    command.maxMemoryMib = budget->memoryMib();
  }
  Completion completion;
  try {
    completion = runProcess(command);
  } catch (const Error& error) {
    throw Error(
        fmt::format("Clang {0} is needed to compile kernels: {1}. Install the package "
                    "clang-{0}, or set CLPROVE_CLANG to its path",
                    CLPROVE_LLVM_MAJOR, error.what()));
  }
  if (budget != nullptr && completion.outgrewMemory) throw budget->outOfMemory();
  if (budget != nullptr && completion.timedOut) budget->check();
  if (completion.timedOut) {
    throw Error(
        fmt::format("Clang did not compile {} within the limit of {} s", path, kMaxCompileSeconds));
  }
  if (completion.signal != 0) {
    throw Error(
        fmt::format("Clang crashed on {} ({}); statements or expressions that nest "
                    "thousands deep are the usual cause",
                    path, strsignal(completion.signal)));
  }
  return completion;
}

std::map<std::string, std::string> readIncludes(const Program& program,
                                                const std::string& listing) {
  std::map<std::string, std::string> given;
  for (const auto& [path, contents] : program.includes) given[tidyPath(path)] = contents;
  std::map<std::string, std::string> used;
  for (const std::string_view line : split(listing, '\n')) {
    const std::string path = tidyPath(unescape(line));
    if (path.empty() || path == tidyPath(program.path) || used.contains(path)) continue;
    used[path] = given.contains(path) ? given[path] : readFile(path, kMaxSourceBytes);
  }
  return used;
}

/// The program's own text and its appendix, each with its name.
std::string sourceOf(const Program& program, const std::string& path) {
  // The blank lines end a last line that is unfinished or continued.
  return fmt::format(
      "#line 1 {}\n{}{}", quote(path), checkedSource(path, program.text),
      program.appendix.empty()
          ? ""
          : fmt::format("\n\n#line 1 {}\n{}\n", quote(kAppendixName), program.appendix));
}

std::vector<std::string> keyOf(std::vector<std::string> arguments, const std::string& source,
                               const Program& program) {
  arguments.push_back(source);
  for (const auto& [name, contents] : program.includes)
    arguments.insert(arguments.end(), {name, contents});
  return arguments;
}

/// `action` tells Clang what to write.
Compilation runOn(const Program& program, const BuildOptions& options,
                  const std::vector<std::string>& deviceMacros, const Toolchain& toolchain,
                  const char* action, bool keepsInvariants = false) {
  const std::string path = program.path.empty() ? "kernel.cl" : program.path;
  // A name that starts with a dash must not read as an option.
  const std::string input = joinPath(".", path);
  const std::string source =
      prelude(options.version, deviceMacros, keepsInvariants, options.arguments) +
      sourceOf(program, path);
  Command command{.arguments = loweringArguments()};
  std::vector<std::string>& arguments = command.arguments;
  arguments.insert(arguments.begin(), clangProgram());
  for (const std::string_view word : split(kOpenClArguments, ' ')) arguments.emplace_back(word);
  arguments.insert(arguments.end(), options.arguments.begin(), options.arguments.end());
  arguments.insert(arguments.end(), {action, extensionArgument(deviceMacros), "-fbracket-depth",
                                     std::to_string(kMaxBracketDepth), "-nostdsysteminc", input});
  const std::vector<std::string> key = keyOf(arguments, source, program);
  ClangRun run = memoised(toolchain.memoFolder, key, [&]() -> ClangRun {
    Overlay overlay;
    const std::string listing = overlay.write("includes", "");
    for (std::string& word : overlay.place(input, source, program.includes))
      arguments.push_back(std::move(word));
    arguments.insert(arguments.end(), {"-header-include-file", listing});
    // This declares built-ins as they are used, which is much faster than reading the whole header,
    // but leaves out those of vendors.
    arguments.emplace_back("-fdeclare-opencl-builtins");
    Completion completion = runClang(command, path, toolchain.budget);
    if (!completion.succeeded() && missesVendorBuiltin(completion.errors, deviceMacros)) {
      arguments.pop_back();
      completion = runClang(command, path, toolchain.budget);
    }
    return {completion.succeeded() ? completion.output : "", completion.errors, readFile(listing)};
  });
  if (run.output.empty()) throwBuildError(run.errors, path, program.text);
  return {std::move(run.output), readIncludes(program, run.listing), options.assumptions,
          deviceMacros, warnsOfZeroDivisor(run.errors)};
}

Compilation compileFor(const Program& program, const BuildOptions& options,
                       const std::vector<std::string>& deviceMacros, const Toolchain& toolchain) {
  constexpr const char* kAction = "-emit-llvm-bc";
  try {
    if (program.text.find("_invariant") != std::string::npos)
      return runOn(program, options, deviceMacros, toolchain, kAction, true);
  } catch (const BuildError&) {
    // Invariants may use names that only GPUVerify knows.
  }
  return runOn(program, options, deviceMacros, toolchain, kAction);
}

}  // namespace

std::string quote(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n' || c == '\r') quoted += '\\';
    quoted += c == '\n' ? 'n' : c == '\r' ? 'r' : c;
  }
  return quoted + '"';
}

std::vector<std::string> loweringArguments() {
  std::vector<std::string> arguments;
  for (const std::string_view word : split(kArguments, ' ')) arguments.emplace_back(word);
  // Up to LLVM 16, only the pointee tells an image or event from a pointer.
  if (std::stoi(CLPROVE_LLVM_MAJOR) < 17) arguments.emplace_back("-no-opaque-pointers");
  return arguments;
}

ClangRun preprocessWithDriver(const Program& program, std::vector<std::string> arguments,
                              const std::string& prelude, const Toolchain& toolchain) {
  const std::string input = joinPath(".", program.path);
  const std::string source = prelude + sourceOf(program, program.path);
  arguments.insert(arguments.begin(), clangProgram());
  return memoised(toolchain.memoFolder, keyOf(arguments, source, program), [&]() -> ClangRun {
    Overlay overlay;
    const std::string listing = overlay.write("includes", "");
    // `-include` finds a file that is not on disk only in a virtual file system.
    std::map<std::string, std::string> includes = program.includes;
    if (!pathExists(input)) includes.try_emplace(input, source);
    std::vector<std::string> own = overlay.place(input, source, includes);
    own.insert(own.end(), {"-dependency-file", listing});
    for (const std::string& word : own) arguments.insert(arguments.end(), {"-Xclang", word});
    // The driver wants a file on disk, which a saved program need not have.
    arguments.insert(arguments.end(), {"-Xclang", "-include", "-Xclang", input, "/dev/null"});
    Completion completion = runClang({.arguments = arguments}, program.path, toolchain.budget);
    if (!completion.succeeded()) return {std::move(completion.output), completion.errors + "\n"};
    return {std::move(completion.output), "", readFile(listing)};
  });
}

ClangRun compileText(const std::string& text, std::vector<std::string> arguments,
                     const std::string& path, const Toolchain& toolchain, bool despiteErrors) {
  arguments.insert(arguments.begin(), clangProgram());
  return memoised(toolchain.memoFolder, keyOf(arguments, text, {}), [&]() -> ClangRun {
    arguments.emplace_back("-");
    const Completion completion =
        runClang({.arguments = arguments, .input = text}, path, toolchain.budget);
    return {completion.succeeded() || despiteErrors ? completion.output : "", completion.errors};
  });
}

Compilation compile(const Program& program, const Toolchain& toolchain) {
  if (program.language != kOpenCl) {
    throw Error(fmt::format("the language '{}' is not supported", program.language));
  }
  const BuildOptions options = parseOptions(program.options);
  if (program.deviceMacros) return compileFor(program, options, *program.deviceMacros, toolchain);

  std::vector<std::string> macros = plainDeviceMacros(options.version);
  try {
    return compileFor(program, options, macros, toolchain);
  } catch (const BuildError& plainError) {
    // A kernel that needs `half` or sub-groups is not meant for a plain device.
    for (std::string& macro : optionalExtensionMacros(options.version))
      macros.push_back(std::move(macro));
    try {
      Compilation compilation = compileFor(program, options, macros, toolchain);
      compilation.assumptions.emplace_back(
          "the device has the optional extensions, such as cl_khr_fp16 and sub-groups");
      return compilation;
    } catch (const BuildError& extendedError) {
      throw plainError.location < extendedError.location ? extendedError : plainError;
    }
  }
}

std::string preprocess(const Program& program) {
  if (program.isCuda()) return cuda::Expansion(program, cuda::Side::Device, {}).output;
  // Which device the proof assumes depends on whether the program builds for a plain one.
  const std::vector<std::string> macros =
      program.deviceMacros ? *program.deviceMacros : compile(program, {}).deviceMacros;
  return runOn(program, parseOptions(program.options), macros, {}, "-E").output;
}

}  // namespace clprove::frontend
