#include "support/large_project.hpp"
#include <gmock/gmock.h>
#include <sstream>
#include "formats/cdash_rows.hpp"
#include "formats/result_file.hpp"
#include "report/records.hpp"
#include "support/harness.hpp"
#include "workspace/findings.hpp"

namespace overrun::test {
namespace {

using namespace testing;

TEST(LargeProjects, GetTheSameAdviceFromTheTestsAtRiskAsFromAll) {
  const Sandbox box;
  LargeProject{.builds = 16, .tests = 1000, .nights = 14}.write_cache(box.cache());
  Workspace workspace({box.cache()});
  for (const auto limit : {std::optional<double>(), std::optional(70.0)}) {
    const auto advice_of = [&](Tests tests) {
      const auto findings = assess_timeouts(workspace, {}, limit, {}, tests);
      std::ostringstream text;
      RowWriter writer(text, Format::json, {});
      for (const auto* advice : findings.advice) writer.add(advice_record(*advice));
      return std::pair(text.str(), findings.risks.size());
    };
    const auto [from_some, some] = advice_of(Tests::at_risk);
    const auto [from_all, all] = advice_of(Tests::all);
    EXPECT_THAT(from_all, HasSubstr("solve_double_int_int"));
    EXPECT_TRUE(from_some == from_all);
    EXPECT_EQ(all, 16'000);
    EXPECT_LT(some, all / 2);
  }
}

std::string outline(const std::vector<Submission>& submissions) {
  std::string text;
  for (const auto& submission : submissions) {
    text += fmt::format("{} {} {} {}\n", submission.project, submission.build,
                        instant_text(submission.started), static_cast<int>(submission.extent));
    for (const auto& run : submission.runs)
      text += fmt::format("{} {} {} {}\n", run.test, name_of(run.status), *run.seconds,
                          *run.server_test);
  }
  return text;
}

TEST(LargeProjects, AReplyReadsInPiecesAsItDoesWhole) {
  const Sandbox box;
  LargeProject{.builds = 3, .tests = 1100, .nights = 2, .with_output = false}.write_reply(
      box / "reply.json");
  const auto plain = read(box / "reply.json");
  const auto stream = [](const std::string& text) {
    std::vector<Submission> found;
    const bool whole = cdash::stream_test_rows(
        [&](std::size_t at, std::size_t size) {
          return text.substr(std::min(at, text.size()), size);
        },
        text.size(), [&](Submission submission) { found.push_back(std::move(submission)); });
    EXPECT_EQ(whole, !found.empty());
    return found;
  };
  // The last two hold what looks like the place between two rows.
  for (const auto& text :
       {plain, replace_all(plain, "},{", "}\r\n ,\r\n {"),
        replace_all(plain, "group7", "group\xE9"), replace_all(plain, "normal", "},{"),
        replace_all(plain, R"("normal")", R"([{"a":1},{"b":2}])")}) {
    const auto streamed = stream(text);
    ASSERT_THAT(streamed, SizeIs(6));
    EXPECT_THAT(streamed[5].runs, SizeIs(1100));
    EXPECT_TRUE(outline(streamed) == outline(read_results(text).submissions));
  }
  EXPECT_THAT(stream(plain.substr(0, plain.size() - 9)), IsEmpty());
  EXPECT_THAT(box.run({"import", box.write("cut.json", plain.substr(0, plain.size() / 2))}).err,
              HasSubstr("cut off"));
  box.ok({"import", box / "reply.json", box.write("again.json.gz", gzip(plain))});
  EXPECT_THAT(box.json({"runs"}), SizeIs(6600));
}

}  // namespace
}  // namespace overrun::test
