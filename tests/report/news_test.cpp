#include "report/news.hpp"
#include "advice/quiet_builds.hpp"
#include "failures/failure_grid.hpp"
#include "patch/repository.hpp"
#include "report/heat_map.hpp"
#include "report/issue_text.hpp"
#include "sample/test_xml_writer.hpp"
#include "support/harness.hpp"
#include "support/simulation.hpp"
#include "workspace/failures.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

class Inbox : public Test {
 protected:
  /// A letter for each night: `p` passes, `x` and `o` are two failures, and `-` is no result.
  void add(const std::string& build, std::string_view nights) const {
    for (int night = -1; const char letter : nights) {
      auto submission = night_of(build, ++night);
      if (letter == '-') continue;
      submission.runs = {
          {.test = "t",
           .status = letter == 'p' ? Status::passed : Status::failed,
           .seconds = 5,
           .output = letter == 'x' ? "cudaErrorIllegalAddress" : "Segmentation fault"}};
      box.ok({"import", box.write("Test.xml", write_test_xml(submission))});
    }
  }
  Failures find() const {
    Workspace workspace({box.cache()});
    return find_failures(workspace, {});
  }

  Sandbox box;
};

TEST_F(Inbox, AGroupWithAnOlderMemberIsNotNew) {
  add("late", "pppppppx");
  EXPECT_EQ(find().groups.at(0).state(), FailureState::fresh);
  add("early", "pxxxxxxx");
  const auto failures = find();
  ASSERT_THAT(failures.groups, SizeIs(1));
  EXPECT_EQ(failures.groups[0].state(), FailureState::persistent);
  EXPECT_EQ(failures.groups[0].origin().build, "early");
}

TEST_F(Inbox, TheGridShowsOneFailureAndNotTheJobs) {
  add("a-sound", "pppp");
  add("broken", "po-x");
  const auto failures = find();
  const auto& group = failures.groups.at(0);
  ASSERT_EQ(group.lead().signature.text, "cudaErrorIllegalAddress");
  const auto grid = failure_grid(group, failures.windows.at(0));
  Names rows;
  for (const auto& row : grid) {
    auto& text = rows.emplace_back(row.build);
    for (const auto& night : std::span(row.nights).last(4))
      text += fmt::format(" {}{}{}", night.failing, night.failing_otherwise, night.passing);
  }
  EXPECT_THAT(rows, ElementsAre("broken 001 010 000 100", "a-sound 001 001 001 001"));
  EXPECT_THAT(issue_text(group), StartsWith("# t in broken: cudaErrorIllegalAddress\n"));
}

TEST_F(Inbox, NewsKeepsItsKeysUntilItSpreads) {
  const auto keys = [&] {
    const auto failures = find();
    return collect_news({}, failures.groups, {}, {}).at(0).keys;
  };
  add("one", "ppx");
  const auto first = keys();
  add("one", "---x");
  EXPECT_EQ(keys(), first);
  add("two", "pppx");
  EXPECT_THAT(keys(), AllOf(SizeIs(2), IsSupersetOf(first)));
}

TEST_F(Inbox, ATestThatPassesAgainIsNotSaidToFail) {
  add("one", "ppxxxxxp");
  const auto failures = find();
  const auto counts = count_failing({&failures.groups.at(0)});
  EXPECT_EQ(counts.now, 0);
  EXPECT_EQ(counts.lately, 1);
}

TEST(QuietBuildsNotice, NamesThoseWithNoResultsAtAll) {
  std::vector<SubmissionPtr> submissions;
  for (const auto* build : {"sound", "broken"}) {
    auto submission = std::make_shared<StoredSubmission>();
    submission->build = build;
    submission->run_count = submission->build == "sound" ? 1 : 0;
    submission->extent = submission->build == "sound" ? Extent::complete : Extent::none;
    submissions.push_back(submission);
  }
  EXPECT_THAT(find_quiet_builds(submissions, {"absent"}, 1).nights_by_build,
              ElementsAre(Pair("absent", 0), Pair("broken", 0)));
}

TEST(Packages, AreTheFirstTellingWordOfAName) {
  EXPECT_EQ(package_of("KokkosKernels_sparse_serial_MPI_1"), "KokkosKernels");
  EXPECT_EQ(package_of("test-forall-basic.exe"), "forall");
  EXPECT_EQ(package_of("cuda/test/solver/cg"), "cuda");
  EXPECT_EQ(package_of("test"), "test");
}

TEST(RepositoryAddress, IsTheWebPageWithoutCredentials) {
  const Sandbox box;
  EXPECT_EQ(repository_address(box / ""), "");
  ASSERT_EQ(box.shell("git init -q && git remote add origin x").code, 0);
  for (const auto& [remote, address] :
       {std::pair{"git@example.org:team/code.git", "https://example.org/team/code"},
        {"ssh://git@example.org:2222/team/code.git", "https://example.org/team/code"},
        {"https://me:secret@example.org/team/code/", "https://example.org/team/code"},
        {"/srv/code.git", ""}}) {
    ASSERT_EQ(box.shell(fmt::format("git remote set-url origin {}", remote)).code, 0);
    EXPECT_EQ(repository_address(box / ""), address) << remote;
  }
}

}  // namespace
}  // namespace overrun::test
