#include <algorithm>

#include "plan/json/forms.hpp"
#include "plan/json/terms.hpp"
#include "plan/names.hpp"

namespace clprove::plan {
namespace {

constexpr Names<Launch::Role::Postcondition> kRoleNames{"precondition", "kernel", "reference",
                                                        "postcondition"};
constexpr std::array<std::string_view, std::variant_size_v<Argument>> kArgumentNames{
    "value", "buffer", "local", "null"};

/// Whether each side is at least 1 and their product has room in 64 bits.
bool isPossible(const Extent& extent) {
  std::uint64_t product = 1;
  return std::all_of(extent.begin(), extent.end(), [&](std::uint64_t side) {
    return side > 0 && !__builtin_mul_overflow(product, side, &product);
  });
}

/// Describes the parts of a plan in an order in which each refers only to those before it.
class PlanForm {
 public:
  PlanForm(Plan& plan, TermTable& table) : plan_(plan), table_(table) {}

  template <class T>
  void list(const Archive& archive, std::vector<T>& values) {
    archive.list(values, [&](const Archive& element, T& value) { part(element, value); });
  }

 private:
  [[nodiscard]] const term::Store& store() const { return *plan_.terms; }

  static void index(const Archive& archive, std::uint32_t& index, std::size_t count) {
    describe(archive, index);
    archive.require(index < count, "refers to something that the plan does not have");
  }

  void size(const Archive& archive, term::Term& term) {
    table_.optionalTerm(archive, term);
    archive.require(term == term::kNone || store().type(term) == term::kI64,
                    "a size must have 64 bits");
  }

  /// A member since version 2.
  template <std::size_t Count>
  void optionalTerms(const Archive& owner, const char* key,
                     std::optional<std::array<term::Term, Count>>& terms, term::Type type) {
    if (!owner.isAtLeast(2)) return;
    const Archive archive = owner.member(key);
    if (!archive.present(terms.has_value())) return;
    std::vector<term::Term> all;
    if (terms) all.assign(terms->begin(), terms->end());
    table_.terms(archive, all);
    archive.require(
        all.size() == Count &&
            std::ranges::all_of(all, [&](term::Term one) { return store().type(one) == type; }),
        "the terms are not of the right number and type");
    if (archive.reading()) std::ranges::copy(all, terms.emplace().begin());
  }

  void part(const Archive& archive, FieldBound& bound) {
    auto& [offset, count, scalar, ends] = bound;
    archive.field("offset", offset).field("count", count).field("scalar", scalar);
    std::optional<std::array<term::Term, 2>> given = ends;
    optionalTerms(archive, "ends", given, scalar.type);
    ends = given.value_or(ends);
    archive.require(ends[0] != term::kNone, "a bound needs its ends");
  }

  void part(const Archive& archive, Buffer& buffer) {
    auto& [name, element, count, contents, fixed, bounds, fieldBounds] = buffer;
    archive.field("name", name).field("element", element).field("fixed", fixed);
    size(archive.member("count"), count);
    table_.symbol(archive.member("contents"), contents);
    optionalTerms(archive, "bounds", bounds, element.cell().type);
    if (archive.has("fieldBounds", !fieldBounds.empty()))
      list(archive.member("fieldBounds"), fieldBounds);
    if (!archive.reading()) return;
    for (const FieldBound& bound : fieldBounds) {
      const unsigned cell = element.cell().type.bytes();
      const bool isFloat = element.cell().type.isFloat();
      archive.require(bound.offset % cell == 0 && bound.scalar.type.bits() % (8 * cell) == 0 &&
                          (!isFloat || bound.scalar.type.bytes() == cell) &&
                          bound.offset + bound.bytes() <= element.size,
                      "a bound is on no field of the element");
    }
    archive.require(!fixed.empty() || store().symbol(contents).scalar.type == element.cell().type,
                    "the contents do not have the element's type");
  }

  void part(const Archive& archive, ValueArgument& argument) {
    auto& [fields] = argument;
    table_.terms(archive.member("fields"), fields);
  }

  void part(const Archive& archive, Prohibition& prohibition) {
    auto& [ofWrites, first, end, offence] = prohibition;
    archive.field("ofWrites", ofWrites).field("first", first).field("end", end);
    archive.field("offence", offence);
  }

  void part(const Archive& archive, BufferArgument& argument) {
    auto& [buffer, offset, bytes, image, openImage, origin, prohibitions] = argument;
    index(archive.member("buffer"), buffer, plan_.buffers.size());
    archive.field("offset", offset).field("bytes", bytes).field("image", image);
    optionalTerms(archive, "openImage", openImage, term::kI64);
    if (!archive.isAtLeast(3)) return;
    archive.field("origin", origin);
    list(archive.member("prohibitions"), prohibitions);
  }

  void part(const Archive& archive, LocalArgument& argument) {
    auto& [bytes] = argument;
    size(archive.member("bytes"), bytes);
  }

  void part(const Archive& /*archive*/, NullArgument& /*argument*/) {}

  void part(const Archive& archive, Argument& argument) {
    std::size_t kind = argument.index();
    archive.member("kind").choice(kind, kArgumentNames);
    if (archive.reading())
      argument = std::array<Argument, kArgumentNames.size()>{ValueArgument{}, BufferArgument{},
                                                             LocalArgument{}, NullArgument{}}[kind];
    std::visit([&](auto& alternative) { this->part(archive, alternative); }, argument);
  }

  void part(const Archive& archive, Launch& launch) {
    auto& [role, program, function, geometry, arguments, openGlobal] = launch;
    archive.member("role").enumerator(role, kRoleNames);
    index(archive.member("program"), program, plan_.programs.size());
    archive.field("function", function).field("geometry", geometry);
    list(archive.member("arguments"), arguments);
    optionalTerms(archive, "openGlobal", openGlobal, term::kI64);
  }

  void part(const Archive& archive, Snapshot& snapshot) {
    auto& [symbol, buffer, launch] = snapshot;
    table_.symbol(archive.member("symbol"), symbol);
    index(archive.member("buffer"), buffer, plan_.buffers.size());
    index(archive.member("launch"), launch, plan_.launches.size());
    if (!archive.reading()) return;
    archive.require(
        store().symbol(symbol).role == term::Symbol::Role::Snapshot &&
            store().symbol(symbol).scalar.type == plan_.buffers[buffer].element.cell().type,
        "the symbol cannot stand for this buffer");
  }

  void part(const Archive& archive, Assumption& assumption) {
    auto& [condition, text] = assumption;
    table_.term(archive.member("condition"), condition);
    archive.field("text", text);
    archive.require(store().type(condition) == term::kBool, "not a condition");
  }

  void part(const Archive& archive, Loop& loop) {
    auto& [counter, count, outer, fold] = loop;
    table_.symbol(archive.member("index"), counter);
    table_.term(archive.member("count"), count);
    archive.field("outer", outer);
    archive.require(
        store().type(count) == term::kI64 && store().symbol(counter).scalar.type == term::kI64,
        "a loop counts in 64 bits");
    archive.require(!outer || *outer < loops_, "a loop must follow the one around it");
    ++loops_;
    const Archive folded = archive.member("fold");
    if (!folded.present(fold.has_value())) return;
    if (archive.reading()) fold = Loop::Fold{};
    auto& [carried, result, first, next] = *fold;
    table_.symbol(folded.member("carried"), carried);
    table_.symbol(folded.member("result"), result);
    table_.term(folded.member("first"), first);
    table_.term(folded.member("next"), next);
    const term::Type type = store().type(first);
    folded.require(store().type(next) == type && store().symbol(carried).scalar.type == type &&
                       store().symbol(result).scalar.type == type,
                   "the values of a fold differ in type");
  }

  void part(const Archive& archive, Claim& claim) {
    auto& [actual, expected, isSigned, label, location, tolerance, loop] = claim;
    table_.term(archive.member("actual"), actual);
    table_.term(archive.member("expected"), expected);
    archive.field("signed", isSigned).field("label", label).field("location", location);
    archive.require(store().type(actual) == store().type(expected), "the sides differ in type");
    if (archive.isAtLeast(2)) archive.field("tolerance", tolerance).field("loop", loop);
    archive.require(!loop || *loop < plan_.loops.size(),
                    "refers to a loop that the plan does not have");
    archive.require(!tolerance || store().type(actual).isFloat(), "only a float has a tolerance");
  }

  Plan& plan_;
  TermTable& table_;
  std::uint32_t loops_ = 0;  ///< So many have been described.
};

}  // namespace

void describe(const Archive& archive, SourceLocation& location) {
  auto& [file, line, column] = location;
  archive.field("file", file).field("line", line).field("column", column);
}

void describe(const Archive& archive, term::Tolerance& tolerance) {
  auto& [relative, absolute] = tolerance;
  archive.field("relative", relative).field("absolute", absolute);
  archive.require(relative >= 0 && absolute >= 0, "a tolerance cannot be negative");
}

void describe(const Archive& archive, Program& program) {
  auto& [language, path, text, options, appendix, includes, deviceMacros, linked] = program;
  archive.field("language", language).field("path", path).field("text", text);
  archive.field("options", options).field("appendix", appendix).field("includes", includes);
  archive.field("deviceMacros", deviceMacros);
  archive.member("linked").list(linked, [](const Archive& element, LinkedUnit& unit) {
    auto& [unitPath, unitText, unitOptions] = unit;
    element.field("path", unitPath).field("text", unitText).field("options", unitOptions);
  });
}

void describe(const Archive& archive, Geometry& geometry) {
  auto& [dimensions, global, local, offset] = geometry;
  archive.field("dimensions", dimensions).field("global", global).field("local", local);
  archive.field("offset", offset);
  archive.require(dimensions >= 1 && dimensions <= 3, "a launch has 1 to 3 dimensions");
  archive.require(isPossible(global) && (!local || isPossible(*local)), "impossible launch size");
}

void describe(const Archive& archive, Dispatch& dispatch) {
  auto& [localSizes, subGroupSize] = dispatch;
  archive.field("localSizes", localSizes).field("subGroupSize", subGroupSize);
  archive.require(subGroupSize > 0 && std::all_of(localSizes.begin(), localSizes.end(), isPossible),
                  "impossible group size");
}

void describe(const Archive& archive, Plan& plan) {
  [[maybe_unused]] auto& [name, terms, programs, buffers, launches, snapshots, assumptions, loops,
                          claims] = plan;
  archive.field("name", name).field("programs", programs);
  TermTable::describe(archive.member("terms"), *terms, [&](TermTable& table) {
    PlanForm form(plan, table);
    form.list(archive.member("buffers"), plan.buffers);
    form.list(archive.member("launches"), plan.launches);
    form.list(archive.member("snapshots"), plan.snapshots);
    form.list(archive.member("assumptions"), plan.assumptions);
    if (archive.isAtLeast(2)) form.list(archive.member("loops"), plan.loops);
    form.list(archive.member("claims"), plan.claims);
  });
}

static void describe(const Archive& archive, Waiver& waiver) {
  auto& [kind, line] = waiver;
  archive.field("kind", kind).field("line", line);
}

void describe(const Archive& archive, Settings& settings) {
  auto& [exactFloats, tolerance, allSchedules, strict, audit, subGroupSize, lockStep, waivers,
         dumpSmtDirectory, seed, timeoutSeconds, maxMemoryMib, disabled, stats] = settings;
  archive.field("exactFloats", exactFloats).field("allSchedules", allSchedules);
  archive.field("strict", strict).field("audit", audit).field("subGroupSize", subGroupSize);
  archive.field("waivers", waivers).field("dumpSmtDirectory", dumpSmtDirectory).field("seed", seed);
  archive.field("timeoutSeconds", timeoutSeconds).field("maxMemoryMib", maxMemoryMib);
  if (archive.isAtLeast(2)) archive.field("tolerance", tolerance);
  if (archive.has("lockStep", lockStep > 1)) archive.field("lockStep", lockStep);
  archive.require(lockStep > 0, "impossible number of work-items in lock step");
}

}  // namespace clprove::plan
