// Probes of the built-ins through which work-items share values.

#include <fmt/core.h>

#include "probes.hpp"

namespace clprove::test {
namespace {

/// In `call`, `p` points to the cell, and `e` holds `c`.
void addAtomic(std::vector<Probe>& probes, const NumberType& type, const std::string& pointee,
               const std::string& call, const std::string& observed) {
  for (const char* space : {"global", "local"}) {
    probes.push_back({fmt::format("({{ *{0}Cell = a; volatile {0} {1}* p = ({0} {1}*){0}Cell; "
                                  "T e = c; {2}; {3}; }})",
                                  space, pointee, call,
                                  observed.empty() ? fmt::format("*{}Cell", space) : observed),
                      type});
  }
}

void addLegacyAtomics(std::vector<Probe>& probes, const NumberType& type) {
  const auto add = [&](const std::string& call) {
    addAtomic(probes, type, "T", "T old = " + call, "old");
    addAtomic(probes, type, "T", call, "");
  };
  if (type.scalar.type == term::kF32) add("atomic_xchg(p, b)");
  if (type.scalar.type.isFloat()) return;
  for (const std::string prefix : {"atom_", "atomic_"}) {
    if (prefix == "atomic_" && type.scalar.type == term::kI64) continue;
    for (const char* name : {"add", "sub", "and", "or", "xor", "min", "max", "xchg"})
      add(prefix + name + "(p, b)");
    for (const char* call : {"inc(p)", "dec(p)", "cmpxchg(p, b, c)"}) add(prefix + call);
  }
}

void addOrderedAtomics(std::vector<Probe>& probes, const NumberType& type, bool isExplicit) {
  const auto spell = [&](const std::string& name, const std::string& operands) {
    return isExplicit ? fmt::format("atomic_{}_explicit({}, memory_order_relaxed)", name, operands)
                      : fmt::format("atomic_{}({})", name, operands);
  };
  const auto add = [&](const std::string& call, std::initializer_list<const char*> observed) {
    for (const char* value : observed) addAtomic(probes, type, "atomic_" + type.name, call, value);
  };
  add("T old = " + spell("load", "p"), {"old"});
  add(spell("store", "p, b"), {""});
  add("T old = " + spell("exchange", "p, b"), {"old", ""});
  for (const char* name : {"compare_exchange_strong", "compare_exchange_weak"}) {
    const std::string call =
        spell(name, isExplicit ? "p, &e, c, memory_order_seq_cst" : "p, &e, c");
    add("e = b; bool done = " + call, {"(T)done", "e", ""});
  }
  if (type.scalar.type.isFloat()) {
    for (const auto& [name, definition] :
         {std::pair("add", "a + b"), std::pair("sub", "a - b"), std::pair("min", "fmin(a, b)"),
          std::pair("max", "fmax(a, b)")}) {
      const std::size_t first = probes.size();
      add("T old = " + spell(std::string("fetch_") + name, "p, b"), {"old", ""});
      for (std::size_t at = first; at < probes.size(); ++at) {
        probes[at].definition = at < first + 2 ? "a" : definition;
        probes[at].eitherZero = true;
      }
    }
    return;
  }
  for (const std::string name : {"add", "sub", "and", "or", "xor", "min", "max"})
    add("T old = " + spell("fetch_" + name, "p, b"), {"old", ""});
  if (type.name != "int") return;
  const std::string set = spell("flag_test_and_set", "p");
  addAtomic(probes, type, "atomic_flag",
            fmt::format("{1}; T first = {0}, second = {0}; if (a < b) {1}; T third = {0}", set,
                        spell("flag_clear", "p")),
            "first + 2 * second + 4 * third");
}

/// The members of the caller's group or sub-group hold `values[0]` to `values[size - 1]`.
struct Members {
  const char* prefix;
  const char* values;
  const char* size;
  const char* rank;  ///< The caller's.
};

constexpr Members kGroup{"work_group_", "(cs + i - RANK)", "MEMBERS", "RANK"};
constexpr Members kSubGroup{"sub_group_", "(cs + i - SUB_RANK)", "SUB_MEMBERS", "SUB_RANK"};

void addCombining(std::vector<Probe>& probes, const NumberType& type, const Members& members) {
  const bool isFloat = type.scalar.type.isFloat();
  const bool isSigned = type.scalar.isSigned;
  const std::string largest = isFloat ? "INFINITY" : isSigned ? "(T)((U)-1 / 2)" : "(T)-1";
  const std::string smallest = isFloat ? "-INFINITY" : "~" + largest;
  const auto add = [&](const char* name, const std::string& step, const std::string& identity) {
    const auto over = [&](const char* form, const std::string& count) {
      probes.push_back({.expression = fmt::format("{}{}_{}(c)", members.prefix, form, name),
                        .result = type,
                        .eitherZero = true,
                        .definition = fmt::format("({{ T x = {3}; for (size_t k = 0; k < {1}; k++) "
                                                  "{{ T y = {0}[k]; x = k ? {2} : y; }} x; }})",
                                                  members.values, count, step, identity)});
    };
    over("reduce", members.size);
    over("scan_inclusive", fmt::format("{} + 1", members.rank));
    over("scan_exclusive", members.rank);
  };
  add("add", isFloat ? "x + y" : "(U)x + (U)y", "0");
  add("min", isFloat ? "fmin(x, y)" : "min(x, y)", largest);
  add("max", isFloat ? "fmax(x, y)" : "max(x, y)", smallest);
  for (const bool isAll : {false, true}) {
    probes.push_back({.expression = fmt::format("{}{}", members.prefix,
                                                isAll ? "all(2 * (c != 1))" : "any(-(c == 1))"),
                      .result = type,
                      .definition = fmt::format("({{ int n = 0; for (size_t k = 0; k < {1}; k++) "
                                                "n += {0}[k] == 1; n {2} 0; }})",
                                                members.values, members.size, isAll ? "==" : ">")});
  }
}

}  // namespace

std::vector<Probe> atomicProbes(const NumberType& type) {
  std::vector<Probe> probes;
  addLegacyAtomics(probes, type);
  for (const bool isExplicit : {false, true}) addOrderedAtomics(probes, type, isExplicit);
  addAtomic(probes, type, "atomic_" + type.name, "atomic_init(p, b)", "");
  return probes;
}

std::vector<Probe> collectiveProbes(const NumberType& type) {
  std::vector<Probe> probes;
  addCombining(probes, type, kGroup);
  addCombining(probes, type, kSubGroup);
  const auto add = [&](const std::string& expression, const std::string& definition) {
    probes.push_back({.expression = expression, .result = type, .definition = definition});
  };
  const auto from = [](const Members& members, const std::string& source) {
    return fmt::format("{}[{}]", members.values, source);
  };
  add("work_group_broadcast(c, 2)", from(kGroup, "2"));
  add("work_group_broadcast(c, 1, 1)", from(kGroup, "4"));
  add("work_group_broadcast(c, 2, 0, 1)", from(kGroup, "8"));
  add("sub_group_broadcast(c, 3)", from(kSubGroup, "3"));
  for (const std::string name : {"sub_group_shuffle", "intel_sub_group_shuffle"}) {
    add(name + "(c, (uint)(b > 1) + 2 * (a < b))", from(kSubGroup, "(b > 1) + 2 * (a < b)"));
    add(name + "_xor(c, 3)", from(kSubGroup, "SUB_RANK ^ 3"));
  }
  add("({ T x = sub_group_shuffle_up(c, 2); SUB_RANK < 2 ? 0 : x; })",
      "SUB_RANK < 2 ? 0 : cs[i - 2]");
  add("({ T x = sub_group_shuffle_down(c, 1); SUB_RANK + 1 < SUB_MEMBERS ? x : 0; })",
      "SUB_RANK + 1 < SUB_MEMBERS ? cs[i + 1] : 0");
  // These go on into a second operand, of the sub-group before or after.
  add("({ T x = intel_sub_group_shuffle_up(b, c, 3); SUB_MEMBERS == SUB_SIZE ? x : 0; })",
      "SUB_MEMBERS < SUB_SIZE ? 0 : SUB_RANK < 3 ? bs[i + SUB_SIZE - 3] : cs[i - 3]");
  add("({ T x = intel_sub_group_shuffle_down(c, b, 3); SUB_MEMBERS == SUB_SIZE ? x : 0; })",
      "SUB_MEMBERS < SUB_SIZE ? 0 : SUB_RANK + 3 < SUB_SIZE ? cs[i + 3] : bs[i + 3 - SUB_SIZE]");

  add("get_sub_group_id()", "RANK / SUB_SIZE");
  add("get_sub_group_local_id()", "SUB_RANK");
  add("get_sub_group_size()", "SUB_MEMBERS");
  add("get_max_sub_group_size()", "SUB_SIZE");
  for (const char* count : {"get_num_sub_groups()", "get_enqueued_num_sub_groups()"})
    add(count, "(MEMBERS + SUB_SIZE - 1) / SUB_SIZE");
  add("({ local T* mine = localCell + RANK; *mine = c; sub_group_barrier(CLK_LOCAL_MEM_FENCE); "
      "localCell[RANK ^ 1]; })",
      from(kGroup, "RANK ^ 1"));
  return probes;
}

}  // namespace clprove::test
