#include "cli/starter_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace clprove::cli {
namespace {

using Kind = ir::Parameter::Kind;

/// What OpenCL C allows as a name, but C++ or the starter model does not.
constexpr std::string_view kTakenNames =
    " alignas alignof and and_eq asm bitand bitor catch class compl concept consteval constexpr "
    "constinit decltype delete explicit export friend mutable namespace new noexcept not not_eq "
    "nullptr operator or or_eq protected public requires template this throw try typeid typename "
    "using virtual xor xor_eq errno stdin stdout stderr linux unix EOF "
    "model kernel pack std groups items Half ";

std::string variableFor(const ir::Function& kernel, std::string name) {
  const auto isParameter = [&](const ir::Parameter& other) { return other.name == name; };
  if (kTakenNames.find(" " + name + " ") == std::string_view::npos) return name;
  do {
    name += '_';
  } while (std::any_of(kernel.parameters.begin(), kernel.parameters.end(), isParameter));
  return name;
}

std::string stringLiteral(const std::string& text) {
  std::string literal = "\"";
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte < ' ' || byte > '~') {
      literal += fmt::format("\\{:03o}", byte);
    } else {
      literal += fmt::format("{}{}", character == '"' || character == '\\' ? "\\" : "", character);
    }
  }
  return literal + "\"";
}

std::string typeOf(term::Scalar scalar) {
  if (scalar.type == term::kF16) return "Half";
  if (scalar.type.isFloat()) return scalar.type == term::kF32 ? "float" : "double";
  return fmt::format("std::{}int{}_t", scalar.isSigned ? "" : "u", scalar.type.bytes() * 8);
}

class ModelWriter {
 public:
  explicit ModelWriter(const ir::Function& kernel) : kernel_(kernel) {
    const std::array<std::uint64_t, 3> local =
        kernel.requiredLocalSize.value_or(std::array<std::uint64_t, 3>{16, 1, 1});
    std::vector<std::string> global{fmt::format("groups * {}", local[0])};
    std::vector<std::string> sizes{std::to_string(local[0])};
    for (std::size_t axis = 1; axis < dimensions(local); ++axis) {
      global.push_back(sizes.emplace_back(std::to_string(local[axis])));
    }
    groupSize_ = local[0] * local[1] * local[2];
    arguments_ = {"{" + join(global, ", ") + "}", "{" + join(sizes, ", ") + "}"};
    for (const ir::Parameter& parameter : kernel.parameters) add(parameter);
  }

  [[nodiscard]] std::string text(const Program& program) const {
    std::string options;
    for (const std::string& option : program.options) {
      options += fmt::format(".withOption({})", stringLiteral(option));
    }
    return fmt::format(
        "\nCLPROVE_MODEL({0}) {{\n"
        "  const int groups = model.sweep(\"groups\", {{1, 4}});\n"
        "  [[maybe_unused]] const int items = groups * {1};\n\n"
        "  // Make these the sizes and values that the host uses. A buffer that must be written\n"
        "  // in full is a model.output; model.scalar gives a number any value.\n{2}\n"
        "  const auto kernel = model.kernel({3}, \"{0}\"){4};\n"
        "  kernel.launch({5});\n\n"
        "  // So far this proves safety. State the result too, as in:\n"
        "  // for (int i = 0; i < items; ++i) model.ensure({6}[i] == ...);\n}}\n",
        kernel_.name, groupSize_, declarations_, stringLiteral(fileName(program.path)), options,
        join(arguments_, ", "), output_);
  }

 private:
  /// As many as the required size has, or as the code asks about.
  [[nodiscard]] std::size_t dimensions(const std::array<std::uint64_t, 3>& local) const {
    std::uint64_t count = local[2] > 1 ? 3 : local[1] > 1 ? 2 : 1;
    for (const ir::Instruction& instruction : kernel_.code) {
      if (instruction.opcode != ir::Opcode::Id || instruction.operands.empty()) continue;
      const std::uint64_t axis = kernel_.registers[instruction.operands[0]].constant.value_or(0);
      if (axis < local.size()) count = std::max(count, axis + 1);
    }
    return count;
  }

  void add(const ir::Parameter& parameter) {
    if (parameter.kind == Kind::Image) {
      throw Error(fmt::format("'{}' is an image, which models cannot pass; use 'clprove check'",
                              parameter.name));
    }
    const term::Layout& layout = parameter.layout;
    const std::string type = typeOf(layout.cell());
    const std::uint64_t cells = layout.size / layout.cell().type.bytes();
    if (parameter.kind == Kind::Pointer && parameter.space == ir::Space::Local) {
      arguments_.push_back(fmt::format("local<{}>({})", type, groupSize_ * cells));
      return;
    }
    const std::string variable = arguments_.emplace_back(variableFor(kernel_, parameter.name));
    if (parameter.kind == Kind::Value) return addValue(parameter, variable);
    const bool isInput = parameter.isConst || parameter.space == ir::Space::Constant;
    if (!isInput) output_ = variable;
    declarations_ += fmt::format("  const auto {} = model.{}<{}>(\"{}\", {}items);\n", variable,
                                 isInput ? "input" : "inout", type, parameter.name,
                                 cells == 1 ? "" : fmt::format("{} * ", cells));
  }

  void addValue(const ir::Parameter& parameter, const std::string& variable) {
    const std::vector<term::Field>& fields = parameter.layout.fields;
    // A lone integer is most often a length.
    if (fields.size() == 1 && !fields[0].scalar.type.isFloat()) {
      declarations_ += fmt::format("  const {} {} = items;\n", typeOf(fields[0].scalar), variable);
      return;
    }
    std::vector<std::string> values;
    values.reserve(fields.size());
    for (const term::Field& field : fields) {
      values.push_back(fmt::format("model.scalar<{}>(\"{}{}\")", typeOf(field.scalar),
                                   parameter.name, field.path));
    }
    declarations_ += fmt::format(
        "  const auto {} = {};\n", variable,
        fields.size() == 1 ? values[0] : "pack(\n      " + join(values, ",\n      ") + ")");
  }

  const ir::Function& kernel_;
  std::uint64_t groupSize_ = 1;
  std::string declarations_;
  std::vector<std::string> arguments_;
  std::string output_ = "out";
};

}  // namespace

std::string starterModels(const Program& program, const std::vector<const ir::Function*>& kernels) {
  std::string text = "#include <clprove/model.hpp>\n#include <cstdint>\n";
  for (const ir::Function* kernel : kernels) text += ModelWriter(*kernel).text(program);
  return text;
}

}  // namespace clprove::cli
