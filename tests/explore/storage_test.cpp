#include "explore/memory/storage.hpp"

#include <doctest/doctest.h>

#include <array>
#include <cstring>
#include <random>

#include "explore/memory/address_form.hpp"

namespace clprove::explore {
namespace {

using term::Op;
using term::Term;
using term::Type;

/// Symbolic values whose concrete values the test knows.
struct Bench {
  explicit Bench(std::uint64_t seed) : random(seed) {}

  Term unknown(Type type, std::uint64_t bits, std::uint64_t highest) {
    const term::SymbolId symbol = terms.addSymbol(
        {"x", {type}, term::Symbol::Role::Input, false, term::Symbol::Range{0, highest}});
    input.cells[{symbol, 0}] = bits;
    return terms.input(symbol);
  }
  std::uint64_t evaluate(Value value) const {
    return value.isConcrete() ? value.bits : term::Evaluator(terms, input)(value.term);
  }

  std::mt19937_64 random;
  term::Store terms;
  term::Assignment input;
  plan::Settings settings;
  Budget budget;
  Session session{terms, settings, budget};
  Context context{session, nullptr, nullptr};
};

TEST_CASE(
    "storage agrees with an array of bytes under mixed sizes, guards and symbolic addresses") {
  constexpr unsigned kSize = 32;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Bench bench(seed);
    term::Store& terms = bench.terms;
    const term::Layout layout = term::Layout::of({term::kI32}, "uint");
    const term::SymbolId contents =
        terms.addSymbol({"a", {term::kI32}, term::Symbol::Role::Input, true});
    std::array<std::uint8_t, kSize> bytes{};
    for (std::uint64_t cell = 0; cell < kSize / 4; ++cell) {
      const std::uint64_t bits = bench.input.cells[{contents, cell}] = bench.random() >> 32;
      std::memcpy(&bytes[4 * cell], &bits, 4);
    }
    const Backing backing(bench.context, layout, kSize, contents);
    Storage storage(backing);

    for (int step = 0; step < 12; ++step) {
      const Type type = Type::integer(seed % 2 == 0 ? 32 : 8U << bench.random() % 4);
      const std::uint64_t count = kSize / type.bytes();
      const std::uint64_t index = bench.random() % count;
      Value offset{index * type.bytes()};
      if (bench.random() % 2 == 0) {
        offset =
            bench.context.value(terms.binary(Op::Mul, bench.unknown(term::kI64, index, count - 1),
                                             bench.context.number(type.bytes())));
      }
      const bool happens = bench.random() % 4 != 0;
      const Term guard = happens && bench.random() % 2 == 0
                             ? term::kTrue
                             : bench.unknown(term::kBool, happens ? 1 : 0, 1);
      std::uint64_t held = 0;
      std::memcpy(&held, &bytes[index * type.bytes()], type.bytes());
      const std::uint64_t bits = bench.random() & type.mask();
      Term value = bench.unknown(type, bits, type.mask());
      std::uint64_t stored = bits;
      if (bench.random() % 2 == 0) {
        const Value old = storage.read(offset, type, guard);
        if (happens) CHECK(bench.evaluate(old) == held);
        value = terms.binary(Op::Add, bench.context.term(old, type), value);
        stored += held;
      }
      storage.write(offset, type, bench.context.value(value), guard);
      if (happens) std::memcpy(&bytes[index * type.bytes()], &stored, type.bytes());
    }
    for (std::uint64_t at = 0; at < kSize; ++at)
      CHECK(bench.evaluate(storage.read({at}, term::kI8, term::kTrue)) == bytes[at]);
  }
}

TEST_CASE("a cell holds any number, also one that is stored as a term would be") {
  CellPages pages;
  std::vector<Value> values{{0, 3}, {0, 0xFFFE'FFFF}, {0}, {~std::uint64_t{0}}};
  for (const std::uint64_t high : {0x7ff5'c3a8U, 0x7ff5'c3a9U, 0x7ff5'c3aaU}) {
    for (const std::uint64_t low : {0U, 3U, 0xFFFF'FFFFU}) values.push_back({high << 32 | low});
  }
  for (const Value before : values) {
    for (const Value value : values) {
      pages.set(5000, before, 8000);
      pages.set(5000, value, 8000);
      CHECK(pages.find(5000) == value);
      CHECK(pages.next(0) == 5000);
      CHECK(pages.next(5001) == CellPages::kEnd);
    }
  }
  CHECK_FALSE(pages.find(4999));
  pages.clear();
  CHECK_FALSE(pages.find(5000));
}

TEST_CASE("an address keeps its value when it is split into a base and a position") {
  constexpr std::array<std::uint64_t, 6> kEdges{0, 1, 100, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    CAPTURE(seed);
    Bench bench(seed);
    term::Store& terms = bench.terms;
    const auto edge = [&] { return kEdges[bench.random() % kEdges.size()]; };
    const std::uint64_t bits = edge();
    Term address = bench.unknown(term::kI32, bits, std::max(bits, edge()));
    for (int step = 0; step < 5; ++step) {
      if (step == 3) address = terms.resize(address, term::kI64, bench.random() % 2 == 0);
      const Op op = std::array{Op::Add, Op::Sub, Op::Mul}[bench.random() % 3];
      address = terms.binary(op, address,
                             terms.constant(terms.type(address), op == Op::Mul ? 4 : edge()));
    }
    const Value offset = bench.context.value(address);
    CHECK(bench.evaluate(canonicalAddress(bench.session, offset)) == bench.evaluate(offset));
    const auto exact = static_cast<std::int64_t>(bench.evaluate(offset));
    if (exact % 4 == 0)
      CHECK(static_cast<std::int64_t>(bench.evaluate({0, cellIndex(bench.session, address, 2)})) ==
            exact / 4);
  }
}

}  // namespace
}  // namespace clprove::explore
