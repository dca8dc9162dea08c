#include "device/run_file.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "plan/json/forms.hpp"
#include "plan/json/terms.hpp"

namespace clprove::device {
namespace {

using plan::Archive;

constexpr std::uint64_t kVersion = 2;
constexpr std::uint32_t kMaxValueBytes = 1 << 16;
constexpr std::array<std::string_view, 4> kArgumentKinds{"value", "buffer", "local", "null"};

bool fits(std::uint64_t offset, std::uint64_t size, std::uint64_t whole) {
  return offset <= whole && size <= whole - offset;
}

/// Two packed columns; that of the bounds is empty if all are 0.
void describeExpected(const Archive& archive, term::Type type, std::vector<Expected>& values) {
  Bytes bits(values.size() * type.bytes());
  Bytes bounds;
  if (std::any_of(values.begin(), values.end(), [](Expected value) { return value.bound != 0; }))
    bounds.resize(values.size() * sizeof(double));
  for (std::size_t i = 0; i < values.size(); ++i) {
    store(bits, i * type.bytes(), type, values[i].bits);
    if (!bounds.empty())
      store(bounds, i * sizeof(double), term::kF64, std::bit_cast<std::uint64_t>(values[i].bound));
  }
  archive.field("values", bits).field("bounds", bounds);
  if (!archive.reading()) return;

  values.resize(bits.size() / type.bytes());
  archive.require(bits.size() % type.bytes() == 0, "the last value is cut short");
  archive.require(bounds.empty() || bounds.size() == values.size() * sizeof(double),
                  "there must be one bound for each value");
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i].bits = load(bits, i * type.bytes(), type);
    values[i].bound =
        bounds.empty() ? 0 : std::bit_cast<double>(load(bounds, i * sizeof(double), term::kF64));
    archive.require(values[i].bound >= 0, "a bound is negative or NaN");
  }
}

/// Describes the parts of a file in an order in which each refers only to those before it.
class Form {
 public:
  Form(RunFile& file, plan::TermTable& table) : file_(file), table_(table) {}

  void describe(const Archive& archive) {
    each(archive.member("sources"), file_.sources);
    each(archive.member("buffers"), file_.buffers);
    each(archive.member("launches"), file_.launches);
    each(archive.member("snapshots"), file_.snapshots);
    each(archive.member("claims"), file_.claims);
    each(archive.member("trials"), file_.trials);
    archive.require(!file_.skip.empty() || (!file_.launches.empty() && !file_.trials.empty()),
                    "there is no launch or no trial");
  }

 private:
  template <class T>
  void each(const Archive& archive, std::vector<T>& values) {
    archive.list(values, [this](const Archive& element, T& value) { this->one(element, value); });
  }

  static void index(const Archive& archive, std::uint32_t& value, std::size_t count) {
    plan::describe(archive, value);
    archive.require(value < count, "the index is out of range");
  }

  void one(const Archive& archive, RunFile::Source& source) const {
    archive.field("language", source.language)
        .field("options", source.options)
        .field("text", source.text);
    archive.require(source.language == file_.language, "the language is not the file's");
  }

  void one(const Archive& archive, RunFile::Buffer& buffer) {
    archive.field("name", buffer.name).field("element", buffer.element);
    archive.member("bytes").number(buffer.bytes, kMaxRunBytes);
    const Archive contents = archive.member("contents");
    if (contents.present(buffer.contents.has_value()))
      table_.symbol(contents, archive.reading() ? buffer.contents.emplace() : *buffer.contents);
  }

  void one(const Archive& archive, RunFile::Value& value) {
    archive.field("bytes", value.bytes);
    archive.require(value.bytes <= kMaxValueBytes, "the value is too large");
    archive.member("fields").list(value.fields, [&](const Archive& element, RunFile::Field& field) {
      element.field("offset", field.offset);
      table_.term(element.member("term"), field.value);
      element.require(fits(field.offset, file_.terms->type(field.value).bytes(), value.bytes),
                      "the field lies outside its value");
    });
    if (!archive.isAtLeast(2)) return;
    archive.member("pointers")
        .list(value.pointers, [&](const Archive& element, RunFile::Pointer& pointer) {
          element.field("offset", pointer.offset);
          one(element.member("to"), pointer.part);
          element.require(fits(pointer.offset, term::kI64.bytes(), value.bytes),
                          "the pointer lies outside its value");
        });
  }

  void one(const Archive& archive, RunFile::Part& part) const {
    index(archive.member("buffer"), part.buffer, file_.buffers.size());
    archive.field("offset", part.offset).field("bytes", part.bytes);
    archive.require(fits(part.offset, part.bytes, file_.buffers[part.buffer].bytes),
                    "the argument lies outside its buffer");
  }

  static void one(const Archive& archive, RunFile::Local& local) {
    archive.field("bytes", local.bytes);
  }

  static void one(const Archive& /*archive*/, plan::NullArgument& /*null*/) {}

  void one(const Archive& archive, RunFile::Argument& argument) {
    std::size_t kind = argument.index();
    archive.member("kind").choice(kind, kArgumentKinds);
    if (archive.reading())
      argument = std::array<RunFile::Argument, 4>{RunFile::Value{}, RunFile::Part{},
                                                  RunFile::Local{}, plan::NullArgument{}}[kind];
    std::visit([&](auto& alternative) { this->one(archive, alternative); }, argument);
  }

  void one(const Archive& archive, RunFile::Launch& launch) {
    index(archive.member("source"), launch.source, file_.sources.size());
    archive.field("kernel", launch.kernel).field("geometry", launch.geometry);
    each(archive.member("arguments"), launch.arguments);
    if (!archive.isAtLeast(2)) return;
    archive.field("sharedBytes", launch.sharedBytes);
    each(archive.member("variables"), launch.variables);
  }

  void one(const Archive& archive, RunFile::Variable& variable) const {
    archive.field("name", variable.name);
    one(archive, variable.part);
  }

  void one(const Archive& archive, plan::Snapshot& snapshot) {
    table_.symbol(archive.member("symbol"), snapshot.symbol);
    index(archive.member("buffer"), snapshot.buffer, file_.buffers.size());
    index(archive.member("launch"), snapshot.launch, file_.launches.size());
  }

  void one(const Archive& archive, RunFile::Claim& claim) {
    table_.term(archive.member("term"), claim.actual);
    archive.field("signed", claim.isSigned)
        .field("label", claim.label)
        .field("location", claim.location);
  }

  void one(const Archive& archive, Stretch& stretch) const {
    index(archive.member("buffer"), stretch.buffer, file_.buffers.size());
    index(archive.member("launch"), stretch.launch, file_.launches.size());
    archive.field("offset", stretch.offset).field("type", stretch.type);
    describeExpected(archive, stretch.type, stretch.values);
    archive.require(fits(stretch.offset, stretch.values.size() * stretch.type.bytes(),
                         file_.buffers[stretch.buffer].bytes),
                    "the values lie outside their buffer");
  }

  void one(const Archive& archive, Trial& trial) {
    archive.field("name", trial.name).field("buffers", trial.buffers).field("inputs", trial.inputs);
    plan::requireFits(archive, trial.inputs, *file_.terms);
    archive.require(std::equal(trial.buffers.begin(), trial.buffers.end(), file_.buffers.begin(),
                               file_.buffers.end(),
                               [](const Bytes& contents, const RunFile::Buffer& buffer) {
                                 return contents.size() == buffer.bytes;
                               }),
                    "the contents do not fit the buffers");
    archive.field("listsAllWrites", trial.expected.listsAllWrites);
    each(archive.member("stretches"), trial.expected.stretches);
    describeExpected(archive.member("claims"), term::kI64, trial.expected.claims);
    archive.require(trial.expected.claims.size() == file_.claims.size(),
                    "there must be one value for each claim");
  }

  RunFile& file_;
  plan::TermTable& table_;
};

void describeFile(const Archive& archive, RunFile& file) {
  archive.header("clprove-run", kVersion);
  if (archive.isAtLeast(2)) archive.field("language", file.language);
  archive.field("name", file.name)
      .field("skip", file.skip)
      .field("exactFloats", file.exactFloats)
      .field("subGroupSize", file.subGroupSize);
  plan::TermTable::describe(archive.member("terms"), *file.terms,
                            [&](plan::TermTable& table) { Form(file, table).describe(archive); });
}

}  // namespace

static_assert(std::endian::native == std::endian::little);

std::uint64_t load(const Bytes& bytes, std::uint64_t offset, term::Type type) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes.data() + offset, type.bytes());
  return bits & type.mask();
}

void store(Bytes& bytes, std::uint64_t offset, term::Type type, std::uint64_t bits) {
  std::memcpy(bytes.data() + offset, &bits, type.bytes());
}

std::vector<RunFile::Buffer> runBuffers(const plan::Plan& plan, const plan::Evidence& evidence) {
  std::vector<RunFile::Buffer> buffers;
  buffers.reserve(plan.buffers.size());
  for (const plan::Buffer& buffer : plan.buffers)
    buffers.push_back({buffer.name, buffer.element, evidence.bufferBytes[buffers.size()],
                       buffer.fixed.empty() ? std::optional(buffer.contents) : std::nullopt});
  return buffers;
}

std::string encodeRunFile(const RunFile& file) {
  return plan::writeDocument(
      [&](const Archive& archive) { describeFile(archive, const_cast<RunFile&>(file)); });
}

RunFile decodeRunFile(std::string_view text) {
  RunFile file;
  plan::readDocument(text, [&](const Archive& archive) { describeFile(archive, file); });
  return file;
}

}  // namespace clprove::device
