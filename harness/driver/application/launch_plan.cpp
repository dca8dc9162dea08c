#include "driver/application/launch_plan.hpp"

#include <fmt/core.h>

#include "device/run_file.hpp"
#include "driver/geometry.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::driver {
namespace {

using Given = capture::Argument::Kind;

class Binder {
 public:
  Binder(const capture::Launch& launch, plan::Plan& plan)
      : launch_(launch), plan_(plan), terms_(*plan.terms) {
    plan.buffers.resize(launch.regions.size());
  }

  plan::Argument bind(const ir::Parameter& parameter, const capture::Argument& given) {
    if (parameter.kind == ir::Parameter::Kind::Value) {
      if (given.kind == Given::Value && given.value.size() >= parameter.layout.size)
        return bindValue(parameter, given.value);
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
  plan::ValueArgument bindValue(const ir::Parameter& parameter, const device::Bytes& bytes) {
    plan::ValueArgument argument;
    std::vector<std::string> shown;
    for (const term::Field& field : parameter.layout.fields) {
      const std::uint64_t bits = device::load(bytes, field.offset, field.scalar.type);
      argument.fields.push_back(terms_.constant(field.scalar.type, bits));
      shown.push_back(term::formatValue(field.scalar, bits));
    }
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
    facts_.push_back(fact);

    plan::BufferArgument argument{given.region, given.offset, given.bytes, given.image};
    if (given.bytes == terms_.immediate(buffer.count) * buffer.element.size) argument.bytes.reset();
    return argument;
  }

  const capture::Launch& launch_;
  plan::Plan& plan_;
  term::Store& terms_;
  std::vector<std::string> facts_;
};

plan::Plan planOrThrow(const capture::Launch& launch, const Program& program, Compiler& compiler) {
  const ir::Function& kernel = compiler.kernel(program, launch.kernel);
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

  Binder binder(launch, plan);
  for (std::size_t i = 0; i < launch.arguments.size(); ++i)
    planned.arguments.push_back(binder.bind(kernel.parameters[i], launch.arguments[i]));
  if (!binder.facts().empty()) plan.assumptions.push_back({.text = join(binder.facts(), "; ")});
  if (!program.deviceMacros)
    plan.assumptions.push_back(
        {.text = "the device, which would not tell its macros, has those of a plain one"});
  plan.launches.push_back(std::move(planned));
  return plan;
}

}  // namespace

plan::Plan planLaunch(const capture::Launch& launch, const Program& program, Compiler& compiler) {
  try {
    return planOrThrow(launch, program, compiler);
  } catch (const BuildError& error) {
    throw GaveUp(GaveUp::Reason::Unsupported,
                 fmt::format("the device built this program, but Clang does not: {}", error.what()),
                 "keep to standard OpenCL C", error.location);
  }
}

}  // namespace clprove::driver
