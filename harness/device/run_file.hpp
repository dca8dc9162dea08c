#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "plan/evidence.hpp"
#include "term/assignment.hpp"

namespace clprove::device {

using Bytes = std::vector<std::uint8_t>;

/// The most that the buffers of one run may hold together.
inline constexpr std::uint64_t kMaxRunBytes = std::uint64_t{32} << 20;

/// Little-endian, as all memory here is. The bytes must be there.
std::uint64_t load(const Bytes& bytes, std::uint64_t offset, term::Type type);
void store(Bytes& bytes, std::uint64_t offset, term::Type type, std::uint64_t bits);

/// What a device must return for one value.
struct Expected {
  std::uint64_t bits = 0;
  /// How far a float may lie from `bits`; a NaN stands for any. Infinity accepts every value of any
  /// type.
  double bound = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool acceptsAll() const { return bound == std::numeric_limits<double>::infinity(); }
};

/// Adjacent values of one type in a buffer, after a launch.
struct Stretch {
  std::uint32_t buffer = 0;
  std::uint32_t launch = 0;
  std::uint64_t offset = 0;  ///< In bytes.
  term::Type type;
  std::vector<Expected> values;
};

struct Expectations {
  std::vector<Stretch> stretches;
  /// If so, what the stretches leave out after the last launch must be as it was at first, unless
  /// it is padding.
  bool listsAllWrites = true;
  std::vector<Expected> claims;  ///< One for each of the file's.
};

/// One run of all launches.
struct Trial {
  std::string name;
  std::vector<Bytes> buffers;
  term::Assignment inputs;  ///< The cells that the file's terms read and no buffer holds.
  Expectations expected;
};

/// All that checking one proved case on a device takes. Its launches are the plan's kernels alone.
struct RunFile {
  struct Source {
    std::string language;
    std::string text;  ///< It includes nothing but the CUDA toolkit's headers.
    std::string options;
  };
  struct Buffer {
    std::string name;
    term::Layout element;
    std::uint64_t bytes = 0;
    std::optional<term::SymbolId> contents;  ///< How terms name the initial contents.
  };
  struct Field {
    std::uint32_t offset = 0;
    term::Term value = term::kNone;
  };
  struct Part {
    std::uint32_t buffer = 0;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
  };
  struct Pointer {
    std::uint32_t offset = 0;
    Part part;
  };
  struct Value {
    std::uint32_t bytes = 0;
    std::vector<Field> fields;
    std::vector<Pointer> pointers;  ///< In a struct that a CUDA kernel takes by value.
  };
  struct Local {
    std::uint64_t bytes = 0;
  };
  using Argument = std::variant<Value, Part, Local, plan::NullArgument>;
  /// One of CUDA's `__device__` or `__constant__` variables, with the buffer that stands for it.
  struct Variable {
    std::string name;
    Part part;
  };
  struct Launch {
    std::uint32_t source = 0;
    std::string kernel;
    plan::Geometry geometry;
    std::vector<Argument> arguments;
    std::uint32_t sharedBytes = 0;  ///< CUDA's dynamic shared memory.
    std::vector<Variable> variables;
  };
  /// A value that the host computes from what the device returned.
  struct Claim {
    term::Term actual = term::kNone;
    bool isSigned = false;
    std::string label;
    SourceLocation location;
  };

  std::string name;
  std::string language = kOpenCl;  ///< Of all its sources.
  std::string skip;                ///< If not empty, why there is nothing to run.
  bool exactFloats = false;
  std::uint32_t subGroupSize = 1;
  std::shared_ptr<term::Store> terms = std::make_shared<term::Store>();
  std::vector<Source> sources;
  std::vector<Buffer> buffers;
  std::vector<Launch> launches;
  std::vector<plan::Snapshot> snapshots;
  std::vector<Claim> claims;
  std::vector<Trial> trials;
};

std::vector<RunFile::Buffer> runBuffers(const plan::Plan& plan, const plan::Evidence& evidence);

std::string encodeRunFile(const RunFile& file);

/// Throws an Error that says what is wrong. Every index and size of the result is in range.
RunFile decodeRunFile(std::string_view text);

}  // namespace clprove::device
