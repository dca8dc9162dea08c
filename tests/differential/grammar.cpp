#include "grammar.hpp"

#include <map>
#include <random>
#include <string_view>
#include <vector>

namespace clprove::test {
namespace {

struct Rule {
  unsigned weight;
  std::string_view text;
};

// In a rule, `name` expands to a rule of that name, `=mode` makes "name/mode" take precedence from
// there on, # is a fresh number, and @safe@risky@ is a place where a fault may be put in. The first
// rule of a name does not recurse.
//
// Arithmetic is unsigned, or too narrow to overflow. A kernel is a sequence of phases with a
// barrier after each. In one phase the work-items all read `tmp`, or touch only their own cell of
// it, or update it atomically.
const std::map<std::string, std::vector<Rule>, std::less<>> kGrammar{
    {"body",
     {{1, "`start``=last``block``block`"},
      {2, "`start``phase``=last``block`"},
      {1, "`start``phase``phase``=last``block`"}}},
    {"start", {{1, "@@if (l != 1) @tmp[l] = x ^ g;\n@a[3] = 9;@@\n`barrier`\n"}}},
    {"shared", {{2, "tmp[(l + `small`) % size]"}, {1, "tmp[`var` % @size@5u@]"}}},
    {"shared/writing", {{1, "tmp[@l@0@]"}}},
    {"shared/counting", {{1, "@l@tmp[l]@"}}},
    {"publish", {{1, "@z@tmp[l]@ += `shared`;"}}},
    {"publish/writing", {{3, "tmp[l] = `e`;"}, {1, "tmp[@l@`var` % size@] = `small`;"}}},
    {"exit", {{1, "@z += 1u;@if (`c`) return;@"}}},
    {"exit/last", {{1, "if (`c`) return;"}}},
    {"var", {{1, "x"}, {1, "y"}, {1, "z"}}},
    {"small", {{1, "0u"}, {2, "1u"}, {1, "2u"}, {1, "3u"}, {1, "5u"}, {1, "7u"}}},
    {"const", {{5, "`small`"}, {1, "31u"}, {1, "255u"}, {1, "0x80000000u"}, {1, "0xffffffffu"}}},
    {"lane", {{1, "x"}, {1, "y"}, {1, "z"}, {1, "w"}}},
    {"narrow", {{1, "char"}, {1, "uchar"}, {1, "short"}, {1, "ushort"}}},
    {"op", {{4, "+"}, {3, "-"}, {2, "^"}, {1, "&"}, {1, "|"}}},
    {"order", {{2, "<"}, {1, "<="}, {1, ">"}, {1, ">="}, {2, "=="}, {1, "!="}}},
    {"slot",
     {{2, "(`small` & 3u)"},
      {3, "(`e` & @3u@7u@)"},
      {1, "(`e` % @4u@5u@)"},
      {1, "min(`e`, @3u@4u@)"}}},
    {"uniform", {{2, "in[`small`]"}, {1, "group"}, {1, "in[group]"}}},
    {"e",
     {{8, "`var`"},
      {3, "`const`"},
      {2, "l"},
      {1, "g"},
      {2, "in[g]"},
      {2, "in[(`e` & @15u@31u@)]"},
      {2, "a[`slot`]"},
      {2, "`shared`"},
      {1, "mine[`slot`]"},
      {1, "table$[`slot`]"},
      {1, "v.`lane`"},
      {1, "(uint)s.low"},
      {1, "s.high"},
      {1, "(uint)(wide >> (`small` * 5u))"},
      {1, "(uint)((`narrow`*)a)[(`e` & @7u@15u@)]"},
      {1, "(uint)((global const `narrow`*)in)[(`e` & 31u)]"},
      {8, "(`e` `op` `e`)"},
      {2, "(`e` * `const`)"},
      {1, "(`var` * `var`)"},
      {2, "(`e` << `e`)"},
      {1, "(`e` >> `e`)"},
      {1, "(uint)((int)`e` >> `const`)"},
      {1, "(`e` / ((`var` & 7u) + @1u@0u@))"},
      {1, "(uint)((int)`e` % (int)(`small` + 2u))"},
      {1, "(uint)((int)`e` / (int)(`small` + 2u))"},
      {1, "(uint)(`narrow`)`e`"},
      {1, "(~`e`)"},
      {3, "(`c` ? `e` : `e`)"},
      {1, "(uint)`c`"},
      {1, "max(`e`, `e`)"},
      {1, "(uint)min((int)`e`, (int)`e`)"},
      {1, "rotate(`e`, `e`)"},
      {1, "convert_uint_sat((float)(`e` & 255u) * 0.5f - (float)(`var` & 15u))"},
      {1, "helper$(`e`, `e`)"}}},
    {"c",
     {{3, "(`var` `order` `small`)"},
      {3, "(`e` `order` `e`)"},
      {2, "((int)`e` `order` (int)`e`)"},
      {2, "((`e` & `small`) != 0u)"},
      {1, "(l `order` `small`)"},
      {1, "(`c` && `c`)"},
      {1, "(`c` || `c`)"},
      {1, "(!`c`)"}}},
    {"s",
     {{6, "`var` = `e`;"},
      {3, "`var` `op`= `e`;"},
      {3, "a[`slot`] = `e`;"},
      {3, "@mine@out@[`slot`] `op`= `e`;"},
      {1, "((global uchar*)mine)[(`e` & @15u@31u@)] = (uchar)`e`;"},
      {1, "((`narrow`*)a)[(`e` & 7u)] = `e`;"},
      {1, "*(uint*)((uchar*)a + (`e` & @12u@6u@)) = `e`;"},
      {3, "`publish`"},
      {1, "v.`lane` = `e`;"},
      {1, "v = v.wxzy `op` (uint4)(`e`, `var`, v.lo);"},
      {1, "v = v `order` (uint4)(`e`) ? v.yzwx : vload4(0, a);"},
      {1, "{ Pair$ t = s; t.low = `e`; if (`c`) s = t; }"},
      {1, "wide = wide * 3u `op` (ulong)(long)(int)`e`;"},
      {1, "{ uint* p = `c` ? &z : a + `slot`; *p `op`= `e`; }"},
      {1, "swap$(&z, a + `slot`);"},
      {1, "{ uint t; @@if (`c`)@ t = `e`; if (`c`) `var` = t; }"},
      {4, "if (`c`) {\n`block`}"},
      {3, "if (`c`) {\n`block`} else {\n`block`}"},
      {2, "for (uint i# = 0; i# < (`e` & 3u); ++i#) {\n`var` += i#; `leave`\n`block`}"},
      {1, "for (uint i# = 0; i# @<@<=@ 4u; ++i#) {\n`leave` a[i#] `op`= `e`;\n}"},
      {1, "{ uint n# = `e` & 7u; do {\nn# >>= 1; `leave`\n`block`} while (n# != 0u); }"},
      {1, "switch (`e` & 3u) {\ncase 0: `s`\ncase 1: `s` break;\ncase 2: break;\ndefault: `s`\n}"},
      {1, "{ if (`c`) goto skip#;\n`block`skip#:; }"},
      {1, "{ uint n# = 0; again#: `s`\nif (++n# < 3u && `c`) goto again#; }"},
      {1,
       "{ for (uint i# = 0; i# < 2u; ++i#) for (uint j# = 0; j# < 2u; ++j#) {\n"
       "if (`c`) goto out#;\n`s` }\n`s` out#:; }"},
      {1, "`exit`"}}},
    {"leave", {{2, ""}, {1, "if (`c`) break;"}, {1, "if (`c`) continue;"}}},
    {"block", {{2, "`s`\n"}, {1, "`s`\n`s`\n"}}},
    {"barrier",
     {{2, "@barrier(CLK_LOCAL_MEM_FENCE)@@;"},
      {1, "barrier(@CLK_LOCAL_MEM_FENCE | @@CLK_GLOBAL_MEM_FENCE);"}}},
    {"phase",
     {{3, "`=reading``block``barrier`\n"},
      {3, "`=writing``block`tmp[l] `op`= `e`;\n`barrier`\n"},
      {1, "`=counting``block`atomic_`commuting`(tmp + `e` % size, `e`);\n`barrier`\n"},
      {1, "if (@`uniform`@in[g]@ & 1u) {\n`phase`}\n"},
      {1, "for (uint r# = 0; r# < (@`uniform`@l@ & 1u) + 1u; ++r#) {\n`phase``phase`}\n"}}},
    {"commuting", {{2, "add"}, {1, "max"}, {1, "xor"}}},
};

class Expander {
 public:
  explicit Expander(std::uint64_t seed) : random_(seed), takesRisks_(random_() % 2 == 0) {}

  Body run() {
    expand("body");
    return body_;
  }

 private:
  static constexpr int kMostNesting = 2;
  static constexpr unsigned kOneRiskIn = 6;

  const Rule& choose(const std::vector<Rule>& rules) {
    unsigned total = 0;
    for (const Rule& rule : rules) total += rule.weight;
    auto ticket = random_() % total;
    const Rule* chosen = rules.data();
    for (; ticket >= chosen->weight; ++chosen) ticket -= chosen->weight;
    return *chosen;
  }

  void expand(const std::string& name) {
    if (name.starts_with('=')) {
      mode_ = name.substr(1);
      return;
    }
    const auto special = kGrammar.find(name + '/' + mode_);
    const auto& rules = special != kGrammar.end() ? special->second : kGrammar.at(name);
    const Rule& rule = nesting_[name]++ >= kMostNesting ? rules.front() : choose(rules);
    emit(rule.text, std::to_string(++fresh_));
    --nesting_[name];
  }

  void emit(std::string_view text, const std::string& number) {
    const auto takeUntil = [&](char end) {
      const std::string_view taken = text.substr(0, text.find(end));
      text.remove_prefix(taken.size() + 1);
      return taken;
    };
    while (!text.empty()) {
      const char next = text.front();
      text.remove_prefix(1);
      if (next == '`') {
        expand(std::string(takeUntil('`')));
      } else if (next == '@') {
        const std::string_view safe = takeUntil('@');
        const std::string_view risky = takeUntil('@');
        const bool isTaken = takesRisks_ && random_() % kOneRiskIn == 0;
        body_.mayBeFaulty |= isTaken;
        emit(isTaken ? risky : safe, number);
      } else {
        body_.text += next == '#' ? number : std::string(1, next);
      }
    }
  }

  std::mt19937_64 random_;
  bool takesRisks_;
  std::string mode_;
  std::map<std::string, int> nesting_;
  unsigned fresh_ = 0;
  Body body_;
};

}  // namespace

Body randomBody(std::uint64_t seed) { return Expander(seed).run(); }

}  // namespace clprove::test
