#include "fixture.hpp"
#include "model/jobs.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace clprove::test {
namespace {

void stepUp(Model& model, int n) {
  model.kernel("k.cl", "step_up").launch({n}, anyLocalSize, model.inout<unsigned>("data", n));
}

std::string namesOf(const std::vector<driver::Job>& jobs) {
  std::vector<std::string> names;
  names.reserve(jobs.size());
  for (const driver::Job& job : jobs) names.push_back(job.name);
  return join(names, " ");
}

void triangle(Model& model) {
  const int n = model.sweep("n", {3, 1});
  stepUp(model, 10 * n + model.sweep("k", allFrom(1, n)));
}

TEST_CASE("a sweep may depend on an earlier one, and the smallest point comes first") {
  CHECK(namesOf(jobsOf(triangle)) == "m[n=1,k=1] m[n=3,k=1] m[n=3,k=2] m[n=3,k=3]");
}

TEST_CASE("sweeps take strings and listed combinations") {
  CHECK(namesOf(jobsOf([](Model& model) {
          const auto [n, k] = model.sweepTogether({"n", "k"}, {{1, 2}, {3, 4}});
          model.sweep("T", {"int", "float"});
          stepUp(model, n + k);
        })) == "m[n=1,k=2,T=int] m[n=1,k=2,T=float] m[n=3,k=4,T=int] m[n=3,k=4,T=float]");
  CHECK(namesOf(jobsOf([](Model& model) { stepUp(model, 1); })) == "m");
}

TEST_CASE("a point can ask for the audit and for all schedules") {
  const auto jobs = jobsOf([](Model& model) {
    const int n = model.sweep("n", powersOfTwoUpTo(7));
    if (n <= 2) model.audit();
    if (n == 1) model.exploreAllSchedules();
    stepUp(model, n);
  });
  REQUIRE(jobs.size() == 3);
  CHECK((jobs[0].settings.audit && jobs[0].settings.allSchedules));
  CHECK((jobs[1].settings.audit && !jobs[1].settings.allSchedules));
  CHECK((!jobs[2].settings.audit && !jobs[2].settings.allSchedules));
}

TEST_CASE("a selector picks a model or some of its points") {
  const std::vector<model::Definition> models{{"triangle", "", triangle}};
  const auto select = [&](const char* selector) {
    return namesOf(model::selectJobs(models, selector, {}, {}));
  };
  CHECK(select("triangle[k=1]") == "triangle[n=1,k=1] triangle[n=3,k=1]");
  CHECK(select("triangle[k=2, n=3]") == "triangle[n=3,k=2]");
  CHECK_THROWS_WITH_AS(select("triangle[n=2]"), doctest::Contains("no point matches"), Error);
  CHECK_THROWS_WITH_AS(select("triangel"), doctest::Contains("did you mean 'triangle'"), Error);
}

TEST_CASE("a further variant leaves the names of the other points as they were") {
  const auto jobs = jobsOf([](Model& model) {
    const int n = model.sweepAlso("sizes", "large") ? 100 : model.sweep("n", {1, 2});
    model.kernel("k.cl", "step_up").launch({n}, anyLocalSize, model.inout<unsigned>("data", n));
  });
  REQUIRE(jobs.size() == 3);
  CHECK(jobs[0].name == "m[n=1]");
  CHECK(jobs[2].name == "m[sizes=large]");
}

}  // namespace
}  // namespace clprove::test
