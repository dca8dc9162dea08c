#include "frontend/builtins/signature.hpp"

#include <doctest/doctest.h>

#include "frontend/builtins/call.hpp"

namespace clprove::frontend::builtins {

TEST_CASE("a symbol gives its source name") {
  CHECK(sourceName("_Z3maxii") == "max");
  CHECK(sourceName("llvm.fmuladd.v4f32") == "llvm.fmuladd");
  CHECK(sourceName("printf") == "printf");
  CHECK(sourceName("_Z99short") == "_Z99short");
}

TEST_CASE("back references count vectors, qualifiers, pointers and names") {
  const auto copy =
      parseParameters("_Z29async_work_group_strided_copyPU3AS3Dv3_fPU3AS1KS_mm9ocl_event").value();
  REQUIRE(copy.size() == 5);
  CHECK(copy[0].isLocal);
  CHECK(!copy[1].isLocal);
  CHECK(copy[1].isPointer);
  CHECK(copy[1].bytes() == 16);
  CHECK(copy[4].typeName == "ocl_event");

  const auto exchange = parseParameters(
                            "_Z37atomic_compare_exchange_weak_explicitPU3AS4VU7_AtomicjPU3AS4jj"
                            "12memory_orderS4_12memory_scope")
                            .value();
  REQUIRE(exchange.size() == 6);
  CHECK(exchange[0].scalar == term::Scalar{term::kI32, false});
  CHECK(exchange[4].typeName == "memory_order");
}

TEST_CASE("an address space ends before the length of a name") {
  CHECK(parseParameters("_Z17wait_group_eventsiPU3AS49ocl_event").value().at(1).typeName ==
        "ocl_event");
}

TEST_CASE("a symbol that no built-in has is refused") {
  for (const char* symbol : {"max", "_Z", "_Z3maxS_", "_Z3maxDv4", "_Z3maxP", "_Z3maxPPi"})
    CHECK(!parseParameters(symbol));
  CHECK(parseParameters("_Z12get_work_dimv").value().empty());
}

}  // namespace clprove::frontend::builtins
