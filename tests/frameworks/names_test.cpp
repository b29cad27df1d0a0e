#include "frameworks/frameworks.hpp"
#include "frameworks/gtest/gtest_filter.hpp"
#include "model/facets.hpp"
#include "support/harness.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

TEST(CaseNames, ReachNinetyEightPercentAndNeverPairStrangers) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto rows = read_tsv(shared_data("case-names.tsv"));
  Names wrong;
  std::map<std::string, std::string> true_family_of_key;
  for (const auto& row : rows) {
    const auto parts = split_case_name(row.at("name"));
    if (Names{parts.family, parts.scalar, parts.ordinal, parts.offset, parts.layout, parts.space} !=
        Names{row.at("family"), row.at("scalar"), row.at("ordinal"), row.at("offset"),
              row.at("layout"), row.at("space")}) {
      wrong.push_back(row.at("name"));
    }
    EXPECT_EQ(true_family_of_key.try_emplace(parts.twin_key(), row.at("family")).first->second,
              row.at("family"));
  }
  ASSERT_GT(rows.size(), 400U);
  EXPECT_LE(wrong.size() * 50, rows.size()) << join(wrong, "\n");
  std::cout << rows.size() - wrong.size() << " of " << rows.size()
            << " right; wrong: " << join(wrong, " ") << "\n";
}

TEST(CaseNames, WorkOnNamesOfOtherReleases) {
  const auto parts = split_case_name(
      "sycl.sparse_new_thing_kokkos_complex_float_int64_t_size_t_LayoutRight_TestDevice");
  EXPECT_THAT(
      (Names{parts.family, parts.scalar, parts.ordinal, parts.offset, parts.layout, parts.space}),
      ElementsAre("sycl.sparse_new_thing", "kokkos_complex_float", "int64_t", "size_t",
                  "LayoutRight", "TestDevice"));
  EXPECT_EQ(split_case_name("Pre/Ell/<std::complex<double>, long>.Apply").twin_key(),
            split_case_name("Pre/Ell/<float, int>.Apply").twin_key());
}

TEST(CaseNames, KeepLookalikesApart) {
  for (const auto& [a, b] : {std::pair{"A.convert_int_to_double", "A.convert_double_to_int"},
                             {"A.reduce", "A.reduce_double"},
                             {"P/A.run/0", "P/A.run/1"},
                             {"serial.x_int", "openmp.x_int"},
                             {"A.team_gemv_t", "A.team_gemm_t"},
                             {"A.long_rows_float", "A.rows_float"}}) {
    EXPECT_NE(split_case_name(a).twin_key(), split_case_name(b).twin_key()) << a;
  }
}

TEST(CaseNames, PreferByThePolicysOrder) {
  const std::vector twins{split_case_name("A.dot_float"), split_case_name("A.dot_double"),
                          split_case_name("A.dot_int")};
  EXPECT_THAT(preferred_twins(twins, {"double", "float"}), ElementsAre(false, true, false));
  EXPECT_THAT(preferred_twins(twins, {"int"}), ElementsAre(false, false, true));
  EXPECT_THAT(preferred_twins(twins, {}), Each(false));
}

TEST(Facets, ComeFromTheBuildsName) {
  EXPECT_EQ(facets_from_name("Trilinos-atdm-white-ride-cuda-9.2-gnu-7.2.0-release-debug-pt"),
            (Facets{{"system", "white-ride"},
                    {"cuda", "9.2"},
                    {"backend", "cuda"},
                    {"compiler", "gnu-7.2.0"},
                    {"mode", "release-debug"},
                    {"variant", "pt"}}));
  EXPECT_EQ(facets_from_name("el8_aarch64_gcc12"),
            (Facets{{"system", "el8"}, {"arch", "aarch64"}, {"compiler", "gcc-12"}}));
}

TEST(GtestFilters, MergeAndKeepThePositiveSide) {
  GtestFilter filter("serial.*-serial.a");
  filter.exclude("serial.b");
  filter.exclude("serial.a");
  filter.exclude("openmp.c");
  EXPECT_EQ(filter.text(), "serial.*-serial.a:serial.b");
  EXPECT_TRUE(GtestFilter("-a.x:-a.y").runs("a.y"));
  EXPECT_FALSE(GtestFilter("-a.*:a.x").can_put_back("a.x"));
  EXPECT_EQ(filter_in_command(R"(t "--gtest_filter=a.*" "--gtest_filter=-b c.x" "-v")"), "-b c.x");
}

TEST(GtestFilters, ExcludeNamesThatHoldSyntax) {
  GtestFilter filter;
  filter.exclude("Cg/std::complex<float>.Foo");
  EXPECT_EQ(filter.text(), "-Cg/std??complex?float?.Foo");
  EXPECT_FALSE(GtestFilter(filter.text()).runs("Cg/std::complex<float>.Foo"));
  EXPECT_TRUE(GtestFilter(filter.text()).runs("Cg/std::complex<double>.Foo"));
}

}  // namespace
}  // namespace overrun::test
