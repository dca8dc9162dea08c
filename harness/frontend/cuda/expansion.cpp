#include "frontend/cuda/expansion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>

#include "frontend/cuda/missing_headers.hpp"
#include "frontend/limits.hpp"
#include "frontend/source/clang.hpp"
#include "frontend/source/diagnostics.hpp"
#include "frontend/source/options.hpp"
#include "frontend/source/prelude.hpp"
#include "frontend/source/text.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clprove::frontend::cuda {

namespace {

/// Only the driver knows where the standard library is. It is shown no toolkit.
constexpr std::string_view kPreprocessing =
    "-x cuda -E -dD -dI -w -nocudainc -nocudalib --cuda-path=/dev/null --cuda-gpu-arch=sm_86 "
    "-fno-color-diagnostics -U__CUDA_ARCH__ -Xclang -MG -Xclang -MT -Xclang listing";

std::string headerFolder() {
  const char* chosen = std::getenv("CLPROVE_CUDA_HEADERS");
  std::string folder = chosen != nullptr && *chosen != '\0'
                           ? chosen
                           : joinPath(parentPath(programDirectory()), "lib/clprove/cuda");
  if (!pathExists(joinPath(folder, "clprove_cuda.h"))) {
    throw Error(
        fmt::format("clprove's CUDA headers are not in {}; install it again, or set "
                    "CLPROVE_CUDA_HEADERS to their folder",
                    folder));
  }
  return folder;
}

ClangRun runPreprocessor(const Program& program, Side side, const Toolchain& toolchain,
                         const std::set<std::string>& forced = {}) {
  const CudaOptions options = parseCudaOptions(program.options);
  const std::string headers = headerFolder();
  std::vector<std::string> arguments;
  for (const std::string_view word : split(kPreprocessing, ' ')) arguments.emplace_back(word);
  arguments.emplace_back(side == Side::Host ? "--cuda-host-only" : "--cuda-device-only");
  if (side == Side::Device)
    arguments.push_back(fmt::format("-D__CUDA_ARCH__={}0", options.architecture));
  arguments.insert(arguments.end(),
                   {options.standard, "-isystem", headers, "-include", "clprove_cuda.h"});
  for (const std::string& header : forced) arguments.insert(arguments.end(), {"-include", header});
  for (const std::string& option : options.preprocessing) {
    // The toolkit's own headers would hide ours.
    if (!option.starts_with("-I") || !pathExists(joinPath(option.substr(2), "crt/host_config.h")))
      arguments.push_back(option);
  }
  return preprocessWithDriver(program, arguments, cudaAnnotations(program.text), toolchain);
}

/// The names in a rule for `make`.
std::set<std::string> dependencies(std::string_view rule) {
  std::set<std::string> names;
  std::string name;
  for (std::size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
    const bool isEscape = rule[at] == '\\' || rule.substr(at, 2) == "$$";
    if (isEscape && ++at == rule.size()) break;
    if (rule[at] != '\n' && (isEscape || rule[at] != ' ')) {
      name += rule[at];
    } else {
      names.insert(tidyPath(std::exchange(name, {})));
    }
  }
  return names;
}

/// What the well-known libraries that a program includes ask of a second run.
struct Libraries {
  /// Their headers among the system's. They are written for NVIDIA's own, so they count as missing,
  /// and a verdict does not depend on what a machine has installed.
  std::set<std::string> installed;
  std::set<std::string> brought;  ///< What they would have included, and nothing else has.
};

Libraries findLibraries(std::string_view output) {
  constexpr std::string_view kInclude = "\n#include ";
  Libraries found;
  for (std::size_t at = 0; (at = output.find(kInclude, at)) != std::string_view::npos;) {
    at += kInclude.size() + 1;
    const std::string name(output.substr(at, output.find_first_of("\">", at) - at));
    if (!isLibraryHeader(name, output[at - 1] == '"')) continue;
    for (const std::string_view header : headersBroughtBy(name)) {
      if (output.find(fmt::format("/{}\" 1 3", header)) == std::string_view::npos)
        found.brought.emplace(header);
    }
    const std::size_t entry = output.find("/" + name + "\" 1 3", at);
    if (entry > output.find(kInclude, at) || entry == std::string_view::npos) continue;
    const std::size_t start = output.rfind('\n', entry) + 1;
    const auto marker = parseMarker(output.substr(start, output.find('\n', entry) - start));
    if (marker && !marker->file.starts_with(headerFolder())) found.installed.insert(marker->file);
  }
  return found;
}

/// The preprocessor keeps lines but not columns. This finds them again from the longest common
/// subsequence; what a macro made gets the column of the first token that is gone.
void restoreColumns(std::span<Token> made, std::span<const Token> written) {
  constexpr std::size_t kMostPairs = 1 << 20;
  if (written.empty()) return;
  const std::size_t width = written.size() + 1;
  std::vector<std::uint16_t> common;
  const auto isSame = [](const Token& a, const Token& b) { return a.text == b.text; };
  if (made.size() * width < kMostPairs && !std::ranges::equal(made, written, isSame))
    common.resize((made.size() + 1) * width);
  for (std::size_t i = common.empty() ? 0 : made.size(); i-- > 0;) {
    for (std::size_t j = written.size(); j-- > 0;) {
      const std::size_t at = i * width + j;
      common[at] = isSame(made[i], written[j]) ? common[at + width + 1] + 1
                                               : std::max(common[at + width], common[at + 1]);
    }
  }
  std::size_t next = 0;
  for (std::size_t i = 0; i < made.size(); ++i) {
    std::size_t j = next;
    while (!common.empty() && j < written.size() && !isSame(made[i], written[j]) &&
           common[i * width + j + 1] > common[(i + 1) * width + j])
      ++j;
    const bool isKept = j < written.size() && isSame(made[i], written[j]);
    made[i].column = written[std::min(isKept ? j : next, written.size() - 1)].column;
    if (isKept) next = j + 1;
  }
}

class Reader {
 public:
  Reader(Expansion& expansion, const Program& program, const std::string& listing,
         const std::set<std::string>& emptied)
      : result_(expansion), program_(program), listed_(dependencies(listing)), emptied_(emptied) {
    for (const auto& [path, contents] : program.includes) given_[tidyPath(path)] = &contents;
  }

  void run() {
    const std::string_view text = result_.output;
    for (std::size_t at = 0; at < text.size(); ++time_) {
      const std::string_view line = text.substr(at, text.find('\n', at) - at);
      std::size_t end = at + line.size();
      if (const std::optional<SourceLocation> marker = parseMarker(line)) {
        enter(*marker, line.substr(line.rfind('"')));
      } else if (line.starts_with('#')) {
        readDirective(line);
        // A raw string in a macro may span lines, which Clang does not count.
        for (end = line.find("R\"") != std::string_view::npos ? at : end;
             end < text.size() && text[end] != '\n';)
          end = endOfToken(text, end);
      } else if (isSystem_) {
        keep(line);
        addWords(line);
      } else {
        end = readTokens(at);
      }
      at = end + 1;
    }
    std::erase_if(result_.missing, [&](const Expansion::Include& include) {
      const std::string name = tidyPath(include.name);
      const auto isIt = [&](const std::string& path) { return path.ends_with("/" + name); };
      return (!listed_.contains(name) || entered_.contains(name)) &&
             std::ranges::none_of(emptied_, isIt);
    });
  }

 private:
  void enter(const SourceLocation& marker, std::string_view flags) {
    const bool isEntry = flags.starts_with("\" 1");
    place_ = {tidyPath(marker.file), marker.line};
    needsMarker_ = true;
    isSystem_ = flags.find('3') != std::string_view::npos || place_.file == "<built-in>";
    if (isEntry) {
      entered_.insert(place_.file);
      areStandard_.push_back(isSystem_ && (areStandard_.back() || isStandard(place_.file)));
    }
    if (flags.starts_with("\" 2") && areStandard_.size() > 1) areStandard_.pop_back();
    if (isSystem_ && (isEntry || place_.file.starts_with('<')))
      result_.libraryFiles.insert(place_.file);
    if (isSystem_) return;
    // A header of the user's may call itself a system header later.
    if (isEntry && place_.file != tidyPath(program_.path) && !place_.file.starts_with('<') &&
        !result_.includes.contains(place_.file)) {
      result_.includes[place_.file] = given_.contains(place_.file)
                                          ? *given_[place_.file]
                                          : readFile(place_.file, kMaxSourceBytes);
    }
    const auto [entry, isNew] = numbers_.try_emplace(place_.file, result_.files.size());
    file_ = entry->second;
    if (isNew) result_.files.push_back({place_.file, tokenize(textOf(place_.file))});
    visit();
  }

  [[nodiscard]] bool isStandard(const std::string& file) const {
    return file.starts_with('<') || file.starts_with(ownFolder_) ||
           file.find("/include/c++/") != std::string::npos ||
           file.find("/lib/clang/") != std::string::npos;
  }

  void addWords(std::string_view line) {
    const auto isLetter = [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '_' || c == '$' || c >= 0x80;
    };
    auto& words = areStandard_.back() ? result_.standardWords : result_.foreignWords;
    for (const char* at = line.begin();
         (at = std::find_if(at, line.end(), isLetter)) != line.end();) {
      const char* start = std::exchange(at, std::find_if_not(at, line.end(), isLetter));
      words.insert(std::string_view(start, at));
    }
  }

  [[nodiscard]] std::string_view textOf(const std::string& file) const {
    if (file == tidyPath(program_.path)) return program_.text;
    if (result_.includes.contains(file)) return result_.includes.at(file);
    return given_.contains(file) ? *given_.at(file) : std::string_view{};
  }

  void visit() {
    if (!isSystem_) result_.files[file_].visits.emplace_back(place_.line, time_);
  }

  void keep(std::string_view line) {
    std::vector<Expansion::Interlude>& interludes = result_.interludes;
    if (trim(line).empty()) {
      needsMarker_ = true;
    } else {
      if (interludes.empty() || interludes.back().before != result_.tokens.size())
        interludes.push_back({result_.tokens.size()});
      std::string& text = interludes.back().text;
      if (std::exchange(needsMarker_, false)) text += lineMarker(place_.line, place_.file, true);
      text.append(line) += '\n';
    }
    ++place_.line;
  }

  void readDirective(std::string_view line) {
    const std::size_t start = line.find(' ') + 1;
    needsMarker_ = true;
    visit();
    if (line.starts_with("#define ") || line.starts_with("#undef ")) {
      const std::size_t end = std::min(line.find_first_of("( ", start), line.size());
      const Expansion::Macro macro{time_};
      result_.macros.try_emplace(line.substr(start, end - start), macro).first->second.body =
          line.substr(end);
    } else if (line.starts_with("#include")) {
      const bool isQuoted = line[start] == '"';
      const std::size_t end = line.find(isQuoted ? '"' : '>', start + 1);
      result_.missing.push_back({std::string(line.substr(start + 1, end - start - 1)),
                                 isQuoted,
                                 {place_.file, place_.line, 1},
                                 result_.tokens.size(),
                                 time_});
    } else if (line.starts_with("#pragma pack")) {
      return keep(result_.withoutMacros(line));
    } else if (isSystem_ && line.find("unroll") == std::string_view::npos) {
      // The user's other pragmas are hints, and may name macros that are gone.
      return keep(line);
    }
    ++place_.line;
  }

  /// Returns the end of the line, which is a later one if a raw string spans several.
  std::size_t readTokens(std::size_t at) {
    const std::string_view text = result_.output;
    const std::size_t start = at;
    const std::size_t first = result_.tokens.size();
    while ((at = std::min(text.find_first_not_of(" \t\r", at), text.size())) < text.size() &&
           text[at] != '\n') {
      const std::size_t end = endOfToken(text, at);
      result_.tokens.push_back({text.substr(at, end - at), file_, place_.line, 1});
      at = end;
    }
    if (first < result_.tokens.size()) {
      visit();
      const std::vector<Token>& all = result_.files[file_].written;
      const auto [begin, end] =
          std::equal_range(all.begin(), all.end(), result_.tokens.back(),
                           [](const Token& a, const Token& b) { return a.line < b.line; });
      restoreColumns(std::span(result_.tokens).subspan(first), {begin, end});
    }
    place_.line += 1 + std::count(text.begin() + start, text.begin() + at, '\n');
    return at;
  }

  Expansion& result_;
  const Program& program_;
  std::set<std::string> listed_;  ///< The user's files, and those that were not found.
  const std::set<std::string>& emptied_;
  std::set<std::string> entered_;
  std::map<std::string, const std::string*> given_;
  std::map<std::string, std::uint32_t> numbers_;
  std::string ownFolder_ = tidyPath(headerFolder());
  std::vector<bool> areStandard_{false};  ///< For each open file.
  SourceLocation place_;
  std::uint32_t file_ = 0;
  std::size_t time_ = 0;
  bool isSystem_ = true;
  bool needsMarker_ = true;
};

}  // namespace

Expansion::Expansion(const Program& program, Side which, const Toolchain& toolchain) : side(which) {
  ClangRun run = runPreprocessor(program, side, toolchain);
  const auto [installed, brought] = findLibraries(run.output);
  Program without = program;
  for (const std::string& path : installed) without.includes[path] = "\n";
  if (!installed.empty() || !brought.empty())
    run = runPreprocessor(without, side, toolchain, brought);
  if (!run.errors.empty() || run.output.empty()) throwBuildError(run.errors, program.path, {});
  output = std::move(run.output);
  Reader(*this, program, run.listing, installed).run();
}

std::string Expansion::withoutMacros(std::string_view text,
                                     std::set<std::string_view> active) const {
  std::string result;
  for (const Token& token : tokenize(text)) {
    const auto macro = macros.find(token.text);
    const bool isMacro = macro != macros.end() && macro->second.body.starts_with(' ') &&
                         active.insert(token.text).second;
    result.append(isMacro ? withoutMacros(macro->second.body, active) : token.text);
    if (token != "#") result += ' ';
    if (isMacro) active.erase(token.text);
  }
  return std::string(trim(result));
}

std::string lineMarker(std::uint32_t line, const std::string& file, bool isSystem) {
  return fmt::format("# {} {}{}\n", line, quote(file), isSystem ? " 3" : "");
}

std::optional<SourceLocation> parseMarker(std::string_view line) {
  if (!line.starts_with("# ")) return std::nullopt;
  SourceLocation place;
  const std::size_t open = line.find('"');
  const std::size_t close = line.rfind('"');
  if (std::from_chars(line.data() + 2, line.data() + line.size(), place.line).ec != std::errc{} ||
      open == close)
    return std::nullopt;
  for (std::size_t at = open + 1; at < close; ++at) {
    unsigned code = static_cast<unsigned char>(line[at]);
    if (code == '\\') {
      const char* digits = line.data() + ++at;
      code = line[at] == 'n' ? '\n' : line[at] == 't' ? '\t' : static_cast<unsigned char>(line[at]);
      if (at + 3 <= close && std::from_chars(digits, digits + 3, code, 8).ec == std::errc{})
        at += 2;
    }
    place.file += static_cast<char>(code);
  }
  return place;
}

}  // namespace clprove::frontend::cuda
