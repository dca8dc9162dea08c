#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "explore/execution.hpp"
#include "prove/task.hpp"

namespace clprove::prove {

/// What must hold at the end of one schedule: the plan's claims, the postconditions, equality with
/// the reference, and that outputs were written.
class Goals {
 public:
  enum class Source : std::uint8_t { Claim, Postcondition, Reference, Output };

  /// What a partition of a launch did about an element that either side wrote.
  static constexpr char kLeftToOthers = 1;
  static constexpr char kCompared = 2;
  using Comparisons = std::map<std::uint32_t, std::string>;  ///< By buffer and element.

  /// With `share`, only what the kernel wrote is compared with the reference, and noted there.
  Goals(const Task& task, explore::Context& context, explore::Execution& execution,
        explore::World& world, Comparisons* share = nullptr);

  /// Those whose sides are not the same term, or are one that is computed with floats.
  [[nodiscard]] const std::vector<solver::Equation>& open() const { return equations_; }
  [[nodiscard]] std::uint64_t total() const { return total_; }
  [[nodiscard]] bool involvesFloats() const { return involvesFloats_; }

  // These describe the open goal of that number.
  [[nodiscard]] Source sourceOf(std::size_t goal) const { return origins_[goal].source; }
  [[nodiscard]] term::Scalar scalarOf(std::size_t goal) const { return origins_[goal].scalar; }
  [[nodiscard]] std::optional<term::Tolerance> toleranceOf(std::size_t goal) const;
  [[nodiscard]] std::string nameOf(std::size_t goal) const;
  [[nodiscard]] plan::Label labelOf(std::size_t goal) const;

 private:
  struct Origin {
    Source source;
    term::Scalar scalar;
    std::uint32_t index;  ///< Of the claim, the postcondition or the buffer.
    std::uint64_t offset = 0;
  };

  [[nodiscard]] const std::vector<plan::Claim>& claims() const {
    return task_.plan.loops.empty() ? task_.plan.claims : unrolled_;
  }
  void add(term::Term actual, term::Term expected, const Origin& origin);
  [[nodiscard]] bool isComputedWithFloats(term::Term term) const;
  void compareBuffer(std::uint32_t buffer);
  bool isData(std::uint32_t buffer, explore::Value offset, term::Type type, explore::Value theirs,
              term::Term guard);
  void compareElement(std::uint32_t buffer, explore::Value start, term::Term guard);
  void requireWritten(std::uint32_t buffer);

  const Task& task_;
  explore::Context& context_;
  explore::Execution& execution_;
  explore::World& world_;
  Comparisons* share_;
  std::vector<plan::Claim> unrolled_;
  std::vector<term::Field> fields_;  ///< Of the buffer that is being compared, then its padding.
  std::vector<solver::Equation> equations_;
  std::vector<Origin> origins_;
  std::uint64_t total_ = 0;
  bool involvesFloats_ = false;
  bool keepsFloats_;
};

/// By buffer: whether it must end equal to the reference's.
std::vector<bool> comparedBuffers(const Task& task);
/// The inputs that a reference is given, or that the claims' own side of an equation reads.
std::vector<term::SymbolId> inputsOfReference(const Task& task);
/// Which of the plan's floats are bounded, by a range or an assumption.
struct FloatInputs {
  bool someHaveRange = false;
  bool someLackRange = false;
};
FloatInputs floatInputsOf(const Task& task);
/// Whether the kernels must write all of it.
bool isOutput(const Task& task, const plan::Buffer& buffer);
/// Whether the plan has buffers that must be written.
bool hasOutputs(const Task& task);
/// Whether the plan asks for more than safety.
bool hasGoals(const Task& task);
/// The view in which results are compared.
term::View resultView(const Task& task);
/// The key under which a wrong result is reported.
explore::FaultKey wrongResultKey(const Task& task);

}  // namespace clprove::prove
