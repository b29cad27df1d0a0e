#include "support/harness.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

class SampleProject : public Test {
 protected:
  SampleProject() { box.ok({"sample"}); }
  Sandbox box;
};

TEST_F(SampleProject, HoldsThePublishedFigures) {
  const auto cases = box.json({"cases", "--from", "2018-06-15", "--to", "2018-06-15"});
  const auto white = [&](const char* name) {
    return cases.where({{"build", "*ride-gnu-debug*"}, {"case", name}});
  };
  EXPECT_EQ(white("serial.*color_d2_double_int_int_*")["seconds"].number(), 332.09);
  EXPECT_EQ(white("serial.*block_gauss_seidel_double_int_int_*")["seconds"].number(), 426.904);
  for (const auto* cut : {"serial.*d2_double_int_size_t*", "openmp.*spgemm_double_int_int*",
                          "serial.*block_gauss*size_t*", "serial.scatterview"}) {
    EXPECT_EQ(white(cut)["status"].text(), "interrupted") << cut;
  }
  EXPECT_THAT(
      cases.where({{"build", "*gnu-debug-serial"}, {"status", "interrupted"}})["case"].text(),
      HasSubstr("trsv_mv_double_int_int"));
  const auto risks = box.json({"risks", "--test", "*sparse_serial*"});
  for (const auto& [build, seconds] : {std::pair{"*intel-debug-openmp", 538},
                                       {"*intel-debug-serial", 554},
                                       {"*8.0-debug", 516},
                                       {"*9.0-debug", 478}}) {
    EXPECT_NEAR(*risks.where({{"build", build}})["worst_seconds"].number(), seconds, 0.05);
  }
}

TEST_F(SampleProject, GetsTheExpertsCutAndGoesFurtherWhereThatFailed) {
  const auto advice = box.json({"advise"});
  const auto row = [&](const char* build, const char* test) {
    return advice.where({{"build", build}, {"test", test}});
  };
  EXPECT_THAT(texts(row("*ride-gnu-debug*", "*graph*")["disable"]),
              AllOf(Contains(HasSubstr("d2_double_int_int")), Not(Contains(HasSubstr("size_t")))));
  EXPECT_THAT(texts(row("*ride-gnu-debug*", "*sparse_openmp*")["disable"]),
              AllOf(Contains(HasSubstr("block_gauss_seidel_double_int_int")), SizeIs(Gt(2))));
  for (const auto* build : {"*ride-gnu-debug*", "*gnu-debug-serial", "*intel-debug-openmp",
                            "*intel-debug-serial", "*8.0-debug"}) {
    EXPECT_THAT(texts(row(build, "*sparse_serial*")["disable"]),
                Contains(HasSubstr("block_gauss_seidel_double_int_int")))
        << build;
    EXPECT_LT(row(build, "*sparse_serial*")["forecast"]["high"].number(), 540);
  }
  EXPECT_THAT(texts(row("*ride-gnu-debug*", "*sparse_serial*")["families_lost"]),
              ElementsAre("serial.sparse_block_gauss_seidel"));
  for (const auto& listed : advice) {
    if (!listed["disable"].items().empty()) {
      EXPECT_THAT(listed["build"].text(), Not(AnyOf(HasSubstr("opt"), HasSubstr("cuda-9"))));
    }
  }
}

TEST_F(SampleProject, WarnsThatTheCutOf2018WasNotEnough) {
  const auto advice =
      box.json({"advise", "--build", "*ride-gnu-debug*", "--disable",
                "*block_gauss_seidel_double_int_int_*", "--disable", "*trsv_mv_double_int_int_*"});
  EXPECT_GT(advice.where({{"test", "*sparse_openmp*"}})["timeout_chance"].number(), 0.5);
  EXPECT_NEAR(*advice.where({{"test", "*sparse_serial*"}})["forecast"]["seconds"].number(), 1100,
              60);
}

TEST_F(SampleProject, PatchesOnceAndListsItsDeadEntry) {
  EXPECT_THAT(box.ok({"patch", "--style", "filter"}),
              HasSubstr("\tKokkosKernels_graph_serial_MPI_1\t--gtest_filter=-serial.graph_"));
  EXPECT_THAT(box.ok({"patch", "--apply", "--keep-output", "--message", box / "message"}),
              StartsWith("diff --git"));
  EXPECT_THAT(read(box / "message"), StartsWith("Fit 5 tests into the time limit\n\n"));
  EXPECT_EQ(box.ok({"patch", "--style", "atdm", "--keep-output"}), "");
  EXPECT_THAT(box.json({"followup"}).column("effect"), AllOf(Not(IsEmpty()), Each("waiting")));
  const auto stale = box.json({"stale"});
  EXPECT_EQ(stale.count("certain", "true"), 1);
  EXPECT_EQ(stale.where({{"certain", "true"}})["test"].text(), "KokkosKernels_blas_MPI_1");
  EXPECT_THAT(box.ok({"advise", "--verbose"}), HasSubstr("Or: Disable the whole test"));
  EXPECT_THAT(box.ok({"advise", "--verbose"}), Not(HasSubstr("Or: Raise")));
}

TEST_F(SampleProject, NeverMixesWithTheUsersData) {
  const auto log = box.write("a.log", "[ RUN      ] A.x\n[       OK ] A.x (7 ms)\n");
  EXPECT_THAT(box.run({"import", log}).err, HasSubstr("never mixes"));
  const Sandbox user;
  user.ok({"import", log});
  user.ok({"sample"});
  EXPECT_THAT(user.json({"runs"}), SizeIs(1));
  EXPECT_EQ(user.ok({"runs", "--sample"}), box.ok({"runs"}));
}

}  // namespace
}  // namespace overrun::test
