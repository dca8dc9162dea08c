#include "driver/application/launch_plan.hpp"

#include <fmt/core.h>

#include "device/run_file.hpp"
#include "driver/geometry.hpp"
#include "driver/instrumentation.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::driver {
namespace {

using Given = capture::Argument::Kind;

class Binder {
 public:
  Binder(const capture::Launch& launch, const ir::Function& kernel, plan::Plan& plan)
      : launch_(launch), kernel_(kernel), plan_(plan), terms_(*plan.terms) {
    plan.buffers.resize(launch.regions.size());
  }

  plan::Argument bind(std::size_t index, bool isStated) {
    const ir::Parameter& parameter = kernel_.parameters[index];
    const capture::Argument& given = launch_.arguments[index];
    if (parameter.kind == ir::Parameter::Kind::Value) {
      if (given.kind == Given::Value && given.value.size() >= parameter.layout.size)
        return bindValue(parameter, given.value, isStated);
    } else if (parameter.space == ir::Space::Local) {
      if (given.kind == Given::Size) {
        facts_.push_back(fmt::format("{} has {} bytes", parameter.name, given.bytes));
        return plan::LocalArgument{terms_.constant(term::kI64, given.bytes)};
      }
    } else if (given.kind == Given::Memory || given.kind == Given::Image) {
      return bindMemory(parameter, given);
    } else if (given.kind == Given::Size || given.value == device::Bytes(sizeof(void*))) {
      facts_.push_back(parameter.name + " is NULL");
      return plan::NullArgument{};
    }
    throw GaveUp(
        GaveUp::Reason::Unsupported,
        fmt::format("the argument for '{}' is of a kind that is not captured", parameter.name));
  }

  /// What the arguments are, in words.
  [[nodiscard]] const std::vector<std::string>& facts() const { return facts_; }

 private:
  plan::ValueArgument bindValue(const ir::Parameter& parameter, const device::Bytes& bytes,
                                bool isStated) {
    plan::ValueArgument argument;
    std::vector<std::string> shown;
    for (const term::Field& field : parameter.layout.fields) {
      const std::uint64_t bits = device::load(bytes, field.offset, field.scalar.type);
      argument.fields.push_back(terms_.constant(field.scalar.type, bits));
      shown.push_back(term::formatValue(field.scalar, bits));
    }
    if (isStated)
      facts_.push_back(fmt::format("{} = {}", parameter.name,
                                   shown.size() == 1 ? shown[0] : "(" + join(shown, ", ") + ")"));
    return argument;
  }

  plan::BufferArgument bindMemory(const ir::Parameter& parameter, const capture::Argument& given) {
    plan::Buffer& buffer = plan_.buffers.at(given.region);
    const std::uint64_t size = parameter.layout.size;
    std::string fact = fmt::format("{} has {} elements", parameter.name, given.bytes / size);
    if (given.bytes % size != 0) fact = fmt::format("{} has {} bytes", parameter.name, given.bytes);
    if (buffer.count == term::kNone) {
      buffer.name = parameter.name;
      buffer.element = parameter.layout;
      buffer.count = terms_.constant(term::kI64, (launch_.regions[given.region] + size - 1) / size);
      buffer.contents = terms_.addSymbol(
          {.name = parameter.name, .scalar = parameter.layout.cell(), .isArray = true});
    } else {
      fact += ", and shares its memory with " + buffer.name;
    }
    if (given.offset != 0) fact += fmt::format(", from byte {} of that memory", given.offset);
    if (given.origin != 0)
      fact += fmt::format(
          " in its allocation, and points at byte {}; findings count from its start", given.origin);
    facts_.push_back(fact);

    plan::BufferArgument argument{given.region, given.offset, given.bytes, given.image};
    if (given.bytes == terms_.immediate(buffer.count) * buffer.element.size) argument.bytes.reset();
    argument.origin = given.origin;
    argument.prohibitions = prohibitionsOf(parameter.name, given);
    return argument;
  }

  [[nodiscard]] std::vector<plan::Prohibition> prohibitionsOf(
      const std::string& name, const capture::Argument& given) const {
    std::vector<plan::Prohibition> all;
    if (given.access == capture::Argument::Access::ReadOnly)
      all.push_back({.ofWrites = true,
                     .offence = "write to " + name + ", which was created with CL_MEM_READ_ONLY"});
    if (given.access == capture::Argument::Access::WriteOnly)
      all.push_back({.offence = "read of " + name + ", which was created with CL_MEM_WRITE_ONLY"});
    // Of an image and the memory that it was made from, only reading both is defined. The rule is
    // put on the buffer, where it can be exact to the byte.
    for (const capture::Argument::Alias& alias : given.aliases) {
      if (launch_.arguments[alias.argument].kind != Given::Image) continue;
      const ParameterUse image = useOf(kernel_, alias.argument);
      for (const bool writes : {true, false})
        if (image.writes || (writes && image.reads))
          all.push_back(
              {writes, alias.first, alias.end,
               fmt::format("{} {}, while the kernel {} the image {}, which was made from "
                           "the same memory",
                           writes ? "write to" : "read of", name, image.writes ? "writes" : "reads",
                           kernel_.parameters[alias.argument].name)});
    }
    return all;
  }

  const capture::Launch& launch_;
  const ir::Function& kernel_;
  plan::Plan& plan_;
  term::Store& terms_;
  std::vector<std::string> facts_;
};

}  // namespace

const ir::Function& kernelOf(const capture::Launch& launch, const Program* program,
                             Compiler& compiler) {
  if (program == nullptr)
    throw GaveUp(
        GaveUp::Reason::Unsupported,
        "the program was made from a binary, and this run did not build that from source",
        "if it comes from a cache, add --rebuild, which has the application build it anew");
  try {
    return compiler.kernel(*program, launch.kernel);
  } catch (const BuildError& error) {
    throw GaveUp(GaveUp::Reason::Unsupported,
                 fmt::format("the device built this program, but Clang does not: {}", error.what()),
                 "keep to standard OpenCL C", error.location);
  }
}

plan::Plan planLaunch(const capture::Launch& launch, const Program& program,
                      const ir::Function& kernel, const std::set<std::size_t>& unstated) {
  if (kernel.parameters.size() != launch.arguments.size())
    throw GaveUp(GaveUp::Reason::Unsupported,
                 "the device's compiler gives the kernel other parameters than Clang does");
  plan::Plan plan{.programs = {program}};
  plan::Launch planned{.function = launch.kernel};
  try {
    planned.geometry = checkedGeometry(launch.geometry, kernel);
  } catch (const Error& error) {
    throw GaveUp(GaveUp::Reason::Limit, error.what());
  }
  plan.assumptions.push_back({.text = describeLaunch(planned.geometry)});

  Binder binder(launch, kernel, plan);
  for (std::size_t i = 0; i < launch.arguments.size(); ++i)
    planned.arguments.push_back(binder.bind(i, !unstated.contains(i)));
  if (!binder.facts().empty()) plan.assumptions.push_back({.text = join(binder.facts(), "; ")});
  if (!program.deviceMacros)
    plan.assumptions.push_back(
        {.text = "the device, which would not tell its macros, has those of a plain one"});
  plan.launches.push_back(std::move(planned));
  return plan;
}

}  // namespace clprove::driver
