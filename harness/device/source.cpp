#include "device/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <vector>

#include "device/directives.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clprove::device {
namespace {

constexpr std::size_t kMaxTextBytes = std::size_t{64} << 20;
// Run files hold these in #error lines, each before a quoted place.
constexpr std::string_view kDivergence = "clprove_other_branch ";
constexpr std::string_view kMacroInclude = "clprove_macro_include ";

/// GPUVerify's annotations, all of which are statements or operands of a comma.
constexpr std::string_view kAnnotations =
    "__requires __global_requires __assume __assert __global_assert __ensure __ensures __invariant "
    "__global_invariant __candidate_invariant __candidate_global_invariant "
    "__function_wide_invariant __function_wide_candidate_invariant __reads_from __writes_to "
    "__barrier_invariant __barrier_invariant_1 __barrier_invariant_2 __barrier_invariant_3 "
    "__barrier_invariant_4 __barrier_invariant_binary __barrier_invariant_binary_1 "
    "__barrier_invariant_binary_2 __barrier_invariant_binary_3 __non_temporal_loads_begin "
    "__non_temporal_loads_end";

/// Those that have a value.
constexpr std::array<std::string_view, 3> kAnnotationFunctions{
    "__implies(a, b) (!(a) || (b))", "__ite(c, a, b) ((c) ? (a) : (b))", "__enabled() true"};

std::string normal(const std::string& path) {
  return std::filesystem::absolute(path.empty() ? "." : path).lexically_normal();
}

std::string quotable(std::string path) {
  std::replace_if(
      path.begin(), path.end(),
      [](unsigned char c) { return c < ' ' || c == '"' || c == '\\' || c == '?'; }, '_');
  return path;
}

/// Writes a program out as one text. Given a way to mark them, it starts every branch of every
/// conditional with a line of its own, the missing #else too, and keeps the line numbers.
class Flattener {
 public:
  using Mark = std::function<std::string(std::size_t branch, const std::string& place)>;

  explicit Flattener(const Program& program, Mark mark = {}) : mark_(std::move(mark)) {
    for (const auto& [path, text] : program.includes) files_[normal(path)] = {path, &text};
    for (const std::string& option : program.options) {
      const std::string value = option.substr(std::min<std::size_t>(2, option.size()));
      if (option.starts_with("-I")) folders_.push_back(value);
      if (option.starts_with("-U")) text_ += "#undef " + value + "\n";
      if (!option.starts_with("-D")) continue;
      const std::size_t equals = value.find('=');
      text_ += fmt::format("#define {} {}\n", value.substr(0, equals),
                           equals == std::string::npos ? "1" : value.substr(equals + 1));
    }
    append({program.path, &program.text});
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool hasBranches() const { return branches_ > 0; }

 private:
  struct File {
    std::string path;
    const std::string* text = nullptr;
  };

  [[nodiscard]] const File* resolve(const LogicalLine& line, const std::string& from) const {
    const auto name = line.includedName();
    if (!name) return nullptr;
    std::vector<std::string> folders = folders_;
    if (line.operand[0] == '"') folders.insert(folders.begin(), parentPath(from));
    folders.emplace_back();
    for (const std::string& folder : folders)
      if (const auto found = files_.find(normal(joinPath(folder, *name))); found != files_.end())
        return &found->second;
    return nullptr;
  }

  void append(const File& file) {
    // A file that includes itself has a guard, or the proof could not have compiled it.
    if (std::find(open_.begin(), open_.end(), file.text) != open_.end()) return;
    if (text_.size() > kMaxTextBytes) throw Error("the source is too large with its includes");
    open_.push_back(file.text);
    const std::string path = quotable(file.path);
    const auto lines = logicalLines(*file.text);
    const auto isOnce = [](const LogicalLine& line) {
      return line.directive == "pragma" && line.operand == "once";
    };
    const bool once = std::any_of(lines.begin(), lines.end(), isOnce);
    if (once)
      text_ += fmt::format("#ifndef CLPROVE_ONCE_{0}\n#define CLPROVE_ONCE_{0}\n",
                           onceNumbers_.try_emplace(file.text, onceNumbers_.size()).first->second);
    if (mark_) text_ += fmt::format("#line 1 \"{}\"\n", path);

    std::vector<std::string> withoutElse;  // For each open conditional its place, until an #else.
    for (const LogicalLine& line : lines) {
      const std::string& directive = line.directive;
      const std::string place = fmt::format("{}:{}", path, line.number);
      const File* included = resolve(line, file.path);
      const bool opens = directive.starts_with("if");
      const bool turns = directive == "else" || directive.starts_with("elif");
      const bool closes = directive == "endif" && !withoutElse.empty();
      if (opens) withoutElse.push_back(place);
      if (directive == "else" && !withoutElse.empty()) withoutElse.back().clear();
      if (closes && mark_ && !withoutElse.back().empty())
        text_ += "#else\n" + mark_(branches_++, withoutElse.back()) + "\n";
      if (closes) withoutElse.pop_back();

      if (mark_ && line.includesByMacro())
        text_ += fmt::format("#ifndef CLPROVE_PROBE\n#error {}\"{}\"\n#endif\n#line {} \"{}\"\n",
                             kMacroInclude, place, line.number, path);
      if (included != nullptr)
        append(*included);
      else
        (text_ += isOnce(line) ? "" : line.text) += '\n';
      if ((opens || turns) && mark_) text_ += mark_(branches_++, place) + "\n";
      if (mark_ && (included != nullptr || opens || turns || closes))
        text_ += fmt::format("#line {} \"{}\"\n", line.nextNumber, path);
    }
    if (once) text_ += "#endif\n";
    open_.pop_back();
  }

  Mark mark_;
  std::map<std::string, File> files_;
  std::vector<std::string> folders_;
  std::vector<const std::string*> open_;
  std::map<const std::string*, std::size_t> onceNumbers_;
  std::size_t branches_ = 0;
  std::string text_;
};

}  // namespace

std::string selfContainedText(const Program& program) { return Flattener(program).text(); }

RunFile::Source deviceSource(const Program& program,
                             const std::function<std::string(const Program&)>& preprocess) {
  Program probe = program;
  probe.appendix.clear();
  // Macros and includes go into the text, and few drivers take options such as -O2.
  std::erase_if(probe.options,
                [](const std::string& option) { return !option.starts_with("-cl-"); });
  std::vector<std::string> options = probe.options;
  // What a macro includes, and what __has_include asks about, must still be found.
  probe.options.emplace_back("-DCLPROVE_PROBE");
  for (const std::string& option : program.options)
    if (option.starts_with("-I")) probe.options.push_back(option);
  for (const auto& included : program.includes)
    probe.options.push_back("-I" + joinPath(parentPath(included.first), "."));
  if (std::none_of(options.begin(), options.end(),
                   [](const std::string& option) { return option.starts_with("-cl-std="); }))
    options.emplace_back("-cl-std=CL1.2");

  const auto pragma = [](std::size_t branch, const std::string& /*place*/) {
    return fmt::format("#pragma clprove_branch_{}_", branch);
  };
  const Flattener marked(program, pragma);
  probe.text = marked.text();
  const std::string taken = marked.hasBranches() ? preprocess(probe) : "";
  const Flattener guarded(program, [&](std::size_t branch, const std::string& place) {
    if (taken.find(pragma(branch, place)) != std::string::npos) return std::string();
    return fmt::format("#error {}\"{}\"", kDivergence, place);
  });

  std::string prelude;
  for (const std::string_view annotation : split(kAnnotations, ' '))
    if (guarded.text().find(annotation) != std::string::npos)
      prelude += fmt::format("#define {}(...) ((void)0)\n", annotation);
  for (const std::string_view definition : kAnnotationFunctions)
    if (guarded.text().find(definition.substr(0, definition.find('('))) != std::string::npos)
      prelude += fmt::format("#define {}\n", definition);
  return {program.language, prelude + guarded.text(), join(options, " ")};
}

std::optional<std::string> plantedError(std::string_view buildLog) {
  const std::size_t branch = buildLog.find(kDivergence);
  const std::size_t mark = std::min(branch, buildLog.find(kMacroInclude));
  if (mark == std::string_view::npos) return std::nullopt;
  std::string_view place = buildLog.substr(mark);
  place.remove_prefix(place.find('"') + 1);
  place = place.substr(0, place.find_first_of("\"\n"));
  return mark == branch
             ? fmt::format("the device takes another branch than the proof at {}", place)
             : fmt::format("a run file cannot hold the #include that a macro names at {}", place);
}

}  // namespace clprove::device
