#include "driver/application/saved_launch.hpp"

#include <fmt/core.h>

#include <map>

#include "capture/device_names.hpp"
#include "device/directives.hpp"
#include "device/source.hpp"
#include "driver/geometry.hpp"
#include "driver/instrumentation.hpp"
#include "support/text.hpp"

namespace clprove::driver {
namespace {

constexpr std::uint64_t kMaxListedValues = 1 << 14;

using Words = std::vector<std::string>;

void addFlag(Words& words, const char* flag, const std::string& value) {
  words.insert(words.end(), {flag, quoteWord(value)});
}

/// The fields of each element, as --arg takes them.
std::string listValues(const term::Layout& element, const device::Bytes& bytes) {
  Words values;
  for (std::uint64_t start = 0; start + element.size <= bytes.size(); start += element.size)
    for (const term::Field& field : element.fields)
      values.push_back(term::formatValue(
          field.scalar, device::load(bytes, start + field.offset, field.scalar.type)));
  return join(values, ",");
}

/// Makes the macros that the text tests what they were on the device.
Words macroFlags(const Program& program, const std::string& text) {
  std::set<std::string> tested;
  for (const device::LogicalLine& line : device::logicalLines(text))
    for (const std::string& name : line.testedNames()) tested.insert(name);
  tested.merge(capture::deviceNames({.text = text}));
  Words words;
  for (const std::string& macro : program.deviceMacros.value_or(Words{}))
    if (tested.contains(macro.substr(0, macro.find('=')))) addFlag(words, "-D", macro);
  return words;
}

/// The source's own lines would be checks of their own, of other launches.
std::string withoutCheckLines(std::string text) {
  for (std::size_t at = 0; (at = text.find("//", at)) != std::string::npos; at += 2) {
    const std::string_view comment = trim(std::string_view(text).substr(at + 2));
    if (comment.starts_with("check") && trim(comment.substr(5)).starts_with(':'))
      text.insert(at + 2, " former");
  }
  return text;
}

class CheckLine {
 public:
  CheckLine(const plan::Plan& plan, const ir::Function& kernel, const Recorded& recorded,
            const Trust& trust, const capture::Contents& contents)
      : recorded_(recorded), trust_(trust), contents_(contents) {
    const plan::Geometry& geometry = plan.launches[0].geometry;
    const auto addExtent = [&](const char* flag, const plan::Extent& extent) {
      addFlag(words, flag, formatExtent(extent, geometry.dimensions));
    };
    addFlag(words, "--kernel", kernel.name);
    addExtent("--global", geometry.global);
    if (geometry.local) addExtent("--local", *geometry.local);
    if (geometry.offset != plan::Extent{}) addExtent("--offset", geometry.offset);
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i)
      add(kernel.parameters[i], recorded.distinct.launch.arguments[i]);
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
      const auto* buffer = std::get_if<plan::BufferArgument>(&plan.launches[0].arguments[i]);
      if (buffer == nullptr) continue;
      const ParameterUse use = useOf(kernel, i);
      for (const plan::Prohibition& prohibition : buffer->prohibitions)
        if (prohibition.ofWrites ? use.writes : use.reads)
          caveats.push_back("this was undefined: a " + prohibition.offence);
    }
  }

  Words words;
  Words caveats;  ///< What flags cannot say.

 private:
  void add(const ir::Parameter& parameter, const capture::Argument& given) {
    using Given = capture::Argument::Kind;
    const std::string is = parameter.name + "=";
    if (parameter.kind == ir::Parameter::Kind::Value) {
      device::Bytes value = given.value;
      value.resize(parameter.layout.size);
      addFlag(words, "--arg", is + listValues(parameter.layout, value));
    } else if (parameter.space == ir::Space::Local) {
      addFlag(words, "--buffer", is + std::to_string(given.bytes / parameter.layout.size));
    } else if (given.kind == Given::Image) {
      addFlag(words, "--buffer", is + formatExtent(given.image, given.image[2] > 1 ? 3 : 2));
    } else if (given.kind == Given::Memory) {
      addMemory(parameter, given);
    } else {
      addFlag(words, "--arg", is + "NULL");
    }
  }

  void addMemory(const ir::Parameter& parameter, const capture::Argument& given) {
    const std::string is = parameter.name + "=";
    if (given.origin != 0)
      caveats.push_back(
          fmt::format("{} pointed at byte {} of its buffer", parameter.name, given.origin));
    const auto [first, isFirst] = firstUse_.try_emplace(given.region, parameter.name, &given);
    const auto& [otherName, other] = first->second;
    if (!isFirst && other->offset == given.offset && other->bytes == given.bytes)
      return addFlag(words, "--arg", is + otherName);
    if (!isFirst)
      caveats.push_back(fmt::format("{} overlapped a part of {}", parameter.name, otherName));
    const std::uint64_t count = given.bytes / parameter.layout.size;
    addFlag(words, "--buffer", is + std::to_string(count));

    if (!trust_.contains(parameter.name)) return;
    const auto& blob = contents_.before[given.region];
    if (!blob || count * parameter.layout.fields.size() > kMaxListedValues) {
      caveats.push_back(fmt::format("the contents of {} were trusted", parameter.name));
      return;
    }
    const std::string bytes = recorded_.journal.get(*blob).substr(given.offset, given.bytes);
    addFlag(words, "--arg", is + listValues(parameter.layout, {bytes.begin(), bytes.end()}));
  }

  const Recorded& recorded_;
  const Trust& trust_;
  const capture::Contents& contents_;
  std::map<std::uint32_t, std::pair<std::string, const capture::Argument*>> firstUse_;
};

}  // namespace

std::string savedLaunch(const plan::Plan& plan, const ir::Function& kernel,
                        const std::vector<Recorded>& launches, const Trust& trust) {
  const Program& program = plan.programs[0];
  std::set<std::string> header;
  std::string text = device::selfContainedText(program);
  for (const LinkedUnit& unit : program.linked)
    text += device::selfContainedText({.path = unit.path,
                                       .text = unit.text,
                                       .options = unit.options,
                                       .includes = program.includes});
  if (!program.linked.empty())
    header.insert(
        "// Unlike here, in the application the parts of the source were compiled apart.\n");

  Words options = macroFlags(program, text);
  for (const std::string& option : program.options)
    if (option.starts_with("-cl-")) options.push_back(quoteWord(option));
  for (const Recorded& recorded : launches) {
    for (const capture::Contents& contents : recorded.distinct.contents) {
      CheckLine line(plan, kernel, recorded, trust, contents);
      line.words.insert(line.words.end(), options.begin(), options.end());
      header.insert("// check: " + join(line.words, " ") + "\n");
      for (const std::string& caveat : line.caveats)
        header.insert("// Unlike here, in the application " + caveat + ".\n");
    }
  }

  return std::string(kSavedLaunchMark) + join({header.begin(), header.end()}, "") +
         withoutCheckLines(std::move(text));
}

}  // namespace clprove::driver
