#include "execute/test_program.hpp"

#include "base/bytes.hpp"
#include "execute/build_folder.hpp"
#include "execute/program_files.hpp"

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
