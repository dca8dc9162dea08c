#include "driver/cuda_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace clprove::driver {
namespace {

using Phrases = std::vector<std::pair<std::string, std::string>>;

/// The first that fits counts. A bare `group` may be the user's name for something, so it is taken
/// only with a word that no name follows.
Phrases cudaPhrases() {
  Phrases phrases{
      {"work-item", "thread"},
      {"sub-group", "warp"},
      {"work-group", "block"},
      {"local memory", "shared memory"},
      {"local size", "block size"},
      {"which OpenCL does", "which CUDA does"},
      {"a barrier between them whose flag names their memory", "a barrier between them"},
      {"groups differ", "blocks differ"},
      {"in groups of", "in blocks of"},
      {"group (", "block ("}};
  for (const std::string word : {"a", "all", "each", "every", "its", "last", "one", "other", "two"})
    phrases.emplace_back(word + " group", word + " block");
  for (const char digit : std::string_view("0123456789"))
    phrases.emplace_back(std::string("group ") + digit, std::string("block ") + digit);
  for (const auto& [function, variable] : Phrases{{"get_local_id", "threadIdx"},
                                                  {"get_group_id", "blockIdx"},
                                                  {"get_local_size", "blockDim"},
                                                  {"get_num_groups", "gridDim"}}) {
    for (unsigned axis = 0; axis < 3; ++axis)
      phrases.emplace_back(fmt::format("{}({})", function, axis),
                           fmt::format("{}.{}", variable, "xyz"[axis]));
  }
  return phrases;
}

class Rewording {
 public:
  explicit Rewording(std::span<const ir::Function* const> code) : phrases_(cudaPhrases()) {
    for (const ir::Function* function : code) {
      for (const ir::Parameter& parameter : function->parameters) {
        if (parameter.origin != ir::Parameter::Origin::DynamicShared) continue;
        const std::string& name = function->objects[parameter.object].variable.name;
        shared_.emplace_back(name, parameter.layout.size);
        phrases_.emplace_back(fmt::format("--buffer {}=COUNT", name), "--shared BYTES");
      }
    }
  }

  void apply(std::string& text) const {
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (at > 0 &&
          (std::isalnum(static_cast<unsigned char>(text[at - 1])) != 0 || text[at - 1] == '_'))
        continue;
      const auto phrase = std::ranges::find_if(phrases_, [&](const auto& one) {
        return std::string_view(text).substr(at).starts_with(one.first);
      });
      if (phrase != phrases_.end()) text.replace(at, phrase->first.size(), phrase->second);
    }
  }

  /// A launch gives dynamic shared memory in bytes.
  void applyToAssumption(std::string& text) const {
    for (const auto& [name, size] : shared_) {
      const std::string start = name + " has at least ";
      const std::size_t end = text.rfind(" element");
      if (!text.starts_with(start) || end == std::string::npos) continue;
      const std::string count = text.substr(start.size(), end - start.size());
      const bool isNumber = count.find_first_not_of("0123456789") == std::string::npos;
      text = fmt::format("each block has at least {} bytes of dynamic shared memory",
                         isNumber ? std::to_string(std::stoull(count) * size)
                                  : fmt::format("{} * ({})", size, count));
    }
    apply(text);
  }

  void apply(plan::Finding& finding) const {
    apply(finding.message);
    apply(finding.help);
    for (plan::Label& label : finding.labels) apply(label.text);
    for (std::string& note : finding.notes) apply(note);
    for (plan::Outcome& outcome : finding.explanation.outcomes) apply(outcome.schedule);
    for (plan::Timeline& timeline : finding.explanation.timelines) {
      apply(timeline.title);
      for (plan::Timeline::Lane& lane : timeline.lanes) {
        apply(lane.name);
        apply(lane.group);
      }
    }
  }

 private:
  Phrases phrases_;
  std::vector<std::pair<std::string, std::uint32_t>> shared_;  ///< Arrays, and an element's size.
};

}  // namespace

void useCudaWords(plan::Result& result, std::span<const ir::Function* const> code) {
  if (std::ranges::none_of(code, &ir::Function::isCuda)) return;
  const Rewording rewording(code);
  // That is no assumption, but a part of the language.
  std::erase(result.assumptions, "sub-groups are runs of 32 consecutive work-items");
  for (std::string& text : result.assumptions) rewording.applyToAssumption(text);
  for (std::string& text : result.coverage.arguments) rewording.apply(text);
  for (plan::Finding& finding : result.findings) rewording.apply(finding);
}

}  // namespace clprove::driver
