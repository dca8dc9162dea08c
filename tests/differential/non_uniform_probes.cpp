// Probes of the built-ins that concern the active work-items of a sub-group: those with b > 1.

#include <fmt/core.h>

#include "probes.hpp"

namespace clprove::test {
namespace {

class NonUniformCatalog {
 public:
  explicit NonUniformCatalog(const NumberType& type) : type_(type) {}

  std::vector<Probe> all() {
    arithmetic();
    votes();
    exchanges();
    if (type_.name == "int") ballots();
    return probes_;
  }

 private:
  void add(const std::string& expression, const std::string& definition) {
    probes_.push_back({.expression = fmt::format("(b > 1 ? (T)({}) : 0)", expression),
                       .result = type_,
                       .eitherZero = true,
                       .definition = fmt::format("(b > 1 ? (T)({}) : 0)", definition)});
  }

  /// Takes `step` for each active lane `k` that is `among` them. It sees the value so far as `x`,
  /// that lane's `c` as `y`, and the number of steps before as `n`.
  static std::string fold(const std::string& first, const std::string& step,
                          const std::string& among = "1") {
    return fmt::format(
        "({{ T x = {}; for (uint k = 0, n = 0; k < SUB_MEMBERS; k++) {{ T y = cs[i - SUB_RANK + "
        "k]; "
        "if (bs[i - SUB_RANK + k] > 1 && ({})) x = {}, n++; }} x; }})",
        first, among, step);
  }

  void combining(const std::string& name, const char* operand, const std::string& identity,
                 const std::string& step) {
    add(fmt::format("sub_group_non_uniform_reduce_{}({})", name, operand), fold(identity, step));
    add(fmt::format("sub_group_non_uniform_scan_inclusive_{}({})", name, operand),
        fold(identity, step, "k <= SUB_RANK"));
    add(fmt::format("sub_group_non_uniform_scan_exclusive_{}({})", name, operand),
        fold(identity, step, "k < SUB_RANK"));
    add(fmt::format("sub_group_clustered_reduce_{}({}, 4)", name, operand),
        fold(identity, step, "k / 4 == SUB_RANK / 4"));
  }

  void arithmetic() {
    if (type_.scalar.type.isFloat()) {
      combining("add", "c", "0", "x + y");
      combining("mul", "c", "1", "x * y");
      combining("min", "c", "INFINITY", "n ? fmin(x, y) : y");
      combining("max", "c", "-INFINITY", "n ? fmax(x, y) : y");
      return;
    }
    const std::string largest = type_.scalar.isSigned ? "(T)((U)-1 / 2)" : "(T)-1";
    combining("add", "c", "0", "(U)x + (U)y");
    combining("mul", "c", "1", "(U)x * (U)y");
    combining("min", "c", largest, "min(x, y)");
    combining("max", "c", "~" + largest, "max(x, y)");
    combining("and", "c", "~(T)0", "x & y");
    combining("or", "c", "0", "x | y");
    combining("xor", "c", "0", "x ^ y");
    combining("logical_and", "2 * (c != 1)", "1", "x && y != 1");
    combining("logical_or", "-(c == 1)", "0", "x || y == 1");
    combining("logical_xor", "2 * (c > 1)", "0", "x ^ (y > 1)");
  }

  void votes() {
    add("sub_group_elect()", fold("1", "0", "k < SUB_RANK"));
    add("sub_group_non_uniform_all(2 * (c != 1))", fold("1", "0", "y == 1"));
    add("sub_group_non_uniform_any(-(c == 1))", fold("0", "1", "y == 1"));
    add("sub_group_non_uniform_all_equal(c)", fold("1", "0", "y != c"));
  }

  /// All lanes are active, so that no source is missing.
  void exchanges() {
    add("sub_group_broadcast_first(c)", fold("0", "n ? x : y"));
    const auto from = [&](const std::string& expression, const char* lane) {
      probes_.push_back(
          {.expression =
               fmt::format("({{ T x = {}; ({}) < SUB_MEMBERS ? x : 0; }})", expression, lane),
           .result = type_,
           .definition = fmt::format("({0}) < SUB_MEMBERS ? cs[i - SUB_RANK + ({0})] : 0", lane)});
    };
    from("sub_group_non_uniform_broadcast(c, 2)", "2");
    from("sub_group_rotate(c, 3)", "(SUB_RANK + 3) % SUB_SIZE");
    from("sub_group_clustered_rotate(c, -1, 4)", "SUB_RANK / 4 * 4 + (SUB_RANK + 3) % 4");
  }

  void ballots() {
    const auto ofBallot = [&](const char* expression, const std::string& definition) {
      add(fmt::format("({{ uint4 set = sub_group_ballot(c > 1); {}; }})", expression), definition);
    };
    ofBallot("set.x + set.y + set.z + set.w", fold("0", "x | 1 << k", "y > 1"));
    ofBallot("sub_group_inverse_ballot(set)", "c > 1");
    ofBallot("sub_group_ballot_bit_extract(set, 2)", fold("0", "1", "y > 1 && k == 2"));
    ofBallot("sub_group_ballot_bit_count(set)", fold("0", "x + 1", "y > 1"));
    ofBallot("sub_group_ballot_inclusive_scan(set)", fold("0", "x + 1", "y > 1 && k <= SUB_RANK"));
    ofBallot("sub_group_ballot_exclusive_scan(set)", fold("0", "x + 1", "y > 1 && k < SUB_RANK"));
    ofBallot("set.x ? sub_group_ballot_find_lsb(set) : 9", fold("9", "n ? x : k", "y > 1"));
    ofBallot("set.x ? sub_group_ballot_find_msb(set) : 9", fold("9", "k", "y > 1"));
    add("get_sub_group_eq_mask().x", "1 << SUB_RANK");
    add("get_sub_group_lt_mask().x", "(1 << SUB_RANK) - 1");
    add("get_sub_group_le_mask().x", "(2 << SUB_RANK) - 1");
    add("get_sub_group_ge_mask().x", "(1 << SUB_SIZE) - (1 << SUB_RANK)");
    add("get_sub_group_gt_mask().x", "(1 << SUB_SIZE) - (2 << SUB_RANK)");
  }

  const NumberType& type_;
  std::vector<Probe> probes_;
};

}  // namespace

std::vector<Probe> nonUniformProbes(const NumberType& type) {
  return NonUniformCatalog(type).all();
}

}  // namespace clprove::test
