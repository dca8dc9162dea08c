#include "cli/check/bindings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/check/values.hpp"
#include "support/text.hpp"

namespace clprove::cli {
namespace {

/// Gives the fields that `binding` names their ranges: one for all, or one for each.
void assignRanges(const Binding& binding, const std::vector<std::string>& names,
                  std::vector<FieldRange>& ranges) {
  std::vector<std::size_t> chosen;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const std::string& name = names[index];
    if (isPartOf(name, binding.name)) chosen.push_back(index);
  }
  if (chosen.empty()) {
    throw Error("there is no such field; " + suggestNames(binding.name, names, "fields"));
  }
  const std::vector<std::string_view> items = splitItems(binding.value);
  if (items.size() != 1 && items.size() != chosen.size()) {
    throw Error(fmt::format("'{}' holds {} value{}, not {}", binding.name, chosen.size(),
                            chosen.size() == 1 ? "" : "s", items.size()));
  }
  for (std::size_t place = 0; place < chosen.size(); ++place)
    ranges[chosen[place]] = {&binding, items[place % items.size()]};
}

}  // namespace

std::string rootOf(const std::string& name) { return name.substr(0, name.find_first_of(".[")); }

bool isPartOf(const std::string& part, const std::string& whole) {
  return part == whole || part.starts_with(whole + ".") || part.starts_with(whole + "[");
}

const Binding* findBinding(const std::vector<Binding>& bindings, const std::string& name) {
  const auto found = std::ranges::find(bindings, name, &Binding::name);
  return found == bindings.end() ? nullptr : &*found;
}

Error blame(const char* flag, const Binding& binding, const Error& error) {
  return Error(
      fmt::format("{} {}: {}", flag, quoteWord(binding.name + "=" + binding.value), error.what()));
}

std::vector<FieldRange> rangesOfFields(const std::vector<Binding>& values, const std::string& name,
                                       const term::Layout& layout) {
  std::vector<std::string> names;
  names.reserve(layout.fields.size());
  for (const term::Field& field : layout.fields) names.push_back(name + field.path);
  std::vector<FieldRange> ranges(names.size());
  for (const Binding& binding : values) {
    if (isPartOf(binding.name, name))
      blaming("--arg", binding, [&] { assignRanges(binding, names, ranges); });
  }
  return ranges;
}

}  // namespace clprove::cli
