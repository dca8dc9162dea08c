#include "prove/warp_kernels.hpp"

#include <fmt/core.h>

#include <array>

#include "prove/dice.hpp"
#include "prove/warp_oracle.hpp"

namespace clprove::testing {
namespace {

using WarpBlock = std::vector<WarpStatement>;

std::string textOf(const WarpBlock& block, unsigned depth) {
  // In the order of the kinds.
  static const std::vector<std::string> kForms{"v = 3 * v + s[{0}];",
                                               "s[{0}] = t + 1;",
                                               "if ({0}) {{\n{2}{4}}} else {{\n{3}{4}}}",
                                               "if ({0}) {{\n{2}{4}  return;\n{4}}}",
                                               "if ({0}) {{\n{2}{4}  break;\n{4}}}",
                                               "for (unsigned i = 0; i < {0}; ++i) {{\n{2}{4}}}",
                                               "__syncthreads();",
                                               "v = 3 * v + __syncthreads_count({0});",
                                               "__syncwarp({1});",
                                               "v = 3 * v + __shfl_xor_sync({1}, v, {0});",
                                               "v = 3 * v + __shfl_down_sync({1}, v, {0});",
                                               "v = 3 * v + __any_sync({1}, {0});",
                                               "m = __ballot_sync({1}, {0}), v = 3 * v + m;"};
  const std::string indent(2 * depth, ' ');
  std::string text;
  for (const WarpStatement& one : block) {
    text += indent +
            fmt::format(fmt::runtime(kForms.at(static_cast<std::size_t>(one.kind))),
                        one.operand.text, one.mask.text, textOf(one.body, depth + 1),
                        textOf(one.otherwise, depth + 1), indent) +
            "\n";
  }
  return text;
}

class WarpGrower {
 public:
  WarpGrower(std::uint64_t seed, bool inLockStep) : dice_(seed), usesData_(dice_.below(3) != 0) {
    kernel_.threads = oneOf({3, 4, 4, 6, 8, 8, 32, 34, 40, 64});
    kernel_.lockStep = inLockStep ? oneOf({2, 4, 32, 32}) : 0;
    kernel_.rows = kernel_.threads % 2 == 0 ? oneOf({1, 1, 2}) : 1;
    kernel_.blocks = oneOf({1, 1, 2});
    kernel_.isInSharedMemory = dice_.below(2) == 0;
    // Few, so that branches and masks often fit each other.
    for (Formula& set : sets_) set = someThreads();
    // With all of them in each kernel, a whole barrier would order nearly everything.
    using enum Control;
    const std::vector<std::vector<Control>> themes{
        {Return, Loop, Break, If, If, Barrier},
        {Guarded, Guarded, Barrier, Masked},
        {Some},
        {Exit, Exit, Masked},
        {Loop, Break, LastBarrier, Barrier},
        {Some, Masked, BothArms, Ballot},
        {Return, Loop, Break, If, Barrier, Exit, Masked, Masked, Some, BothArms, Ballot}};
    controls_ = themes[inLockStep ? 0 : dice_.below(themes.size())];
  }

  WarpKernel grow() {
    add(Change::AddControl, 2 + dice_.below(6));
    add(Change::AddAccess, 2 + dice_.below(8));
    if (dice_.below(2) == 0) {
      const auto fault = static_cast<Change>(oneOf({0, 0, 0, 1, 2}));
      const Aim aim = usesData_ ? Aim::WrongOnSomeInputs : Aim::Wrong;
      for (unsigned tries = 0; tries < kTries && !change(fault, aim);) ++tries;
    }
    const WarpStatement probe{Kind::Write, number(kernel_.threads)};
    const Formula first{"t == first", [](ThreadView x) { return x.thread == x.input.first; }};
    const Formula last{"t == last", [](ThreadView x) { return x.thread == x.input.last; }};
    WarpBlock& body = kernel_.body;
    body.insert(body.begin() + dice_.below(1 + body.size() / 3), {Kind::If, first, {}, {probe}});
    body.push_back({Kind::If, last, {}, {probe}});
    return kernel_;
  }

 private:
  using Kind = WarpStatement::Kind;
  enum class Change : std::uint8_t { AddControl, AddAccess, Remove };
  enum class Control : std::uint8_t {
    Return,
    Loop,
    Break,
    If,
    Barrier,
    Exit,
    LastBarrier,
    Guarded,
    Masked,
    Some,
    BothArms,
    Ballot
  };
  enum class Aim : std::uint8_t { Right, Wrong, WrongOnSomeInputs };
  struct Place {
    WarpBlock* block;
    unsigned loops;  ///< Around it.
  };
  static constexpr unsigned kTries = 40;

  unsigned oneOf(const std::vector<unsigned>& choices) {
    return choices[dice_.below(choices.size())];
  }

  void add(Change what, unsigned count) {
    for (unsigned tries = 0; count > 0 && tries < kTries; ++tries)
      count -= change(what, Aim::Right) ? 1 : 0;
  }

  static void findPlaces(Place place, std::vector<Place>& places) {
    places.push_back(place);
    for (WarpStatement& one : *place.block) {
      if (one.kind >= Kind::If && one.kind <= Kind::Loop)
        findPlaces({&one.body, place.loops + (one.kind == Kind::Loop ? 1 : 0)}, places);
      if (one.kind == Kind::If) findPlaces({&one.otherwise, place.loops}, places);
    }
  }

  /// Keeps a random change if the kernel is then right, or wrong, as asked.
  bool change(Change what, Aim aim) {
    WarpKernel changed = kernel_;
    std::vector<Place> places;
    findPlaces({&changed.body, 0}, places);
    const Place place = places[dice_.below(2) != 0 ? 0 : dice_.below(places.size())];
    WarpBlock& block = *place.block;
    const auto at = block.begin() + dice_.below(block.size() + 1);
    if (what == Change::Remove) {
      if (at == block.end()) return false;
      block.erase(at);
    } else if (what == Change::AddAccess) {
      block.insert(at, access(place));
    } else {
      block.insert(at, control(place, &block == &changed.body));
    }
    unsigned wrong = 0;
    const unsigned inputs = usesData_ ? 1U << kWarpInputs : 1;
    for (unsigned flags = 0; flags < inputs; ++flags)
      wrong += runWarpKernel(changed, {flags}).faults.empty() ? 0 : 1;
    const bool fits =
        aim == Aim::Right ? wrong == 0 : wrong > 0 && (aim == Aim::Wrong || wrong < inputs);
    if (fits) kernel_ = std::move(changed);
    return fits;
  }

  static Formula number(unsigned n) {
    return {fmt::format("{:#x}u", n), [=](ThreadView) { return n; }};
  }

  Formula someThreads() {
    const unsigned k = 1 + dice_.below(kernel_.threads - 1);
    const unsigned bit = oneOf({1, 2, kernel_.threads > 32 ? 32U : 1U});
    switch (dice_.below(5)) {
      case 0: return {fmt::format("t < {}", k), [=](ThreadView x) { return x.thread < k; }};
      case 1: return {fmt::format("t >= {}", k), [=](ThreadView x) { return x.thread >= k; }};
      case 2: return {fmt::format("t != {}", k), [=](ThreadView x) { return x.thread != k; }};
      case 3: return {fmt::format("t == {}", k), [=](ThreadView x) { return x.thread == k; }};
      default:
        return {fmt::format("(t & {}) == 0", bit),
                [=](ThreadView x) { return (x.thread & bit) == 0; }};
    }
  }

  /// One for all threads, or one for the even and one for the odd.
  Formula flag() {
    const unsigned k = dice_.below(kWarpInputs);
    if (dice_.below(2) == 0)
      return {fmt::format("(in[{}] != 0)", k),
              [=](ThreadView x) { return x.input.flags >> k & 1; }};
    return {"(in[t % 2] != 0)", [](ThreadView x) { return x.input.flags >> x.thread % 2 & 1; }};
  }

  Formula condition(Place place) {
    const Formula& set = sets_[dice_.below(sets_.size())];
    if (place.loops > 0 && dice_.below(2) == 0)
      return {"i == t % 2", [](ThreadView x) { return x.trip == x.thread % 2; }};
    if (!usesData_ || dice_.below(2) == 0) return set;
    Formula data = flag();
    if (dice_.below(2) == 0) return data;
    return {fmt::format("({}) & {}", set.text, data.text),
            [=](ThreadView x) { return set.value(x) & data.value(x); }};
  }

  /// The lanes of the caller's warp that are in a set, whether or not the block has them.
  static Formula maskOf(const Formula& set) {
    std::uint64_t bits = 0;
    for (unsigned thread = 0; thread < 64; ++thread)
      bits |= std::uint64_t{set.value({thread})} << thread;
    if (bits >> 32 == (bits & ~0U)) return number(bits);
    return {fmt::format("unsigned({:#x}ull >> (t & 32))", bits),
            [=](ThreadView x) { return static_cast<unsigned>(bits >> (x.thread & 32)); }};
  }

  Formula mask() {
    const unsigned width = oneOf({1, 2, 2, 4, 16});
    const unsigned tile = (1U << width) - 1;
    switch (dice_.below(6)) {
      case 0: return maskOf(sets_[dice_.below(sets_.size())]);
      case 1:
      case 2: return {"m", {}};
      case 3:
        return {fmt::format("{:#x}u << (t & {})", tile, 32 - width),
                [=](ThreadView x) { return tile << (x.thread & (32 - width)); }};
      default: return number(~0U);
    }
  }

  WarpStatement masked(Place place, const Formula& lanes) {
    switch (dice_.below(7)) {
      case 0: return {Kind::ShuffleXor, number(oneOf({1, 2, 16})), lanes};
      case 1: return {Kind::ShuffleDown, number(oneOf({1, 2, 16})), lanes};
      case 2: return {Kind::Any, condition(place), lanes};
      case 3: return {Kind::Ballot, condition(place), lanes};
      default: return {Kind::SyncWarp, {}, lanes};
    }
  }

  WarpStatement loop() {
    if (dice_.below(2) == 0) return {Kind::Loop, number(2)};
    if (!usesData_ || dice_.below(2) == 0)
      return {Kind::Loop, {"1 + t % 2", [](ThreadView x) { return 1 + x.thread % 2; }}};
    const Formula data = flag();
    return {Kind::Loop, {"1 + " + data.text, [=](ThreadView x) { return 1 + data.value(x); }}};
  }

  static WarpStatement sequence(const WarpStatement& first, const WarpStatement& second) {
    return {Kind::If, number(1), {}, {first, second}};
  }

  WarpStatement control(Place place, bool isOutermost) {
    const Formula test = condition(place);
    const WarpStatement barrier{
        kernel_.lockStep == 0 && dice_.below(4) == 0 ? Kind::CountThreads : Kind::SyncThreads,
        condition(place)};
    switch (controls_[dice_.below(controls_.size())]) {
      case Control::Return: return {Kind::ReturnIf, test};
      case Control::Loop: return place.loops < 2 ? loop() : WarpStatement{Kind::If, test};
      case Control::Break: return place.loops > 0 ? WarpStatement{Kind::BreakIf, test} : loop();
      case Control::If: return {Kind::If, test};
      case Control::Barrier:
        // Lock step does not say how lanes meet that have parted.
        return kernel_.lockStep == 0 || isOutermost ? barrier : WarpStatement{Kind::If, test};
      case Control::Exit: return sequence({Kind::ReturnIf, test}, barrier);
      case Control::LastBarrier:
        return {
            Kind::Loop, number(2), {}, {{Kind::BreakIf, condition({nullptr, 1}), {}, {barrier}}}};
      case Control::Guarded:
        return {Kind::If, test, {}, {dice_.below(2) == 0 ? barrier : masked(place, mask())}};
      case Control::Masked: return masked(place, mask());
      case Control::Some: {
        const Formula set = someThreads();
        return {Kind::If, set, {}, {masked(place, maskOf(set))}};
      }
      case Control::BothArms: {
        const WarpStatement call = masked(place, mask());
        return {
            Kind::If, test, {}, {call}, {dice_.below(4) == 0 ? masked(place, call.mask) : call}};
      }
      case Control::Ballot: break;
    }
    return sequence({Kind::Ballot, test, number(~0U)},
                    {Kind::If, test, {}, {masked(place, {"m", {}})}});
  }

  WarpStatement access(Place place) {
    const unsigned n = kernel_.threads;
    const Kind kind = dice_.below(2) == 0 ? Kind::Write : Kind::Read;
    const unsigned k = oneOf({0, 1, 1, 2, n / 2, n - 1});
    Formula cell{fmt::format("(t + {}) % {}", k, n),
                 [=](ThreadView x) { return (x.thread + k) % n; }};
    const unsigned choice = dice_.below(8);
    if (choice <= 1) {
      const unsigned who = dice_.below(n);
      const Formula alone{fmt::format("t == {}", who),
                          [=](ThreadView x) { return x.thread == who; }};
      return {Kind::If, alone, {}, {{kind, number(k)}}};
    }
    if (choice <= 3) {
      cell = {fmt::format("(t ^ {}) % {}", k, n), [=](ThreadView x) { return (x.thread ^ k) % n; }};
    } else if (choice == 4 && place.loops > 0) {
      cell = {fmt::format("(t + i) % {}", n),
              [=](ThreadView x) { return (x.thread + x.trip) % n; }};
    } else if (choice == 5 && usesData_) {
      const Formula data = flag();
      cell = {fmt::format("(t ^ {}) % {}", data.text, n),
              [=](ThreadView x) { return (x.thread ^ data.value(x)) % n; }};
    }
    return {kind, cell};
  }

  Dice dice_;
  bool usesData_;
  std::array<Formula, 3> sets_;
  std::vector<Control> controls_;
  WarpKernel kernel_;
};

}  // namespace

std::string WarpKernel::source() const {
  const std::string cells =
      isInSharedMemory
          ? fmt::format("__shared__ unsigned s[{}];\n  s[t] = 0;\n  __syncthreads();", threads + 1)
          : fmt::format("unsigned* s = g + blockIdx.x * {};", threads + 1);
  return fmt::format(
      "__global__ void k(unsigned* g, const int* in, int first, int last,\n"
      "                  unsigned long checks, const unsigned* want) {{\n"
      "  const unsigned t = threadIdx.y * blockDim.x + threadIdx.x;\n"
      "  unsigned v = t, m = ~0u;\n  {}\n{}  assert(!(checks >> t & 1) || v == want[t]);\n}}\n",
      cells, textOf(body, 1));
}

std::string WarpKernel::flags() const {
  return fmt::format(
             "--grid {} --block {},{} --buffer g={} --arg g=0 --buffer in={} --buffer want={}",
             blocks, threads / rows, rows, blocks * (threads + 1), kWarpInputs, threads) +
         (lockStep != 0 ? fmt::format(" --lock-step {}", lockStep) : "");
}

WarpKernel warpKernel(std::uint64_t seed, bool inLockStep) {
  return WarpGrower(seed, inLockStep).grow();
}

}  // namespace clprove::testing
