#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "frontend/cuda/tokens.hpp"
#include "frontend/module.hpp"

namespace clprove::frontend::cuda {

/// A file is compiled once for each, and only the device's side defines `__CUDA_ARCH__`.
enum class Side : std::uint8_t { Device, Host };

/// A program after the preprocessor. Times count the lines that it wrote.
struct Expansion {
  /// Throws as Module's constructor does. A header that is not found is only noted.
  Expansion(const Program& program, Side side, const Toolchain& toolchain);
  Expansion(const Expansion&) = delete;
  Expansion& operator=(const Expansion&) = delete;

  [[nodiscard]] SourceLocation locationOf(const Token& token) const {
    return {files[token.file].name, token.line, token.column};
  }

  /// The text with the macros that take no arguments replaced, but for those that are `active`.
  [[nodiscard]] std::string withoutMacros(std::string_view text,
                                          std::set<std::string_view> active = {}) const;

  struct File {
    std::string name;
    std::vector<Token> written;  ///< Before the preprocessor.
    /// The lines at which it was seen, and when.
    std::vector<std::pair<std::uint32_t, std::size_t>> visits;
  };
  /// Text that is compiled whole: of a system header, of one of ours, or a pragma.
  struct Interlude {
    std::size_t before = 0;  ///< A token.
    std::string text;
  };
  struct Macro {
    std::size_t defined = 0;  ///< The first time. A -U counts too.
    std::string_view body;    ///< The last, with its parameters.
  };
  struct Include {
    std::string name;
    bool isQuoted = false;
    SourceLocation location;
    std::size_t before = 0;  ///< A token.
    std::size_t time = 0;
  };

  Side side;
  std::string output;
  std::vector<File> files;    ///< The user's.
  std::vector<Token> tokens;  ///< Of those, at the places where they or their macros were written.
  std::vector<Interlude> interludes;
  std::set<std::string> libraryFiles;
  /// The words of the standard library, of our headers and of what those include,
  std::unordered_set<std::string_view> standardWords;
  std::unordered_set<std::string_view> foreignWords;  ///< and of all other system headers.
  std::map<std::string_view, Macro> macros;
  std::vector<Include> missing;
  std::map<std::string, std::string> includes;  ///< As Module::includes gives them.
};

/// A line that gives the next one this place. Clang warns of nothing in a system header.
std::string lineMarker(std::uint32_t line, const std::string& file, bool isSystem = false);

/// The line and the file of such a marker, or nothing for another line.
std::optional<SourceLocation> parseMarker(std::string_view line);

}  // namespace clprove::frontend::cuda
