#include "execute/fixtures.hpp"

#include "execute/verdict.hpp"

#include <algorithm>

namespace overrun {
namespace {

constexpr double setup_seconds = 1500;  // CTest's own default
constexpr double cleanup_seconds = 60;  // a cancel waits for it

LocalCommand command_of(const ListedTest& test) {
  return {test.command, test.environment, test.directory};
}

}  // namespace

Fixtures::Fixtures(const std::vector<ListedTest>& tests, LocalRunner runner)
    : tests_(tests), runner_(std::move(runner)) {}

Fixtures::~Fixtures() {
  const LocalRunner to_the_end{runner_.launcher};
  for (const auto& fixture : prepared_) {
    for (const auto& test : tests_) {
      if (!has(test.cleans_up, fixture) || test.is_disabled || test.command.empty() ||
          !tests_run_.insert(test.name).second)
        continue;
      try {
        to_the_end.run(command_of(test), test.limit.value_or(cleanup_seconds));
      } catch (const Error&) {
        continue;  // as under CTest, the others still run and the results stand
      }
    }
  }
}

void Fixtures::prepare_for(const ListedTest& test) {
  for (const auto& fixture : test.required_fixtures) {
    if (has(prepared_, fixture)) continue;
    prepared_.push_back(fixture);
    for (const auto& setup : tests_) {
      if (has(setup.sets_up, fixture)) run_setup(setup);
    }
  }
}

void Fixtures::run_setup(const ListedTest& setup) {
  if (setup.is_disabled || !tests_run_.insert(setup.name).second) return;
  prepare_for(setup);
  const auto is_prepared = [&](const std::string& fixture) { return has(prepared_, fixture); };
  for (const auto& other : tests_) {
    if (has(setup.depends_on, other.name) && std::ranges::any_of(other.sets_up, is_prepared))
      run_setup(other);
  }
  if (setup.command.empty()) throw Error("its fixture {} is not built", setup.name);
  const auto run = runner_.run(command_of(setup), setup.limit.value_or(setup_seconds), &servers_);
  if (ctest_verdict(setup, run) >= Status::failed)
    throw Error("its fixture {} failed: it {}: {}", setup.name, run.end.text(), run.end.last_lines);
}

}  // namespace overrun
