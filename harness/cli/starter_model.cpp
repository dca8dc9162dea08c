#include "cli/starter_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "cli/check/arguments.hpp"
#include "cli/infer/inference.hpp"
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
    "model kernel pack std groups items Half BFloat16 ";

std::string variableFor(const ir::Function& kernel, std::string name) {
  const auto isParameter = [&](const ir::Parameter& other) { return other.name == name; };
  if (kTakenNames.find(" " + name + " ") == std::string_view::npos) return name;
  do {
    name += '_';
  } while (std::any_of(kernel.parameters.begin(), kernel.parameters.end(), isParameter));
  return name;
}

std::string identifierFor(std::string text) {
  std::erase_if(text, [](char character) {
    return std::string_view("]>) ").find(character) != std::string_view::npos;
  });
  std::ranges::replace_if(
      text, [](unsigned char character) { return std::isalnum(character) == 0; }, '_');
  return text;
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
  if (scalar.type == term::kBF16) return "BFloat16";
  if (scalar.type.isFloat()) return scalar.type == term::kF32 ? "float" : "double";
  return fmt::format("std::{}int{}_t", scalar.isSigned ? "" : "u", scalar.type.bytes() * 8);
}

constexpr std::uint64_t kGroups = 4;
constexpr std::uint64_t kWarp = 32;
constexpr std::uint64_t kWorkOfContract = 1 << 24;
/// Ends a range that the contract leaves open, since a model's buffers have a greatest size.
constexpr std::int64_t kUsualHigh = 1 << 15;

class ModelWriter {
 public:
  ModelWriter(const Program& program, const ir::Function& kernel, driver::Compiler& compiler)
      : kernel_(kernel) {
    std::array<std::uint64_t, 3> local =
        kernel.requiredLocalSize.value_or(std::array<std::uint64_t, 3>{16, 1, 1});
    if (!kernel.requiredLocalSize)
      std::fill(local.begin() + 1, local.begin() + dimensions(local), 4);
    if (kernel.isCuda && dimensions(local) == 1) local[0] = kernel.largestGroup.value_or(kWarp);
    if (local[0] * local[1] * local[2] > kernel.largestGroup.value_or(~std::uint64_t{0}))
      local = {*kernel.largestGroup, 1, 1};
    std::vector<std::string> global{kernel.isCuda ? "groups"
                                                  : fmt::format("groups * {}", local[0])};
    std::vector<std::string> sizes{std::to_string(local[0])};
    for (std::size_t axis = 1; axis < dimensions(local); ++axis) {
      sizes.push_back(std::to_string(local[axis]));
      global.push_back(kernel.isCuda ? "1" : sizes.back());
    }
    groupSize_ = local[0] * local[1] * local[2];
    arguments_ = {"{" + join(global, ", ") + "}", "{" + join(sizes, ", ") + "}"};
    for (const ir::Parameter& parameter : kernel.parameters) {
      if (parameter.kind == Kind::Image) {
        throw Error(fmt::format("'{}' is an image, which models cannot pass; use 'clprove check'",
                                parameter.name));
      }
    }
    sizes[0] = std::to_string(kGroups * local[0]);
    const Request request{.kernel = kernel.name,
                          .global = join(sizes, ","),
                          .local = Sizes{local, static_cast<unsigned>(sizes.size())},
                          .buildOptions = program.options};
    const Inference found = inferContract({request, program.path, program.text, {}}, compiler,
                                          Budget(), kWorkOfContract);
    isSafe_ = found.status >= Inference::Status::Safe;
    contract_ = found.contract;
    for (const ir::Parameter& parameter : kernel.parameters) declareValue(parameter);
    for (const Contract::Input& input : contract_.inputs) assumeClauses(input);
    for (const ir::Parameter& parameter : kernel.parameters) add(parameter);
    for (const auto& [index, fields] : packs_) {
      std::vector<std::string> ordered;
      ordered.reserve(fields.size());
      for (const auto& field : fields) ordered.push_back(field.second);
      declarations_ +=
          fmt::format("  const auto {} = pack({});\n",
                      variableFor(kernel_, kernel.parameters[index].name), join(ordered, ", "));
    }
  }

  [[nodiscard]] std::string text(const Program& program) const {
    std::string options;
    for (const std::string& option : program.options) {
      options += fmt::format(".withOption({})", stringLiteral(option));
    }
    return fmt::format(
        "\nCLPROVE_MODEL({9}) {{\n"
        "  const int groups = {7};\n"
        "  [[maybe_unused]] const int items = groups * {1};\n\n"
        "  // {8}\n"
        "  // Make them those of your host. A buffer that must be written in full is a "
        "model.output.\n{2}\n"
        "  const auto kernel = model.kernel({3}, \"{0}\"){4};\n"
        "  kernel.{10}({5});\n\n"
        "  // So far this proves safety. State the result too, as in:\n"
        "  // for (int i = 0; i < items; ++i) model.ensure({6}[i] == ...);\n}}\n",
        kernel_.name, groupSize_, declarations_, stringLiteral(fileName(program.path)),
        options + shared_, join(arguments_, ", "), output_, kGroups,
        isSafe_ ? "These sizes and ranges were inferred for this launch."
                : "These sizes and ranges are guesses: none were found that make this launch safe.",
        identifierFor(kernel_.name), kernel_.isCuda ? "launchGrid" : "launch");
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

  /// An expression of the contract, in C++ and with 64 bits.
  [[nodiscard]] std::string translated(std::string_view expression) const {
    const auto isInName = [](char character) {
      return std::isalnum(static_cast<unsigned char>(character)) != 0 ||
             std::string_view("_.[]").find(character) != std::string_view::npos;
    };
    std::string text;
    while (!expression.empty()) {
      const auto length = std::ranges::find_if_not(expression, isInName) - expression.begin();
      const std::string word(expression.substr(0, std::max<std::ptrdiff_t>(length, 1)));
      const auto scalar = scalars_.find(word);
      text +=
          scalar == scalars_.end() ? word : fmt::format("cast<std::int64_t>({})", scalar->second);
      expression.remove_prefix(word.size());
    }
    return text;
  }

  /// The last argument of a scalar or a buffer, with its comma.
  [[nodiscard]] std::string boundsOf(const std::string& name, term::Scalar scalar) const {
    for (const Contract::Input& input : contract_.inputs) {
      if (input.role.name != name) continue;
      std::int64_t high = input.high.value_or(std::min(kUsualHigh, greatestFor(input.role)));
      for (const summary::Clause& clause : input.clauses) {
        if (clause.kind == summary::Clause::Kind::AtMost && clause.uses.empty())
          high = std::min<std::int64_t>(high, std::stoll(clause.value));
      }
      return fmt::format(", Between<{}>{{{}, {}}}", typeOf(scalar), input.low.value_or(0), high);
    }
    return {};
  }

  void declareValue(const ir::Parameter& parameter) {
    if (parameter.kind != Kind::Value) return;
    const std::string variable = variableFor(kernel_, parameter.name);
    for (const term::Field& field : parameter.layout.fields) {
      // A struct that has only pointers has a byte in their place.
      if (std::ranges::any_of(kernel_.parameters, [&](const ir::Parameter& other) {
            return other.origin == ir::Parameter::Origin::Member && other.offset == field.offset &&
                   &kernel_.parameters[other.owner] == &parameter;
          }))
        continue;
      std::string own = identifierFor(variable + field.path);
      while (!field.path.empty() && findParameter(kernel_.parameters, own) != nullptr) own += '_';
      const std::string name = parameter.name + field.path;
      declarations_ += fmt::format("  const auto {} = model.scalar<{}>(\"{}\"{});\n", own,
                                   typeOf(field.scalar), name, boundsOf(name, field.scalar));
      scalars_[name] = own;
      if (own != variable)
        packs_[&parameter - kernel_.parameters.data()].emplace(field.offset, own);
    }
  }

  void assumeClauses(const Contract::Input& input) {
    using enum summary::Clause::Kind;
    for (const summary::Clause& clause : input.clauses) {
      if (input.role.isTable || (clause.kind == AtMost && clause.uses.empty())) continue;
      const std::string condition =
          clause.kind == MultipleOf
              ? fmt::format("{} % {} == 0", clause.name, clause.value)
              : fmt::format("{} {} {}", clause.name,
                            clause.kind == AtLeast ? ">=" : "<=", clause.value);
      declarations_ +=
          fmt::format("  model.assume({}, {});\n", translated(condition), stringLiteral(condition));
    }
  }

  void add(const ir::Parameter& parameter) {
    using Origin = ir::Parameter::Origin;
    if (parameter.origin == Origin::Variable) return;
    const term::Layout& layout = parameter.layout;
    const std::string type = typeOf(layout.cell());
    const std::uint64_t cells = layout.size / layout.cell().type.bytes();
    const auto needed = contract_.sizes.find(parameter.name);
    const std::string count =
        needed == contract_.sizes.end() ? "items" : translated(needed->second);
    if (parameter.kind == Kind::Pointer && parameter.space == ir::Space::Local) {
      const std::uint64_t elements = count.find_first_not_of("0123456789") == std::string::npos
                                         ? std::stoull(count)
                                         : groupSize_;
      if (parameter.origin == Origin::DynamicShared) {
        shared_ = fmt::format(".withSharedBytes({})", elements * layout.size);
      } else {
        arguments_.push_back(fmt::format("local<{}>({})", type, elements * cells));
      }
      return;
    }
    const std::string variable = identifierFor(variableFor(kernel_, parameter.name));
    if (parameter.origin == Origin::Member) {
      packs_[parameter.owner].emplace(parameter.offset, variable);
    } else {
      arguments_.push_back(variable);
    }
    if (parameter.kind == Kind::Value) return;
    const bool isInput = parameter.isConst || parameter.space == ir::Space::Constant;
    if (!isInput) output_ = variable;
    declarations_ += fmt::format("  const auto {} = model.{}<{}>(\"{}\", {}{});\n", variable,
                                 isInput ? "input" : "inout", type, parameter.name,
                                 cells == 1 ? count : fmt::format("{} * ({})", cells, count),
                                 boundsOf(parameter.name, layout.cell()));
  }

  const ir::Function& kernel_;
  Contract contract_;
  bool isSafe_ = false;
  std::map<std::string, std::string> scalars_;  ///< The variable of each, by its name in flags.
  std::uint64_t groupSize_ = 1;
  std::string declarations_;
  std::vector<std::string> arguments_;
  std::map<std::size_t, std::multimap<std::uint32_t, std::string>>
      packs_;  ///< By parameter and offset.
  std::string shared_;
  std::string output_ = "out";
};

}  // namespace

std::string starterModels(const Program& program, const std::vector<const ir::Function*>& kernels,
                          driver::Compiler& compiler) {
  std::string text = "#include <clprove/model.hpp>\n#include <cstdint>\n";
  for (const ir::Function* kernel : kernels)
    text += ModelWriter(program, *kernel, compiler).text(program);
  return text;
}

}  // namespace clprove::cli
