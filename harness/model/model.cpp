#include "clprove/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>
#include <set>
#include <string_view>

#include "model/memory.hpp"
#include "model/recording.hpp"
#include "support/text.hpp"
#include "term/traverse.hpp"

namespace clprove {
inline namespace v1 {

using model::misuse;
using model::Recording;

std::size_t detail::pick(const std::vector<std::string>& options, Where where) {
  Recording& recording = Recording::current();
  if (options.empty()) misuse(where, "this sweep is empty, so nothing would be checked");
  std::set<std::string_view> seen;
  for (const std::string& option : options) {
    if (!seen.insert(option).second) misuse(where, fmt::format("this sweep has {} twice", option));
  }
  const std::size_t position = recording.choices.size();
  const std::size_t index = position < recording.wanted.size() ? recording.wanted[position] : 0;
  if (index >= options.size()) misuse(where, "this sweep changed between two runs of the model");
  recording.choices.push_back({index, options.size(), options[index]});
  return index;
}

void detail::launch(Launch launch) {
  Recording& recording = Recording::current();
  const auto number = static_cast<std::uint32_t>(recording.launches.size());
  for (const Argument& argument : launch.arguments) {
    for (const Argument::Field& field : argument.fields) Recording::owning(field.value.run);
    if (argument.kind != Argument::Kind::Buffer) continue;
    auto& uses = Recording::owning(argument.view.run).buffers[argument.view.buffer].uses;
    if (argument.view.launches) {
      misuse(launch.global.where,
             fmt::format("a snapshot of '{}' cannot be given to a kernel; pass the buffer",
                         recording.plan.buffers[argument.view.buffer].name));
    }
    if (uses.empty() || uses.back().launch != number) uses.push_back({number});
  }
  recording.launches.push_back(std::move(launch));
}

/// The compiler would read "-DA -DB" as one macro, and leave B undefined without a word.
static bool isOneOption(std::string_view option) {
  const std::vector<std::string_view> words = split(option, ' ');
  const auto isFlag = [](std::string_view word) {
    return word.size() > 1 && word[0] == '-' &&
           std::isalpha(static_cast<unsigned char>(word[1])) != 0;
  };
  return words[0] != "-D" && words[0] != "-U" && words[0] != "-I" &&
         std::none_of(words.begin() + 1, words.end(), isFlag);
}

Kernel Kernel::withOption(std::string option) const {
  if (!isOneOption(option)) {
    throw Error(
        fmt::format("withOption takes one option, with its value joined to it as in -DN=4, not "
                    "'{}'; call it once for each, or use withMacro",
                    option));
  }
  Kernel changed = *this;
  changed.source_.options.push_back(std::move(option));
  return changed;
}

Kernel Kernel::withMacro(const std::string& name, const std::string& value) const {
  Kernel changed = *this;
  changed.source_.options.push_back("-D" + name + "=" + value);
  return changed;
}

Kernel Kernel::withMacro(const std::string& name, Size value) const {
  return withMacro(name, std::to_string(value.value));
}

Kernel Kernel::withOffset(const Range& offset) const {
  Kernel changed = *this;
  changed.offset_ = offset.sizes;
  return changed;
}

Kernel Model::kernel(std::string file, std::string name) {
  return Kernel({std::move(file), std::move(name)});
}

void Model::assume(const Condition& condition, const std::string& text, Where where) {
  Recording& recording = Recording::owning(condition.expression().run);
  term::Store& terms = recording.terms();
  const term::Term term = condition.expression().term;
  if (terms.has(term, term::kHasSnapshot)) {
    misuse(where, "an assumption may speak only of inputs, and this one reads a kernel's result");
  }
  if (term == term::kFalse) misuse(where, "no input meets this assumption");
  if (term == term::kTrue) return;
  const std::string shown = text.empty() ? term::toString(terms, term) : text;
  // A loop that assumes one thing of many elements is listed once.
  for (plan::Assumption& earlier : recording.plan.assumptions) {
    if (!text.empty() && earlier.text == text) {
      earlier.condition = terms.both(earlier.condition, term);
      return;
    }
  }
  recording.plan.assumptions.push_back({term, shown});
}

void Model::ensure(const Condition& condition, const std::string& label, Where where) {
  Recording& recording = Recording::owning(condition.expression().run);
  const term::Term term = condition.expression().term;
  recording.plan.claims.push_back(
      {term, term::kTrue, false,
       label.empty() ? term::toString(recording.terms(), term, 80) : label,
       model::locationOf(where)});
}

void Model::ensure(const Equality& equality, const std::string& label, Where where) {
  Recording& recording = Recording::owning(equality.left.run);
  // After `auto ok = a == b; ok &= c;` the sides are no longer the whole condition.
  if (equality.expression().term != Equality(equality.left, equality.right).expression().term) {
    return ensure(static_cast<const Condition&>(equality), label, where);
  }
  const term::Store& terms = recording.terms();
  term::Term actual = equality.left.term;
  term::Term expected = equality.right.term;
  if (!terms.has(actual, term::kHasSnapshot) && terms.has(expected, term::kHasSnapshot)) {
    std::swap(actual, expected);
  }
  recording.plan.claims.push_back({actual, expected, model::scalarOf(equality.left.type).isSigned,
                                   label.empty() ? model::labelOf(terms, actual) : label,
                                   model::locationOf(where)});
}

void Model::claimClose(detail::Expression actual, detail::Expression exact, Tolerance tolerance,
                       const std::string& label, Where where) {
  Recording::owning(exact.run);
  Recording& recording = Recording::owning(actual.run);
  const term::Store& terms = recording.terms();
  if (!(tolerance.rtol >= 0 && tolerance.atol >= 0) || std::isinf(tolerance.rtol + tolerance.atol))
    misuse(where, "rtol and atol must be finite, and not negative");
  if (terms.has(exact.term, term::kHasSnapshot) && !terms.has(actual.term, term::kHasSnapshot))
    misuse(where, "ensureClose takes the kernel's result first, and then the exact value");
  recording.plan.claims.push_back(
      {actual.term, exact.term, false, label.empty() ? model::labelOf(terms, actual.term) : label,
       model::locationOf(where), term::Tolerance{tolerance.rtol, tolerance.atol}});
}

void Model::audit() { Recording::current().audit = true; }

void Model::exploreAllSchedules() { Recording::current().allSchedules = true; }

std::vector<int> allFrom(int first, int last, std::initializer_list<int> others) {
  std::vector<int> numbers(std::max<std::int64_t>(std::int64_t{last} - first + 1, 0));
  std::iota(numbers.begin(), numbers.end(), first);
  numbers.insert(numbers.end(), others);
  return numbers;
}

std::vector<int> powersOfTwoUpTo(int last) {
  std::vector<int> numbers;
  for (std::int64_t power = 1; power <= last; power *= 2)
    numbers.push_back(static_cast<int>(power));
  return numbers;
}

}  // namespace v1
}  // namespace clprove
