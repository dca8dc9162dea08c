#include "clprove/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>
#include <set>
#include <string_view>
#include <utility>

#include "model/loops.hpp"
#include "model/recording.hpp"
#include "plan/unrolling.hpp"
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

void Range::set(std::initializer_list<Count> sides) {
  const bool isOpen =
      std::ranges::any_of(sides, [](const Count& side) { return side.open.has_value(); });
  for (const Count& side : sides) {
    sizes.push_back(side.open ? 1 : side.value);
    if (isOpen) open.push_back(side.expression());
  }
}

const std::vector<std::int64_t>& Range::plain() const {
  if (!open.empty())
    misuse(where,
           "only the global size of a launch may follow the model's sizes; sweep over a local size "
           "or an offset");
  return sizes;
}

static void recordUse(const detail::Argument& argument, std::uint32_t launch, Where where) {
  for (const detail::Argument::Field& field : argument.fields)
    model::requireNoLoop(Recording::owning(field.value.run), field.value.term, "an argument",
                         where);
  for (const detail::Argument& pointer : argument.pointers) recordUse(pointer, launch, where);
  if (argument.kind != detail::Argument::Kind::Buffer) return;
  Recording& recording = Recording::owning(argument.view.run);
  auto& uses = recording.buffers[argument.view.buffer].uses;
  if (argument.view.launches) {
    misuse(where, fmt::format("a snapshot of '{}' cannot be given to a kernel; pass the buffer",
                              recording.plan.buffers[argument.view.buffer].name));
  }
  if (uses.empty() || uses.back().launch != launch) uses.push_back({launch});
}

/// Turns the grid into a global size.
static void countItems(detail::Launch& launch) {
  Range& grid = launch.global;
  const std::size_t dimensions = std::max(grid.sizes.size(), launch.local.size());
  grid.sizes.resize(dimensions, 1);
  launch.local.resize(dimensions, 1);
  if (!grid.open.empty()) grid.open.resize(dimensions, Count(1).expression());
  for (std::size_t d = 0; d < dimensions; ++d) {
    const std::int64_t blocks = grid.sizes[d];
    if (blocks < 1 || launch.local[d] < 1 ||
        __builtin_mul_overflow(blocks, launch.local[d], &grid.sizes[d]))
      misuse(grid.where,
             fmt::format("there is no launch of {} blocks of {} threads", blocks, launch.local[d]));
    if (!grid.open.empty())
      grid.open[d] = (Value<std::int64_t>(grid.open[d]) * launch.local[d]).expression();
  }
}

void detail::launch(Launch launch) {
  Recording& recording = Recording::current();
  const auto number = static_cast<std::uint32_t>(recording.launches.size());
  const Where where = launch.global.where;
  model::requireNoLoop(recording, term::kTrue, "a launch", where);
  for (const Expression side : launch.global.open)
    model::requireScalars(Recording::owning(side.run), side.term, "a global size", where);
  if (std::exchange(launch.countsGroups, false)) countItems(launch);
  for (const Argument& argument : launch.arguments) recordUse(argument, number, where);
  for (const auto& variable : launch.cuda.variables) recordUse(variable.second, number, where);
  recording.launches.push_back(std::move(launch));
}

detail::Argument detail::packOf(const std::vector<Argument>& members) {
  Argument whole(std::vector<Argument::Field>{});
  for (const Argument& member : members) {
    if (member.kind != Argument::Kind::Values) whole.pointers.push_back(member);
    whole.fields.insert(whole.fields.end(), member.fields.begin(), member.fields.end());
    whole.pointers.insert(whole.pointers.end(), member.pointers.begin(), member.pointers.end());
  }
  return whole;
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
  changed.offset_ = offset.plain();
  return changed;
}

Kernel Kernel::withSharedBytes(Size bytes) const {
  if (bytes.value < 0 || bytes.value > std::int64_t{1} << 32)
    misuse(bytes.where, "shared memory needs between 0 and 2^32 bytes");
  Kernel changed = *this;
  changed.cuda_.sharedBytes = bytes.value;
  return changed;
}

Kernel Model::kernel(std::string file, std::string name) {
  return Kernel({std::move(file), std::move(name)});
}

void Model::assume(const Condition& condition, const std::string& text, Where where) {
  Recording& recording = Recording::owning(condition.expression().run);
  term::Store& terms = recording.terms();
  const term::Term term = condition.expression().term;
  model::requireNoLoop(recording, term, "an assumption", where);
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
  const bool isNamed = !label.empty() || !recording.plan.loops.empty();
  model::addClaim(
      recording,
      {term, term::kTrue, false, isNamed ? label : term::toString(recording.terms(), term, 80)},
      where);
}

/// What has a loop in it is named once that is unrolled.
static std::string nameOfClaim(const Recording& recording, const std::string& label,
                               term::Term actual) {
  return !label.empty() || !recording.plan.loops.empty() ? label
                                                         : plan::labelOf(recording.terms(), actual);
}

void Model::ensure(const Equality& equality, const std::string& label, Where where) {
  Recording& recording = Recording::owning(equality.left.run);
  // After `auto ok = a == b; ok &= c;` the sides are no longer the whole condition.
  if (equality.expression().term != Equality(equality.left, equality.right).expression().term) {
    return ensure(static_cast<const Condition&>(equality), label, where);
  }
  term::Term actual = equality.left.term;
  term::Term expected = equality.right.term;
  if (!model::readsResults(recording, actual) && model::readsResults(recording, expected)) {
    std::swap(actual, expected);
  }
  model::addClaim(recording,
                  {actual, expected, model::scalarOf(equality.left.type).isSigned,
                   nameOfClaim(recording, label, actual)},
                  where);
}

void Model::claimClose(detail::Expression actual, detail::Expression exact, Tolerance tolerance,
                       const std::string& label, Where where) {
  Recording::owning(exact.run);
  Recording& recording = Recording::owning(actual.run);
  if (!(tolerance.rtol >= 0 && tolerance.atol >= 0) || std::isinf(tolerance.rtol + tolerance.atol))
    misuse(where, "rtol and atol must be finite, and not negative");
  if (model::readsResults(recording, exact.term) && !model::readsResults(recording, actual.term))
    misuse(where, "ensureClose takes the kernel's result first, and then the exact value");
  model::addClaim(recording,
                  {.actual = actual.term,
                   .expected = exact.term,
                   .label = nameOfClaim(recording, label, actual.term),
                   .tolerance = term::Tolerance{tolerance.rtol, tolerance.atol}},
                  where);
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
