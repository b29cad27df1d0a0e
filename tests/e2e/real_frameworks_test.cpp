#include "e2e/real_project.hpp"

#include "base/bytes.hpp"
#include "failures/signature.hpp"
#include "frameworks/frameworks.hpp"

namespace overrun::test {
namespace {

using namespace testing;

/// How a program of support/framework_programs names its cases, and what it takes.
struct FrameworkProgram {
  Framework id = Framework::none;
  std::string slow_int;
  std::string slow_long;
  std::string answers;
  std::string console_times;
  std::string xml_times;
  std::string without_quick_int;  // a filter of the project's own
  std::string terse;              // an argument of its own that hides the times

  const TestFramework& framework() const { return *framework_with(id); }
  const std::string& times_that_outlast_a_timeout() const {
    return id == Framework::boost_test ? console_times : xml_times;
  }
};

void PrintTo(const FrameworkProgram& tested, std::ostream* out) {
  *out << tested.framework().name_in_rules();
}

const std::array framework_programs{
    FrameworkProgram{Framework::boost_test, "Outer/slow<int>", "Outer/slow<unsigned long>",
                     "Outer/answers", "--log_level=test_suite",
                     "--log_level=test_suite --log_format=XML",
                     "\"--run_test=!Outer/Inner/quick<int>\"", "--log_level=error"},
    FrameworkProgram{Framework::catch2_v2, "slow - int", "slow - unsigned long",
                     "answers, if asked", "--durations yes", "--durations yes --reporter xml",
                     "\"~[.]\" \"~quick - int\""},
    FrameworkProgram{Framework::catch2, "slow - int", "slow - unsigned long", "answers, if asked",
                     "--durations yes --order decl", "--durations yes --reporter xml --order decl",
                     "\"~quick - int\"", "--reporter compact"},
    FrameworkProgram{Framework::doctest, "slow<int>", "slow<long unsigned int>",
                     "answers, if asked", "--duration=true", "--duration=true --reporters=xml",
                     "\"-tce=quick<int>\""},
};

class RealFramework : public RealProject, public WithParamInterface<FrameworkProgram> {
 protected:
  void SetUp() override {
    test_program = program(fmt::format("{}-program", tested.framework().name_in_rules()));
    case_count = 5;
    if (tested.id == Framework::catch2 && !std::filesystem::exists(test_program))
      GTEST_SKIP() << "Catch2 3 was not found when the tests were configured";
  }

  void make_project_with(const std::string& arguments) {
    box.write("src/CTestCustom.cmake", "set(CTEST_CUSTOM_MAXIMUM_PASSED_TEST_OUTPUT_SIZE 0)\n");
    make_project(fmt::format(R"(add_test(NAME unit COMMAND t {})
configure_file(../CTestCustom.cmake ../CTestCustom.cmake COPYONLY)
)",
                             arguments));
  }

  std::string output_of(const std::string& arguments, const std::string& environment = "") const {
    return box.shell(fmt::format("{} '{}' {}", environment, test_program.string(), arguments)).out;
  }

  const FrameworkProgram& tested = GetParam();
};

TEST_P(RealFramework, GivesCasesAndFailuresOnTheConsoleAndInXml) {
  for (const auto& arguments : {tested.console_times, tested.xml_times}) {
    SCOPED_TRACE(arguments);
    const auto output = output_of(arguments, "FAIL=1 MICROSECONDS=2000");
    const auto log = read_case_log(output);
    EXPECT_EQ(log.framework, tested.id);
    ASSERT_THAT(log.cases, SizeIs(case_count)) << output;
    EXPECT_THAT(log.cases[0], FieldsAre(tested.answers, CaseStatus::failed, Ne(std::nullopt), ""));
    EXPECT_THAT(log.cases[1],
                FieldsAre(tested.slow_int, CaseStatus::passed, Optional(Ge(0.09)), ""));
    EXPECT_THAT(log.cases[2],
                FieldsAre(tested.slow_long, CaseStatus::passed, Optional(Ge(0.07)), ""));
    const auto signature = failure_signature(clean_output(output), "Failed", false);
    EXPECT_EQ(signature.kind, FailureKind::assertion);
    EXPECT_THAT(signature.line, HasSubstr("answer() == 1"));
  }
}

TEST_P(RealFramework, GetsCaseTimesAndThenLosesTheLessPreferredTwin) {
  make_project(fmt::format("add_test(NAME unit COMMAND t {})\n", tested.terse));
  const auto blind = box.json({"advise"});
  EXPECT_EQ(blind.at(0)["action"].text(), "investigate");
  EXPECT_EQ(blind.at(0)["missing_times"].text(), "not_asked");

  apply_patch({"--remedy", "investigate"});
  EXPECT_NE(test(debug), 0);
  EXPECT_EQ(test(opt), 0);
  import_afresh();
  EXPECT_THAT(box.json({"cases", "--status", "interrupted"}).column("case"),
              ElementsAre(AnyOf(tested.slow_int, tested.slow_long)));  // Catch2 3 shuffles
  EXPECT_THAT(cases_after({"--disable", tested.slow_int}),
              AllOf(SizeIs(case_count - 1), Not(Contains(tested.slow_int))));
}

TEST_P(RealFramework, KeepsTheTestsOwnFilter) {
  case_count -= 1;
  make_project_with(tested.times_that_outlast_a_timeout() + " " + tested.without_quick_int);
  EXPECT_THAT(texts(box.json({"advise"}).at(0)["disable"]), ElementsAre(tested.slow_int));
  EXPECT_THAT(cases_after({}), AllOf(SizeIs(case_count - 1), Not(Contains(tested.slow_int))));
}

TEST_P(RealFramework, RunsEachCaseOnceAfterASplit) {
  make_project_with(tested.times_that_outlast_a_timeout());
  const auto before = box.json({"cases", "--build", opt}).column("case");
  EXPECT_THAT(cases_after({"--remedy", "split"}), UnorderedElementsAreArray(before));
  EXPECT_THAT(box.json({"runs", "--build", debug}), SizeIs(Ge(2)));
}

TEST_P(RealFramework, MeasuresEachCaseOfTheTestsOwnFilterAndTriesASplit) {
  case_count -= 1;
  make_project_with(tested.times_that_outlast_a_timeout() + " " + tested.without_quick_int);
  const Names common{"--build-dir", box / debug,  "--test",
                     "unit",        "--launcher", "env MICROSECONDS=10000"};
  const auto with = [&](Names words) {
    words.insert(words.end(), common.begin(), common.end());
    return box.json(words);
  };
  const auto rows = with({"measure"});
  EXPECT_THAT(rows.column("case"),
              UnorderedElementsAreArray(box.json({"cases", "--build", opt}).column("case")));
  EXPECT_THAT(rows.column("status"), Each("passed"));
  EXPECT_GE(rows.where({{"case", tested.slow_long}})["seconds"].number(), 0.35);
  EXPECT_THAT(box.json({"measure", "--build-dir", box / opt, "--test", "unit", "--launcher",
                        "env MICROSECONDS=900000", "--budget", "0.5", "--case", tested.slow_int})
                  .column("status"),
              ElementsAre("timeout"));

  std::int64_t cases_run = 0;
  for (const auto& part : with({"try", "--remedy", "split"})) {
    cases_run += part["cases_run"].integer().value_or(0);
    EXPECT_TRUE(part["losses_checked"].flag());
  }
  EXPECT_EQ(cases_run, case_count);
}

INSTANTIATE_TEST_SUITE_P(All, RealFramework, ValuesIn(framework_programs));

TEST_F(RealProject, FailsIfABoostCaseLosesWhatItDependsOn) {
  test_program = program("boost-program");
  make_project("add_test(NAME unit COMMAND t --log_level=test_suite --run_test=+Outer/follows)\n");
  apply_patch({"--disable", "Outer/answers", "--disable", "Outer/slow<int>"});
  EXPECT_NE(test(debug), 0);
  import_afresh();
  EXPECT_THAT(box.json({"runs", "--build", debug}).column("status"), ElementsAre("failed"));
}

TEST_F(RealProject, ATimeoutLosesBoostTestsXml) {
  test_program = program("boost-program");
  make_project("add_test(NAME unit COMMAND t --log_level=test_suite --log_format=XML)\n");
  const auto advice = box.json({"advise"});
  EXPECT_EQ(advice.at(0)["missing_times"].text(), "held_back");
  EXPECT_THAT(advice.at(0)["reason"].text(), HasSubstr("console format"));
}

}  // namespace
}  // namespace overrun::test
