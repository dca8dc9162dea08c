#include "device/cuda_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "device/directives.hpp"
#include "support/text.hpp"

namespace clprove::device {
namespace {

struct Declaration {
  std::string_view name;
  std::string_view text;
};

/// As on the host, where the toolkit's own library makes `int64_t` a `long long`.
constexpr std::array<Declaration, 16> kTypeNames{{{"int8_t", "signed char"},
                                                  {"int16_t", "short"},
                                                  {"int32_t", "int"},
                                                  {"int64_t", "long"},
                                                  {"intptr_t", "long"},
                                                  {"ssize_t", "long"},
                                                  {"ptrdiff_t", "long"},
                                                  {"uint8_t", "unsigned char"},
                                                  {"uint16_t", "unsigned short"},
                                                  {"uint32_t", "unsigned"},
                                                  {"uint64_t", "unsigned long"},
                                                  {"uintptr_t", "unsigned long"},
                                                  {"size_t", "unsigned long"},
                                                  {"ushort", "unsigned short"},
                                                  {"uint", "unsigned"},
                                                  {"ulong", "unsigned long"}}};

constexpr std::array<Declaration, 13> kMacros{{
    {"__null", " 0"},
    {"__builtin_inff", "() __builtin_bit_cast(float, 0x7f800000)"},
    {"__builtin_huge_valf", "() __builtin_bit_cast(float, 0x7f800000)"},
    {"__builtin_nanf", "(tag) __builtin_bit_cast(float, 0x7fc00000)"},
    {"__builtin_inf", "() __builtin_bit_cast(double, 0x7ffL << 52)"},
    {"__builtin_huge_val", "() __builtin_bit_cast(double, 0x7ffL << 52)"},
    {"__builtin_nan", "(tag) __builtin_bit_cast(double, 0xfffL << 51)"},
    {"__builtin_offsetof", "(type, member) ((size_t)&((type*)0)->member)"},
    {"__clprove_assert", "(...) assert((__VA_ARGS__))"},
    {"__clprove___requires", "(...) ((void)0)"},
    {"__clprove___ensure", "(...) ((void)0)"},
    {"__ensure", "(...) ((void)0)"},
    {"__assert", "(...) ((void)0)"},
}};

/// The members of `std` that NVRTC has already, or that older toolkits have no header for.
constexpr std::array<Declaration, 6> kOfStd{{
    {"move", ""},
    {"forward", ""},
    {"initializer_list", ""},
    {"min",
     "template <class T> constexpr const T& min(const T& a, const T& b) {"
     " return b < a ? b : a; }"},
    {"max",
     "template <class T> constexpr const T& max(const T& a, const T& b) {"
     " return a < b ? b : a; }"},
    {"clamp",
     "template <class T> constexpr const T& clamp(const T& x, const T& a, const T& b) {"
     " return x < a ? a : b < x ? b : x; }"},
}};

/// The toolkit's standard library gives all the others.
constexpr std::string_view kStandardHeaders =
    "algorithm array bit cmath complex cstddef cstdlib cstring functional limits numbers numeric "
    "tuple type_traits utility";

constexpr std::string_view kFirstOfBounds =
    "constexpr long __clprove_first(long threads, long = 0, long = 0) { return threads; }\n";

struct Words {
  std::set<std::string> all;
  std::set<std::string> ofStd;  ///< Those after `std::`.
  bool usesCudaStd = false;
};

Words wordsIn(std::string_view code) {
  const auto isLetter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  Words words;
  std::string scope;  // What is left of `a::b::`.
  for (const auto* at = code.begin(); at != code.end();) {
    const auto* start = std::find_if(at, code.end(), isLetter);
    if (trim({at, start}) != "::") scope.clear();
    at = std::find_if_not(start, code.end(), isLetter);
    const std::string word(start, at);
    words.all.insert(word);
    words.usesCudaStd |= scope == "cuda::std::";
    if (scope == "std::") words.ofStd.insert(word);
    scope += word + "::";
  }
  return words;
}

template <std::size_t N>
const Declaration* find(const std::array<Declaration, N>& table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Declaration::name);
  return found == table.end() ? nullptr : &*found;
}

void eraseAll(std::string& text, std::string_view part) {
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos;)
    text.erase(at, part.size());
}

}  // namespace

std::string textForNvrtc(std::string_view text) {
  std::string includes;
  std::string code;
  for (const LogicalLine& line : logicalLines(text))
    (line.directive == "include" ? includes : code).append(line.text) += '\n';
  eraseAll(code, "__attribute__ ( ( host ) )");
  const Words words = wordsIn(code);

  std::string members;
  bool needsLibrary = words.usesCudaStd;
  for (const std::string& name : words.ofStd) {
    if (const Declaration* own = find(kOfStd, name)) {
      members.append(own->text) += '\n';
    } else if (find(kTypeNames, name) == nullptr) {
      members += fmt::format("using ::cuda::std::{};\n", name);
      needsLibrary = true;
    }
  }
  for (const std::string_view header : split(kStandardHeaders, ' ')) {
    if (needsLibrary)
      includes += fmt::format(
          "#if __has_include(<cuda/std/{0}>)\n#include <cuda/std/{0}>\n#endif\n", header);
  }
  std::string prelude =
      fmt::format("{}namespace std {{\n{}}}\n{}", includes, members, kFirstOfBounds);
  for (const auto& [name, type] : kTypeNames) {
    if (!words.all.contains(std::string(name))) continue;
    // Under another name, since the toolkit's headers may have declared this one.
    prelude += fmt::format("#define {0} __clprove_{0}\ntypedef {1} {0};\n", name, type);
    prelude += fmt::format("namespace std {{ using ::{}; }}\n", name);
    if (words.usesCudaStd) prelude += fmt::format("namespace cuda::std {{ using ::{}; }}\n", name);
  }
  for (const auto& [name, rest] : kMacros) {
    if (words.all.contains(std::string(name))) prelude += fmt::format("#define {}{}\n", name, rest);
  }
  return prelude + "#line 1\n" + code;
}

std::string nameExpression(std::string name) {
  eraseAll(name, "(anonymous namespace)::");
  if (!name.ends_with(')')) return "&" + name;
  std::size_t open = name.size();
  for (int depth = 0; open > 0 && (open == name.size() || depth > 0);) {
    --open;
    depth += name[open] == ')' ? 1 : name[open] == '(' ? -1 : 0;
  }
  return fmt::format("static_cast<void (*){}>(&{})", name.substr(open), name.substr(0, open));
}

}  // namespace clprove::device
