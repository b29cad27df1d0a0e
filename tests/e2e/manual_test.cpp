#include <fmt/format.h>
#include <gmock/gmock.h>
#include <algorithm>
#include "cli/command.hpp"
#include "formats/policy_file.hpp"
#include "support/fake_cdash.hpp"
#include "support/fake_forge.hpp"
#include "support/harness.hpp"
#include "support/local_project.hpp"
#include "support/small_project.hpp"

namespace overrun::test {
namespace {

using namespace testing;

std::vector<Path> manual_pages() {
  std::vector<Path> pages{Path(MANUAL) / "../README.md", Path(MANUAL) / "../CONTRIBUTING.md"};
  for (const auto& page : std::filesystem::recursive_directory_iterator(MANUAL)) {
    if (page.path().extension() == ".md") pages.push_back(page);
  }
  std::ranges::sort(pages);
  return pages;
}

/// The page with the output that its `console` blocks give now.
std::string refreshed(const std::string& page) {
  const Sandbox box;
  const auto result =
      box.shell(fmt::format("OVERRUN_BIN='{0}' bash '{1}/refresh.sh' print '{1}/{2}'",
                            program("").string(), MANUAL, page));
  EXPECT_EQ(result.code, 0) << result.out;
  return result.out;
}

TEST(Manual, ShowsWhatTheSampleGivesToday) {
  for (const auto* page : {"../README.md", "triage.md", "compare.md", "nightly.md"})
    EXPECT_EQ(refreshed(page), read(Path(MANUAL) / page)) << "docs/refresh.sh renews " << page;
}

TEST(Manual, LeadsFromATimeoutToAPatchInEffect) {
  EXPECT_THAT(refreshed("fix-a-timeout.md"),
              AllOf(HasSubstr("No case is lost"), HasSubstr(" in_effect ")));
}

TEST(Manual, ItsOtherGuidesWork) {
  EXPECT_THAT(refreshed("get-results.md"), HasSubstr("To improve: mode"));
  EXPECT_THAT(refreshed("slow-case.md"), HasSubstr("In release, it takes"));
}

TEST(Manual, ItsCommandsWithoutOutputWork) {
  const Sandbox box;
  // Stand-ins for what the reader is to supply: servers and test programs.
  FakeCdash cdash{.project = "MyProject", .builds = small_project()};
  cdash.end_on(day_of(now()) - Days(2));
  for (auto& night : cdash.builds) night.runs.push_back({.test = "unit", .seconds = 1});
  FakeForge forge;
  const Server dashboard(cdash.handler());
  const Server github(forge.github());
  const Server gitlab(forge.gitlab());
  std::filesystem::create_symlink(program("traced-program"), box / "KokkosKernels_sparse_cuda");
  const LocalProject local(box);
  local.configure({"solve_double_int_int"});
  const bool has_kokkos = std::filesystem::exists(program("overrun-runner"));

  std::size_t commands = 0;
  for (const auto& page : manual_pages()) {
    for (auto line : split(read(page), "\n")) {
      if (!line.starts_with("overrun ") || contains(line, "  ")) continue;
      if (!has_kokkos && (contains(line, " replay ") || contains(line, " trace "))) continue;
      line = replace_all(line, "https://cdash.example.org", dashboard.url() + "/cdash");
      line = replace_all(line, "https://github.com/OWNER/REPO", github.url() + "/team/solver");
      line = replace_all(line, "https://gitlab.example.org/GROUP/PROJECT",
                         gitlab.url() + "/team/solver");
      ASSERT_THAT(line, Not(HasSubstr("https://"))) << "it has no stand-in";
      const auto result = box.shell(fmt::format("PATH='{}':$PATH; {}", program("").string(), line));
      EXPECT_EQ(result.code, 0) << line << "\n" << result.out;
      EXPECT_THAT(result.out, Not(HasSubstr("Nothing matches"))) << line;
      ++commands;
    }
  }
  EXPECT_GT(commands, 10U);
}

TEST(Manual, ItsLinksLeadSomewhere) {
  for (const auto& page : manual_pages()) {
    const auto text = read(page);
    for (auto at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
      const auto link = text.substr(at + 2, text.find(')', at) - at - 2);
      if (contains(link, "://")) continue;
      const auto hash = link.find('#');
      const auto target = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
      ASSERT_TRUE(std::filesystem::exists(target)) << page << " " << link;
      if (hash == std::string::npos) continue;
      const auto heading = "# " + replace_all(link.substr(hash + 1), "-", " ") + "\n";
      EXPECT_TRUE(contains(replace_all(lower(read(target)), "-", " "), heading))
          << page << " " << link;
    }
  }
}

TEST(Manual, ItsReferenceHasEveryCommandFieldAndPolicyKey) {
  const auto reference = [](const char* page) { return read(Path(MANUAL) / "reference" / page); };
  for (const auto& command : cli::commands())
    EXPECT_TRUE(contains(reference("commands.md"), fmt::format("| `{}", command.name)))
        << command.name;
  for (const auto& line : split(default_policy_text(), "\n")) {
    const auto words = split(line, "# ");
    if (words.size() > 1 && words[1] == "=") {
      EXPECT_TRUE(contains(reference("policy.md"), "`" + words[0] + "`")) << words[0];
    }
  }

  const Sandbox box;
  box.ok({"sample"});
  box.ok({"patch", "--remember"});
  const auto fields = reference("json.md");
  const auto section = [&](const std::string& title) {
    const auto start = fields.find("\n## " + title);
    return fields.substr(start, fields.find("\n## ", start + 1) - start);
  };
  for (const auto* query :
       {"runs", "cases", "builds", "risks", "advise", "check", "types", "coverage", "followup",
        "stale", "failures", "nights", "pulls", "compare cuda=8 cuda=9", "cache", "patch",
        "backtest --to 2018-05-28"}) {
    const auto words = split(query, " ");
    const auto csv = box.ok(split(std::string(query) + " --format csv", " "));
    for (const auto& field : split(csv.substr(0, csv.find('\n')), ","))
      EXPECT_TRUE(contains(section("Fields that") + section(words[0]), "`" + field + "`"))
          << query << " " << field;
  }
}

}  // namespace
}  // namespace overrun::test
