#include "frontend/cuda_files.hpp"

#include <fmt/core.h>

#include <cctype>

#include "frontend/cuda_grammar.hpp"
#include "prove/dice.hpp"
#include "support/text.hpp"

namespace clprove::test {
namespace {

class FileWriter {
 public:
  explicit FileWriter(std::uint64_t seed) : dice_(seed) {}

  CudaFile write() {
    CudaFile file;
    side_ = dice_.among({"__device__", "__device__", "__host__ __device__", "inline"});
    file.isKernel = side_ != "inline";
    // What one puzzle makes the slice keep may hide a mistake in another, so some files have few.
    file.answers = dice_.below(3) == 0 ? 1 + dice_.below(2) : 8 + dice_.below(16);
    std::string stores;
    for (number_ = 0; number_ < file.answers; ++number_) {
      const std::string puzzle = expand("@puzzle()", {});
      for (const std::string_view line : split(puzzle, '\n')) {
        const std::string_view code = trim(line);
        if (code.empty() || (code[0] == '?' && dice_.below(5) == 0)) continue;
        lines_.emplace_back(code.substr(code[0] == '?' ? 1 : 0));
      }
      stores += fmt::format(" out[{0}] = in{0}::probe{0}();", number_);
    }
    lines_.push_back(
        fmt::format("{}void k(int* out) {{{} }}", file.isKernel ? "__global__ " : "", stores));
    for (unsigned left = dice_.below(4); left > 0; --left) lines_ = with("@host()", 1);
    file.text = textOf(lines_);
    file.broken = textOf(with("@broken()", 2));
    file.unclosed = textOf(with("@unclosed()", 1));
    const auto has = [&](const char* word) { return file.text.find(word) != std::string::npos; };
    file.standard = has("requires") || has("using enum") ? "-std=c++20" : "-std=c++17";
    return file;
  }

 private:
  static std::string textOf(const std::vector<std::string>& lines) {
    const std::string text = join(lines, "\n") + "\n";
    return fmt::format(
        "{}#define DECLARE(name, x) constexpr int name##_a = x, name = name##_a;\n{}",
        text.find("std::") != std::string::npos ? "#include <utility>\n" : "", text);
  }

  std::vector<std::string> with(std::string_view rule, unsigned times) {
    std::vector<std::string> lines = lines_;
    for (; times > 0; --times, ++number_) {
      const std::string line = expand(rule, {});
      lines.insert(lines.begin() + dice_.below(lines.size() + 1), line);
    }
    return lines;
  }

  std::string expand(std::string_view text, const std::vector<std::string>& arguments) {
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '@') {
        const std::size_t open = text.find('(', at);
        const std::string rule(text.substr(at + 1, open - at - 1));
        std::vector<std::string> own;
        std::size_t from = at = open + 1;
        for (int depth = 1; depth > 0; ++at) {
          depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
          if (depth > 1 || (depth == 1 && text[at] != ',')) continue;
          own.push_back(expand(trim(text.substr(from, at - from)), arguments));
          from = at + 1;
        }
        --at;
        result += expand(dice_.among(cudaGrammar().at(rule)), own);
      } else if (text[at] != '$') {
        result += text[at];
      } else if (const char what = text[++at]; std::isdigit(what) != 0) {
        result += arguments.at(what - '1');
      } else {
        result += what == 'd' ? side_ : std::to_string(what == 'n' ? number_ : ++value_);
      }
    }
    return result;
  }

  testing::Dice dice_;
  std::string side_;
  unsigned number_ = 0;
  unsigned value_ = 8;
  std::vector<std::string> lines_;
};

}  // namespace

CudaFile cudaFile(std::uint64_t seed) { return FileWriter(seed).write(); }

}  // namespace clprove::test
