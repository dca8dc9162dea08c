#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/check/expression.hpp"
#include "cli/check/request.hpp"
#include "plan/plan.hpp"
#include "support/error.hpp"

// What the parts that apply --arg and --buffer share.
namespace clprove::cli {

/// The parameter that "p.pos[2].x" belongs to.
std::string rootOf(const std::string& name);

/// Also if they are the same.
bool isPartOf(const std::string& part, const std::string& whole);

/// Null if there is none.
const Binding* findBinding(const std::vector<Binding>& bindings, const std::string& name);

/// The error with the flag before it.
Error blame(const char* flag, const Binding& binding, const Error& error);

/// Runs `work`, and blames the flag for an Error that it throws.
template <class Work>
auto blaming(const char* flag, const Binding& binding, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw blame(flag, binding, error);
  }
}

/// What the last --arg that names a field says of it.
struct FieldRange {
  const Binding* binding = nullptr;  ///< Null if none does.
  std::string_view text;
};

/// One for each field of a parameter's layout.
std::vector<FieldRange> rangesOfFields(const std::vector<Binding>& values, const std::string& name,
                                       const term::Layout& layout);

/// A plan whose arguments are being bound.
struct Draft {
  void assume(std::string text, term::Term condition = term::kTrue) {
    plan.assumptions.push_back({condition, std::move(text)});
  }

  const Request& request;
  plan::Plan& plan;
  term::Store& store;
  Names names;  ///< The macros, and the scalars that are bound so far.
};

}  // namespace clprove::cli
