#include "frameworks/case_vocabulary.hpp"
#include "support/story.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

/// Whether the first two of a program's cases are twins.
bool are_twins(const std::vector<TypedName>& cases, const DeclaredTypes& declared = {}) {
  const CaseVocabulary vocabulary(Framework::none, {cases.begin(), cases.end()}, declared);
  return vocabulary.split(cases[0].name, cases[0].type).twin_key() ==
         vocabulary.split(cases[1].name, cases[1].type).twin_key();
}

TEST(CaseTypes, OfTodaysProjectsGiveTheirFamilies) {
  SKIP_WITHOUT_SHARED_DATA();
  // The others are sketches of names, or their family needs what the table lacks.
  const Names projects{"kokkos-kernels", "kokkos", "Trilinos (Tpetra)",
                       "ginkgo",         "DCA",    "kokkos-fft"};
  const auto rows = read_tsv(shared_data("today/case-names.tsv"));
  std::map<std::string, std::set<TypedName>> by_project;
  const auto typed = [](const auto& row) {
    const bool is_positional = has({"DCA", "kokkos-fft"}, row.at("project"));
    return TypedName{row.at("case"), is_positional ? row.at("type_parameters") : ""};
  };
  for (const auto& row : rows) by_project[row.at("project")].insert(typed(row));
  Names wrong;
  for (const auto& row : rows) {
    if (!has(projects, row.at("project"))) continue;
    const CaseVocabulary vocabulary(Framework::none, by_project[row.at("project")], {});
    const auto family = vocabulary.split(typed(row).name, typed(row).type).family;
    if (family != row.at("right_family")) wrong.push_back(family);
  }
  // A number among the arguments may choose an algorithm, so this one is left without a twin.
  EXPECT_THAT(wrong, ElementsAre("Solver/CbGmres<2u>.ApplyIsEquivalentToRef"));
}

TEST(CaseTypes, ComeFromTheParameterAndNotThePosition) {
  EXPECT_TRUE(are_twins({{"S/0.a", "float"}, {"S/1.a", "double"}}));
  EXPECT_FALSE(are_twins({{"S/0.a"}, {"S/1.a"}}));
  EXPECT_FALSE(are_twins({{"S/0.a", "Cg<double>"}, {"S/1.a", "Gmres<double>"}}));
  EXPECT_TRUE(are_twins(
      {{"S/0.a", "list<int,seq>"}, {"S/2.a", "list<long,seq>"}, {"S/1.a", "list<int,simd>"}}));
  EXPECT_FALSE(are_twins({{"S/0.a", "list<int,seq>"}, {"S/1.a", "list<long,simd>"}}));
}

TEST(CaseTypes, LeaveOutTheTypeOfAConstant) {
  EXPECT_THAT(split_case_name("S/0.a", "list<double,std::integral_constant<long,100l> >").types(),
              ElementsAre(CaseType{TypeKind::scalar, "double"}));
}

TEST(CaseTypes, AreLearntFromThePatternOfNames) {
  EXPECT_TRUE(are_twins({{"S.sum_dual_t"}, {"S.sum_double"}, {"S.sum_int"}}));
  EXPECT_FALSE(are_twins({{"S.sum_dual_t"}, {"S.sum_double"}}));
  EXPECT_FALSE(are_twins({{"S.sum_strided"}, {"S.sum_double"}, {"S.sum_int"}}));
  EXPECT_FALSE(are_twins({{"S.shift_int_left"}, {"S.shift_int_right"}}));
}

TEST(CaseTypes, AreNotTheEndingsThatManyFamiliesShare) {
  for (const Names& endings :
       {Names{"singular", "double", "float"}, {"double_left", "double_right", "float_left"}}) {
    std::vector<TypedName> cases;
    for (const auto* family : {"S.lu_", "S.qr_", "S.trsm_", "S.symm_"}) {
      for (const auto& ending : endings) cases.push_back({family + ending});
    }
    EXPECT_FALSE(are_twins(cases)) << endings[0];
  }
}

TEST(CaseTypes, CanBeDeclaredOrDenied) {
  EXPECT_TRUE(are_twins({{"S.sum_quad"}, {"S.sum_double"}}, {.scalars = {"quad"}}));
  EXPECT_FALSE(
      are_twins({{"S.sum_dual_t"}, {"S.sum_double"}, {"S.sum_int"}}, {.never = {"dual_t"}}));
}

/// `S/<position>.solve` for each type in turn, under gtest's own headings.
void add_typed_run(Story& story, const std::string& build, int night,
                   const std::vector<std::pair<std::string, int>>& seconds_by_type) {
  auto& run = story.add(build, night, {}).runs.front();
  std::string output =
      fmt::format("[==========] Running {0} tests from {0} test suites.\n", seconds_by_type.size());
  run.seconds = 0;
  for (int position = 0; const auto& [type, seconds] : seconds_by_type) {
    output += fmt::format(R"([----------] 1 test from S/{0}, where TypeParam = {1}
[ RUN      ] S/{0}.solve
[       OK ] S/{0}.solve ({2}000 ms)
)",
                          position++, type, seconds);
    *run.seconds += seconds;
  }
  run.output = output;
  run.limit = simulated_limit;
}

TEST(CaseTypes, FollowATypeWhosePositionMoves) {
  Story story;
  for (int night = 0; night < 6; ++night) {
    add_typed_run(story, "gnu-opt", night, {{"double", 30}, {"float", 20}});
    if (night < 5) add_typed_run(story, "gnu-debug", night, {{"double", 330}, {"float", 240}});
  }
  add_typed_run(story, "gnu-debug", 5, {{"float", 240}, {"double", 330}});
  const auto& change = story.advice().change;
  EXPECT_THAT(change.cases().disable, ElementsAre("S/0.solve"));
  EXPECT_NEAR(change.forecast->seconds, 330, 5);
}

TEST(CaseTypes, AreNotCoveredByTheSamePositionElsewhere) {
  Story story;
  for (int night = 0; night < 6; ++night) {
    add_typed_run(story, "gnu-opt", night, {{"int", 30}, {"long", 20}});
    add_typed_run(story, "gnu-debug", night, {{"double", 330}, {"float", 240}});
  }
  EXPECT_EQ(story.advice().change.action(), Action::split);
}

}  // namespace
}  // namespace overrun::test
