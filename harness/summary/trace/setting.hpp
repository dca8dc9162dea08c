#pragma once

#include <set>
#include "explore/execution.hpp"
#include "summary/trace/symbols.hpp"

namespace clprove::summary {

/// What is pinned of a plan; all else stays open.
struct Pins {
  term::Assignment scalars;
  std::optional<plan::Extent> localSize;  ///< Of each kernel that is given none.
  std::uint32_t subGroupSize = 1;
  std::set<std::uint32_t> filled;  ///< The outputs that earlier launches have written whole.
};

/// Whether a launch starts on the memory that the other has left.
bool follows(const plan::Plan& plan, std::uint32_t launch, std::uint32_t other);

/// A launch's index space and one arbitrary work-item in it, as 64-bit terms.
class IndexSpace {
 public:
  /// A kernel that cannot tell its groups gets groups of one, in which nothing orders anything.
  IndexSpace(explore::Session& session, Symbols& symbols, const plan::Launch& launch,
             const plan::OpenExtent& globalSize, const ir::Function& function, const Pins& pins);

  [[nodiscard]] Term answer(ir::Query query, std::uint64_t dimension) const;

  [[nodiscard]] std::uint32_t subGroupSize() const { return subGroupSize_; }

  plan::OpenExtent global;
  plan::OpenExtent local;  ///< Of a full group.
  plan::OpenExtent groups;
  plan::OpenExtent localId;
  plan::OpenExtent groupId;
  std::vector<Term> premises;  ///< On the sizes.
  std::vector<Term> validity;  ///< On the ids.

 private:
  [[nodiscard]] Term sizeOfGroup(unsigned dimension) const;
  [[nodiscard]] Term number(std::uint64_t value) const {
    return terms_.constant(term::kI64, value);
  }

  term::Store& terms_;
  const plan::Geometry& geometry_;
  std::uint32_t subGroupSize_;
  bool mayBePartial_ = false;
};

/// What an object of the code is in a launch.
struct Memory {
  const ir::Object* object = nullptr;
  ir::Space space = ir::Space::Private;
  bool isNull = false;
  bool isImage = false;
  bool isWritten = false;    ///< By this launch, under any name.
  std::uint32_t region = 0;  ///< The first object that is the same buffer.
  std::uint64_t start = 0;   ///< In that buffer.
  Term bytes = kNone;        ///< Unless the size is to be inferred.
  std::uint32_t alignment = 1;
  const plan::Buffer* input = nullptr;  ///< Says what it holds at the start, if that is known.
  std::span<const std::uint8_t> fixed;  ///< Likewise.
  bool startsUnwritten = false;
  std::optional<std::uint32_t> buffer;  ///< The plan's.

  [[nodiscard]] bool isShared() const { return space != ir::Space::Private; }
};

/// One launch of a plan, with its terms pinned.
class Setting {
 public:
  /// A precondition takes the work-item of the kernel `host`, which must outlive it.
  Setting(explore::Session& shared, const plan::Plan& whole, std::uint32_t index,
          const std::vector<const ir::Function*>& functions, const Pins& given,
          Setting* host = nullptr);

  Term pinned(Term term) { return pin_(term); }
  /// The initial value of a cell of an input.
  Term cellOf(const plan::Buffer& buffer, Term index);

  explore::Session& session;
  term::Store& terms;
  const plan::Plan& plan;
  std::uint32_t launch;
  const explore::Code& code;
  term::Assignment pins;
  std::set<std::uint32_t> filled;  ///< See Pins.

 private:
  term::Substitution pin_;
  std::optional<Symbols> ownSymbols_;
  std::optional<IndexSpace> ownSpace_;

  void bind(std::uint32_t object, const std::vector<const ir::Function*>& functions);
  void bindArguments();
  Term bytesOf(Term count, std::uint32_t unit, const std::string& name);

 public:
  Symbols& symbols;
  const IndexSpace& space;
  std::vector<Memory> memories;  ///< By object.
  std::vector<std::pair<ir::Reg, Term>> arguments;
  std::vector<Term> premises;  ///< What holds of the inputs, and of the work-item if they say so.
  std::vector<std::string> notes;  ///< Assumptions for the verdict.
  bool comparesResults = true;
};

}  // namespace clprove::summary
