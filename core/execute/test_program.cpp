#include "execute/test_program.hpp"

#include "base/bytes.hpp"
#include "execute/build_folder.hpp"
#include "execute/program_files.hpp"

#include <numeric>
#include <set>

namespace overrun {
namespace {

/// A script that swallows the request runs all its cases instead, and is stopped after this long.
constexpr double listing_seconds = 60;

/// Several ranks would print their lists into one another.
void use_one_rank(Names& words, std::size_t before_program) {
  if (!is_mpi_launcher(words.front())) return;
  for (std::size_t i = 1; i + 1 < before_program; ++i) {
    if (has({"-n", "-np", "--np", "--ntasks"}, words[i])) words[i + 1] = "1";
  }
}

Names without_repeats(Names names) {
  std::set<std::string> seen;
  std::erase_if(names, [&](const std::string& name) { return !seen.insert(name).second; });
  return names;
}

}  // namespace

TestProgram::TestProgram(const ListedTest& test, const LocalRunner& runner,
                         const TestFramework* expected)
    : test_(test) {
  std::size_t last_program = 0;
  bool was_asked = false;
  for (std::size_t i = 0; i < test.command.size(); ++i) {
    const auto file = executable_named(test.command[i], test.directory);
    if (!file) continue;
    last_program = i;
    part_at(i);
    for (const auto* candidate : frameworks_in(*file)) {
      was_asked = true;
      if (list_with(*candidate, runner)) return;
    }
  }
  part_at(last_program);
  if (!was_asked && expected != nullptr) list_with(*expected, runner);
}

void TestProgram::part_at(std::size_t program) {
  const auto arguments = test_.command.begin() + static_cast<std::ptrdiff_t>(program) + 1;
  front_.assign(test_.command.begin(), arguments);
  own_ = {{arguments, test_.command.end()}, test_.environment};
  // What `env` tells a framework must be in reach of the calls for single cases.
  std::erase_if(front_, [&](const std::string& word) {
    const auto equals = word.find('=');
    if (equals == std::string::npos ||
        !(word.starts_with("GTEST_") || word.starts_with("BOOST_TEST_")) ||
        !is_env_command(test_.command))
      return false;
    own_.environment[word.substr(0, equals)] = word.substr(equals + 1);
    return true;
  });
}

bool TestProgram::list_with(const TestFramework& framework, const LocalRunner& runner) {
  const auto list = [&](const LocalCommand& listing) {
    const auto run = runner.run(listing, listing_seconds);
    startup_seconds_ = run.seconds;
    cases_ = without_repeats(framework.read_listing(clean_output(run.output), own_));
  };
  const auto as_given = command(framework.listing_call(own_));
  auto alone = as_given;
  use_one_rank(alone.words, front_.size());
  list(alone);
  if (cases_.empty() && alone.words != as_given.words) list(as_given);
  if (cases_.empty()) {
    startup_seconds_ = 0;
    return false;
  }
  framework_ = &framework;
  return true;
}

std::map<std::string, CaseResult> TestProgram::results_in(const CaseLog& log) const {
  const int rounds = framework_ != nullptr ? framework_->rounds_in(own_.command()).value_or(1) : 1;
  std::map<std::string, CaseResult> results;
  std::map<std::string, std::vector<double>> times;
  for (const auto& logged : log.cases) {
    auto& result = results.try_emplace(logged.name, logged).first->second;
    result.status = std::max(result.status, logged.status);
    if (logged.seconds) times[logged.name].push_back(*logged.seconds);
  }
  for (const auto& [name, seconds] : times)
    results[name].seconds =
        rounds * std::reduce(seconds.begin(), seconds.end()) / static_cast<double>(seconds.size());
  return results;
}

std::string TestProgram::stamp() const {
  std::error_code error;
  const auto written = std::filesystem::last_write_time(test_.directory / front_.back(), error);
  if (error) return "";
  return fmt::format("{} {}", written.time_since_epoch().count(), digest(join(front_, " ")));
}

LocalCommand TestProgram::command(const ProgramCall& call) const {
  LocalCommand whole{front_, call.environment, test_.directory};
  whole.words.insert(whole.words.end(), call.arguments.begin(), call.arguments.end());
  return whole;
}

}  // namespace overrun
