#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "support/program.hpp"
#include "support/source_location.hpp"
#include "term/layout.hpp"
#include "term/store.hpp"
#include "term/tolerance.hpp"

namespace clprove::plan {

using Extent = std::array<std::uint64_t, 3>;

/// 64-bit terms over scalar inputs, one for each dimension.
using OpenExtent = std::array<term::Term, 3>;

struct Geometry {
  unsigned dimensions = 1;
  Extent global{1, 1, 1};
  /// Without it, every size that a runtime may choose. If it does not divide `global`, the last
  /// groups are smaller; whoever builds the plan checks that the language allows that.
  std::optional<Extent> local;
  Extent offset{0, 0, 0};
};

/// Bounds on `count` neighbouring fields of one type, in every element of a buffer.
struct FieldBound {
  std::uint32_t offset = 0;
  std::uint32_t count = 1;
  term::Scalar scalar;
  std::array<term::Term, 2> ends{};  ///< Like Buffer::bounds.

  [[nodiscard]] std::uint64_t bytes() const { return std::uint64_t{count} * scalar.type.bytes(); }
};

/// Global or constant memory. Distinct buffers do not alias.
struct Buffer {
  std::string name;
  term::Layout element;
  /// In elements: a 64-bit term over scalar inputs. With kNone the result states the size needed.
  term::Term count = term::kNone;
  /// The initial contents, in cells of `element.cell()`. If its role is Uninitialized the buffer
  /// is an output, all of which must be written.
  term::SymbolId contents = 0;
  std::vector<std::uint8_t> fixed;  ///< If not empty, the whole initial contents instead.
  /// The least and the greatest value of a cell, as terms over scalar inputs. A cell of `contents`
  /// that lies outside stands for the nearer one.
  std::optional<std::array<term::Term, 2>> bounds;
  std::vector<FieldBound> fieldBounds;  ///< In place of those. They do not overlap.
};

struct ValueArgument {
  std::vector<term::Term> fields;  ///< One for each field of the parameter's layout.
};

/// Bytes that it is undefined to read, or to write, through one argument.
struct Prohibition {
  static constexpr std::uint64_t kToTheEnd = ~std::uint64_t{0};
  bool ofWrites = false;
  std::uint64_t first = 0;  ///< In the argument's part of its buffer.
  std::uint64_t end = kToTheEnd;
  std::string offence;  ///< The finding's message.
};

struct BufferArgument {
  std::uint32_t buffer = 0;
  std::uint64_t offset = 0;             ///< In bytes, for a part of the buffer.
  std::optional<std::uint64_t> bytes;   ///< The size of that part.
  Extent image{0, 0, 0};                ///< Width, height and depth, for an image.
  std::optional<OpenExtent> openImage;  ///< In place of those, if they follow the scalars.
  std::uint64_t origin = 0;             ///< The byte of the part that the pointer points at.
  std::vector<Prohibition> prohibitions;
};

struct LocalArgument {
  term::Term bytes = term::kNone;  ///< Like Buffer::count.
};

struct NullArgument {};

using Argument = std::variant<ValueArgument, BufferArgument, LocalArgument, NullArgument>;

struct Launch {
  /// Launches run in the order of these roles, and in the plan's order within one.
  enum class Role : std::uint8_t {
    Precondition,  ///< Sees the initial memory, and only assumes.
    Kernel,
    /// Runs on its own copy of the initial memory. The buffers that it takes as non-const
    /// parameters must end equal to the kernels'.
    Reference,
    Postcondition,  ///< Sees the kernels' final memory, and only claims.
  };
  Role role = Role::Kernel;
  std::uint32_t program = 0;
  std::string function;
  Geometry geometry;
  std::vector<Argument> arguments;  ///< One for each parameter.
  /// The global size, if it follows the scalars. The geometry then has an upper bound, and the
  /// plan's assumptions say that the launch is a valid one.
  std::optional<OpenExtent> openGlobal;
};

/// Says that a symbol of role Snapshot is a buffer's contents, in cells, after a Kernel launch.
/// Claims and the arguments of later launches may use it.
struct Snapshot {
  term::SymbolId symbol = 0;
  std::uint32_t buffer = 0;
  std::uint32_t launch = 0;
};

/// A loop of a model whose count may follow the scalars. Its symbols have the role Choice, and
/// stand only in claims and in other loops.
struct Loop {
  /// What goes from one iteration to the next.
  struct Fold {
    term::SymbolId carried = 0;  ///< Stands within the loop,
    term::SymbolId result = 0;   ///< and this after it.
    term::Term first = term::kNone;
    term::Term next = term::kNone;
  };
  term::SymbolId index = 0;            ///< It has 64 bits, and counts from 0.
  term::Term count = term::kNone;      ///< Signed, of 64 bits, over scalars and outer indices.
  std::optional<std::uint32_t> outer;  ///< An earlier loop.
  std::optional<Fold> fold;
};

/// `actual` equals `expected`. A plain condition is `actual`, with kTrue expected.
struct Claim {
  term::Term actual = term::kNone;    ///< The side that reads snapshots.
  term::Term expected = term::kTrue;  ///< The model's side.
  bool isSigned = false;              ///< For printing integers.
  std::string label;                  ///< Names `actual`, such as "out[3]".
  SourceLocation location;
  /// With it, `actual` on a device is that close to `expected` over the reals.
  std::optional<term::Tolerance> tolerance;
  /// It is made in each iteration of this loop. With no label, each is named by its `actual`.
  std::optional<std::uint32_t> loop;
};

struct Assumption {
  term::Term condition = term::kTrue;  ///< kTrue if a range or a Precondition enforces it.
  std::string text;
};

/// Everything that one verdict is about.
struct Plan {
  std::string name;
  std::shared_ptr<term::Store> terms = std::make_shared<term::Store>();
  std::vector<Program> programs;
  std::vector<Buffer> buffers;
  std::vector<Launch> launches;
  std::vector<Snapshot> snapshots;
  std::vector<Assumption> assumptions;
  std::vector<Loop> loops;
  std::vector<Claim> claims;
};

}  // namespace clprove::plan
