#include "patch/cmake/build_match.hpp"
#include "formats/policy_file.hpp"
#include "support/harness.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

class BuildMatching : public Test {
 protected:
  BuildMatching() {
    box.write("src/CMakeLists.txt",
              "option(P_ENABLE_OPENMP \"\" OFF)\noption(P_BUILD_MPI \"\" OFF)\n");
  }

  /// For the first of the builds.
  BuildMatch match(const Names& names) const {
    BuildInfos builds;
    for (const auto& name : names) builds[name] = {policy.for_build(name)};
    return match_build(names.front(), builds, Checkout(box / "src"));
  }

  Sandbox box;
  Policy policy = default_policy();
};

TEST_F(BuildMatching, ChecksAllThatTheNameStates) {
  EXPECT_EQ(
      match({"cuda-12.4.1-gcc-12.3-debug", "clang-release"}).condition,
      R"x(OVERRIDES_BUILD_TYPE STREQUAL "DEBUG" AND OVERRIDES_COMPILER STREQUAL "GNU" AND )x"
      R"x(OVERRIDES_COMPILER_VERSION MATCHES "^12[.]3([.]|$)" AND OVERRIDES_CUDA_VERSION MATCHES "^12[.]4([.]|$)")x");
}

TEST_F(BuildMatching, AddsWhatTellsTwoApart) {
  for (const auto& [own, other, ending] :
       {std::tuple{"gcc-debug", "gcc-cuda-debug", "AND NOT OVERRIDES_CUDA_VERSION"},
        {"gcc-cuda-debug", "gcc-debug", "AND OVERRIDES_CUDA_VERSION"},
        {"gcc-relwithdebinfo", "gcc-release",
         "AND OVERRIDES_BUILD_TYPE STREQUAL \"RELWITHDEBINFO\""},
        {"gcc-debug-openmp", "gcc-debug-serial", "AND P_ENABLE_OPENMP"},
        {"gcc-debug-serial", "gcc-debug-openmp",
         "AND DEFINED P_ENABLE_OPENMP AND NOT P_ENABLE_OPENMP"},
        {"gcc-debug-mpi", "gcc-debug-no-mpi", "AND P_BUILD_MPI"},
        {"gcc-debug-static", "gcc-debug-shared", "AND NOT BUILD_SHARED_LIBS"}}) {
    EXPECT_THAT(match({own, other}).condition, EndsWith(ending)) << own;
  }
}

TEST_F(BuildMatching, TakesNoSilenceForADifference) {
  for (const auto& [own, other] :
       {std::pair{"gcc-debug", "gcc-nightly"},
        {"gcc-debug", "debug"},
        {"gcc-12-debug", "gcc-12.3-debug"},
        {"gcc-12.3-debug", "gcc-12-debug"},
        {"gcc-debug-mpi", "gcc-debug"},
        {"gcc-release", "gcc-release-debug"},
        {"cuda-12.0-debug", "cuda1200-debug"},
        {"gcc-cuda-debug", "gcc-debug-H100"},
        {"white-gcc-debug", "ride-gcc-debug"},
        {"gcc-debug-hip", "gcc-debug-serial"}}) {  // the checkout has no option for HIP
    const auto found = match({own, other});
    EXPECT_THAT(found.alike, ElementsAre(other)) << own;
    EXPECT_FALSE(found.is_sure()) << own;
  }
}

TEST_F(BuildMatching, TrustsANameThatTheCiGives) {
  box.write("src/.gitlab-ci.yml", "build/a+b:\n  script: ctest\n");
  box.write("src/.jenkins/nightly.groovy", "stage('GCC-15') {\n");
  box.write("src/.github/workflows/ci.yml", "jobs:\n  linux:\n    steps:\n");
  for (const auto* name : {"build/a+b", "GCC-15", "linux"})
    EXPECT_TRUE(match({name, "other"}).is_sure()) << name;
  EXPECT_FALSE(match({"build", "other"}).is_sure());
  box.write("src/.github/workflows/ci.yml", "run: cmake -DBUILDNAME=${{ matrix.name }}\n");
  EXPECT_TRUE(match({"build", "other"}).is_sure());
  EXPECT_FALSE(match({"Linux-c++", "other"}).by_name);
}

TEST_F(BuildMatching, ChecksNoCompilerWhereCmakeKnowsNone) {
  box.write("src/CMakeLists.txt", "project(P LANGUAGES NONE)\n");
  EXPECT_EQ(match({"gcc-debug", "gcc-release"}).condition,
            R"(OVERRIDES_BUILD_TYPE STREQUAL "DEBUG")");
  EXPECT_FALSE(match({"gcc-debug", "clang-debug"}).is_sure());
}

TEST_F(BuildMatching, ThePolicyWins) {
  policy.builds = {{.match = "gcc-*", .cmake_condition = "MINE"}};
  const auto found = match({"gcc-debug", "clang-release"});
  EXPECT_EQ(found.condition, "MINE");
  EXPECT_FALSE(found.by_name);
}

}  // namespace
}  // namespace overrun::test
