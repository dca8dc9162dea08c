#include "driver/application/command_use.hpp"

#include "driver/application/launch_plan.hpp"
#include "driver/application/launch_proof.hpp"

namespace clprove::driver {

CommandUse::CommandUse(Examination& examination, const capture::Party& party,
                       const capture::Use& use)
    : examination_(examination), party_(party), use_(use), mayDo_{!use.writes, use.writes, true} {
  if (party.launch.empty()) return;
  launch_ = capture::decode<capture::Launch>(party.launch);
  if (const auto found = examination.programs.find(party.build);
      found != examination.programs.end())
    program_ = &found->second;
  kernel_ = &kernelOf(launch_, program_, examination.compiler);
  if (use.argument >= kernel_->parameters.size())
    throw GaveUp(GaveUp::Reason::Unsupported, "Clang gives the kernel other parameters");
  mayDo_ = useOf(*kernel_, use.argument);
}

/// The kernel sees an image as rows of wide pixels, with nothing between them.
ByteSet CommandUse::inMemory(const ByteSet& ofArgument) const {
  const capture::Area& area = use_.area;
  const plan::Extent& image = launch_.arguments[use_.argument].image;
  ByteSet bytes;
  for (const ByteSet::Run& run : ofArgument.runs()) {
    if (!isImage()) {
      bytes.add({area.offset + run.first, area.offset + run.end});
      continue;
    }
    const std::uint64_t wide = parameter().layout.size;
    const std::uint64_t pixelBytes = area.size[0] / image[0];
    for (std::uint64_t pixel = run.first / wide; pixel * wide < run.end; ++pixel) {
      const std::uint64_t row = pixel / image[0];
      const std::uint64_t first = area.offset + pixel % image[0] * pixelBytes +
                                  row % image[1] * area.rowPitch + row / image[1] * area.slicePitch;
      bytes.add({first, first + pixelBytes});
    }
  }
  return bytes;
}

CommandUse::Touches CommandUse::touches(bool allGroups) const {
  if (kernel_ == nullptr) {
    const capture::Area& area = use_.area;
    Touch touch{.writes = use_.writes};
    for (std::uint64_t row = 0; row < area.size[1] * area.size[2]; ++row) {
      const std::uint64_t first =
          area.offset + row % area.size[1] * area.rowPitch + row / area.size[1] * area.slicePitch;
      touch.bytes.add({first, first + area.size[0]});
    }
    return {{std::move(touch)}};
  }
  const std::tuple key{party_.launch, party_.contents, allGroups};
  if (!examination_.footprints.contains(key)) {
    const plan::Plan plan = withContents(planLaunch(launch_, *program_, *kernel_),
                                         examination_.journal, party_.contents);
    examination_.footprints[key] = traceFootprint(
        {plan, examination_.compiler.code(plan), examination_.settings, examination_.budget},
        allGroups);
  }
  Footprint& footprint = examination_.footprints[key];
  const bool wasCaptured =
      std::ranges::all_of(party_.contents, [](const auto& blob) { return blob.has_value(); });
  Touches touches{
      {}, footprint.isInvariant || wasCaptured, footprint.isInvariant && footprint.isWhole};
  for (const Touch& touch : footprint.byParameter[parameter().name])
    touches.all.push_back({touch.site, touch.writes && mayDo_.writes,
                           touch.isAtomic && !mayDo_.hasGroupAtomics, inMemory(touch.bytes)});
  return touches;
}

bool CommandUse::avoids(ByteSet::Run bytes, bool onlyWrites) const {
  const capture::Area& area = use_.area;
  if ((onlyWrites && !mayDo_.writes) || bytes.end <= area.offset || bytes.first >= area.end())
    return true;
  if (kernel_ == nullptr || isImage()) return false;
  plan::Plan plan = planLaunch(launch_, *program_, *kernel_);
  auto& prohibitions =
      std::get<plan::BufferArgument>(plan.launches[0].arguments[use_.argument]).prohibitions;
  plan::Prohibition prohibition{true, std::max(bytes.first, area.offset) - area.offset,
                                std::min(bytes.end, area.end()) - area.offset};
  prohibitions.push_back(prohibition);
  prohibition.ofWrites = false;
  if (!onlyWrites) prohibitions.push_back(prohibition);
  // A waiver would cover the prohibitions too.
  plan::Settings settings = examination_.settings;
  std::erase_if(settings.waivers, [](const plan::Waiver& waiver) {
    return waiver.kind == plan::Kind::UndefinedBehavior;
  });
  return prove::prove({plan, examination_.compiler.code(plan), settings, examination_.budget})
             .verdict == plan::Verdict::Proved;
}

std::string CommandUse::cellAt(std::uint64_t offset) const {
  if (kernel_ == nullptr) return "";
  if (isImage()) return "a pixel of " + parameter().name;
  return parameter().name +
         parameter().layout.describe(static_cast<std::int64_t>(offset - use_.area.offset));
}

}  // namespace clprove::driver
