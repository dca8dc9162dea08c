#include "driver/cuda_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "support/text.hpp"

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
  Rewording(const plan::Plan& plan, std::span<const ir::Function* const> code,
            plan::Launch::Role role)
      : phrases_(cudaPhrases()) {
    std::set<std::optional<plan::Extent>> blocks;
    for (const plan::Launch& launch : plan.launches) {
      if (launch.role != role) continue;
      blocks.insert(launch.geometry.local);
      hasOneBlock_ &= launch.geometry.local == launch.geometry.global;
    }
    if (blocks.size() == 1) block_ = *blocks.begin();
    for (const ir::Function* function : code) {
      for (const ir::Parameter& parameter : function->parameters) {
        if (parameter.origin != ir::Parameter::Origin::DynamicShared) continue;
        const std::string& name = function->objects[parameter.object].variable.name;
        shared_.emplace_back(name, parameter.layout.size);
        phrases_.emplace_back(fmt::format("--buffer {}=COUNT", name), "--shared BYTES");
      }
    }
  }

  void apply(std::string& text, bool namesBlocks = true) const {
    renumberThreads(text, namesBlocks);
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
    std::erase(finding.notes, "this is with sub-groups of 32");
    for (std::string& note : finding.notes) apply(note);
    for (plan::Outcome& outcome : finding.explanation.outcomes) apply(outcome.schedule);
    for (plan::Timeline& timeline : finding.explanation.timelines) {
      apply(timeline.title);
      for (plan::Timeline::Lane& lane : timeline.lanes) {
        apply(lane.name, false);
        apply(lane.group);
      }
    }
  }

 private:
  /// The prover counts work-items through the whole launch, and CUDA within each block.
  void renumberThreads(std::string& text, bool namesBlocks) const {
    constexpr std::string_view kItem = "work-item ";
    for (std::size_t at = 0; !hasOneBlock_ && (at = text.find(kItem, at)) != std::string::npos;) {
      at += kItem.size();
      const bool isTuple = text[at] == '(';
      const std::size_t first = at + (isTuple ? 1 : 0);
      const std::size_t end = std::min(
          text.find_first_not_of(isTuple ? "0123456789, " : "0123456789", first), text.size());
      if (end == first) continue;
      const std::size_t length = end - at + (isTuple ? 1 : 0);
      if (!block_) {
        text.insert(at + length, " of the grid");
        continue;
      }
      std::vector<std::string> thread;
      std::vector<std::string> block;
      for (const std::string_view digits :
           split(std::string_view(text).substr(first, end - first), ',')) {
        const std::uint64_t id = std::stoull(std::string(digits));
        const std::uint64_t size = block_->at(thread.size());
        thread.push_back(std::to_string(id % size));
        block.push_back(std::to_string(id / size));
      }
      const auto spell = [&](const std::vector<std::string>& id) {
        return isTuple ? "(" + join(id, ", ") + ")" : id[0];
      };
      text.replace(at, length, spell(thread) + (namesBlocks ? " of block " + spell(block) : ""));
    }
  }

  std::optional<plan::Extent> block_;  ///< If the launches agree on it.
  bool hasOneBlock_ = true;
  Phrases phrases_;
  std::vector<std::pair<std::string, std::uint32_t>> shared_;  ///< Arrays, and an element's size.
};

}  // namespace

void useCudaWords(plan::Result& result, const plan::Plan& plan,
                  std::span<const ir::Function* const> code) {
  if (std::ranges::none_of(code, &ir::Function::isCuda)) return;
  const Rewording rewording(plan, code, plan::Launch::Role::Kernel);
  const Rewording ofReference(plan, code, plan::Launch::Role::Reference);
  // That is no assumption, but a part of the language.
  std::erase(result.assumptions, "sub-groups are runs of 32 consecutive work-items");
  for (std::string& text : result.assumptions) rewording.applyToAssumption(text);
  for (std::string& text : result.coverage.arguments) rewording.apply(text);
  for (plan::Finding& finding : result.findings)
    (finding.inReference ? ofReference : rewording).apply(finding);
}

}  // namespace clprove::driver
