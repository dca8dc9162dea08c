#pragma once

#include <string>
#include <vector>

namespace clprove::plan {

struct NamedValue {
  std::string name;  ///< "in[3]", "n"
  std::string value;
};

struct Mismatch {
  std::string name;
  std::string expected;
  std::string actual;
};

/// A counterexample in the author's terms, ready to show.
struct Explanation {
  std::vector<NamedValue> inputs;  ///< Only those that matter.
  std::vector<Mismatch> mismatches;
};

}  // namespace clprove::plan
