#include "execute/replay.hpp"
#include <gmock/gmock.h>
#include "base/process.hpp"
#include "execute/labels.hpp"
#include "execute/stand_ins.hpp"
#include "execute/trace.hpp"
#include "support/harness.hpp"

namespace overrun::test {
namespace {

using namespace testing;

#define SKIP_WITHOUT_KOKKOS()                              \
  if (!std::filesystem::exists(program("overrun-runner"))) \
  GTEST_SKIP() << "no Kokkos is "                          \
                  "installed"

Names replay_of(const std::string& kernel, const std::string& sizes) {
  Names words{"replay", kernel, "--budget", "0.02"};
  for (const auto& size : split(sizes, " ")) words.insert(words.end(), {"--size", size});
  return words;
}

TEST(Kernels, EachPassesItsCheck) {
  SKIP_WITHOUT_KOKKOS();
  const Sandbox box;
  std::map<std::string, std::string> sizes{{"copy", "mebibytes=1"},
                                           {"scatter_add", "rows=7,5000"},
                                           {"hash_insert", "repeats=2 keys=500,20000"},
                                           {"bitset", "bits=1000,1024"},
                                           {"strided_copy", "rows=3,50"}};
  for (const auto* kernel :
       {"spmv", "spgemm", "trsv", "gauss_seidel", "block_gauss_seidel", "graph_color_d2"})
    sizes[kernel] = "matrix=band,uneven,triangle rows=1,150";
  sizes["gauss_seidel"] = sizes["block_gauss_seidel"] += " sweeps=1";
  for (const auto& kernel : kernel_names()) sizes.try_emplace(kernel);
  sizes.erase("nested_reduce");  // it has a test of its own
  for (const auto& [kernel, words] : sizes) {
    const auto rows = box.json(replay_of(kernel, words));
    EXPECT_THAT(rows.column("verified"), AllOf(Not(IsEmpty()), Each("true"))) << kernel;
    EXPECT_EQ(rows.count("offset", "int"), rows.count("offset", "size_t"));
    EXPECT_EQ(rows.count("offset", "int") > 0, contains(words, "matrix")) << kernel;
  }
  // Rows longer than a team's share, and than a table in scratch memory.
  for (const auto* kernel : {"spmv", "spgemm"}) {
    for (const auto* words : {"matrix=uneven rows=4000 per_row=20", "matrix=stencil,star side=7",
                              "matrix=graph rows=1000"})
      EXPECT_THAT(box.json(replay_of(kernel, words)).column("verified"),
                  AllOf(Not(IsEmpty()), Each("true")))
          << kernel << words;
  }
  EXPECT_THAT(box.json(replay_of("spmv", "matrix=graph rows=300000 per_row=2")).column("verified"),
              AllOf(Not(IsEmpty()), Each("true")));
  // Columns that take several pages of x, and too many for codes.
  EXPECT_THAT(box.json(replay_of("spmv", "rows=100000 per_row=8 bandwidth=20000,100000"))
                  .column("verified"),
              AllOf(Not(IsEmpty()), Each("true")));
}

TEST(Kernels, KokkosKernelsOwnRoutinesStandBesideOurs) {
  SKIP_WITHOUT_KOKKOS();
  const Sandbox box;
  if (!contains(box.json({"runner"}).at(0)["toolchain"].text(), "Kokkos Kernels"))
    GTEST_SKIP() << "Kokkos Kernels is not installed";
  for (const auto* kernel : {"spmv", "gauss_seidel", "spgemm"}) {
    auto command = replay_of(kernel, "rows=200");
    const auto rows = box.json(command);
    EXPECT_THAT(rows.column("variant"), ElementsAre("", "Kokkos Kernels", "", "Kokkos Kernels"));
    EXPECT_THAT(rows.column("verified"), Each("true"));
    EXPECT_THAT(box.run(command).err, HasSubstr("in Kokkos Kernels, size_t takes"));
  }
}

TEST(Kernels, TeamShapesThatCannotLaunchStandBesideTheLargest) {
  SKIP_WITHOUT_KOKKOS();
  const Sandbox box;
  const auto rows = box.json(replay_of("cuda.triple_nested_parallelism", "rows=200 columns=50"));
  const auto too_large = rows.where({{"variant", "team 64 x 32*"}});
  EXPECT_THAT(too_large["note"].text(), HasSubstr("too large team size"));
  EXPECT_FALSE(too_large["seconds"]);
  EXPECT_GT(rows.where({{"variant", "* x 32 lanes (largest)"}})["seconds"].number(), 0);
  EXPECT_THAT(box.json({"replays"}).column("toolchain"),
              AllOf(SizeIs(rows.size()), Each(StartsWith("Kokkos "))));
}

TEST(Kernels, TakeAFileALauncherAndAColdCache) {
  SKIP_WITHOUT_KOKKOS();
  const Sandbox box;
  const auto file = box.write(
      "my $matrix's.mtx", "%%MatrixMarket matrix coordinate pattern general\n4 4 2\n1 4\n3 2\n");
  const auto ssh = box.write("ssh", "#!/bin/sh\necho Welcome; shift; exec sh -c \"$*\"\n");
  box.shell("chmod +x ssh");
  const std::string other_mode =
      box.json({"runner"}).at(0)["mode"].text() == "opt" ? "debug" : "opt";
  const auto result =
      box.run({"replay", "spmv", "--matrix", file, "--launcher", ssh.string() + " host", "--cold",
               "--offset", "int", "--budget", "0.02", "--case", "cuda.spmv_double", "--build",
               "gnu-" + other_mode, "--format", "json"});
  EXPECT_THAT(JsonRows(result.out).column("cache"), AllOf(Not(IsEmpty()), Each("cold")))
      << result.err;
  EXPECT_THAT(result.err, AllOf(HasSubstr("stand-ins"), HasSubstr("ran on the cuda backend"),
                                HasSubstr("ran in " + other_mode + " mode")));
  EXPECT_THAT(box.run(replay_of("spmv", "rwos=5")).err, HasSubstr("no size 'rwos'"));
}

TEST(Runners, TroubleInARunnerIsAMessage) {
  const Sandbox box;
  const std::string start = R"(#!/bin/sh
echo '{"overrun":"variant","offset":"int"}'; echo '{"overrun":"running","id":0}'
)";
  for (const auto& [script, message] :
       {std::pair{"kill -SEGV $$", "died of signal 11 (Segmentation fault) in int"},
        {"kill -KILL $$", "lack of memory"},
        {"sleep 60 & wait", "stopped as hung"},
        {R"(echo '{"overrun":"end"}')", "records were lost"},
        {"echo no driver >&2; exit 127", "no driver"}}) {
    const auto runner = box.write("runner", start + script);
    box.shell("chmod +x runner");
    const auto result = box.run({"replay", "spmv", "--runner", runner, "--stall", "1"});
    EXPECT_EQ(result.code, 1);
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  EXPECT_THAT(box.run({"replay", "spmv", "--runner", box / "absent"}).err,
              HasSubstr("cannot start"));
  EXPECT_THAT(box.json({"replays"}), IsEmpty());
  EXPECT_EQ(box.run({"runner", "add", "broken", "/bin/true"}).code, 1);
  EXPECT_EQ(box.run({"replay", "spmv", "--runner", "/bin/true", "--size", "cache=cold"}).code, 2);
}

TEST(Runners, OneIsBuiltRegisteredAndSetBesideTheOthers) {
  SKIP_WITHOUT_KOKKOS();
  if (!std::filesystem::exists("/usr/include/trilinos/Kokkos_Core.hpp"))
    GTEST_SKIP() << "Debian's Kokkos is not installed";
  const Sandbox box;
  EXPECT_THAT(box.run({"runner", "build", box / ""}).err, HasSubstr("no installed Kokkos"));
  EXPECT_EQ(box.json({"runner", "build", "/usr", "--debug", "--name", "slow"}).at(0)["mode"].text(),
            "debug");
  EXPECT_THAT(box.json(replay_of("bitset", "bits=100")).column("runner"),
              ElementsAre("bundled", "slow"));
  box.ok({"runner", "remove", "slow"});
  EXPECT_THAT(box.json({"runner"}).column("name"), ElementsAre("bundled"));
  EXPECT_EQ(box.run({"runner", "remove", "../x"}).code, 2);
}

TEST(Tracing, CountsKernelsCopiesAndTheTimeOutside) {
  SKIP_WITHOUT_KOKKOS();
  const Sandbox box;
  const JsonRows rows(box.ok({"trace", "--format", "json", "--", program("traced-program")}));
  EXPECT_EQ(rows.where({{"kernel", "detail::Scale/Tag"}})["calls"].integer(), 3);
  EXPECT_EQ(rows.where({{"kind", "copy"}})["bytes"].number(), 8000);
  EXPECT_GE(rows.where({{"kind", "outside"}})["seconds"].number(), 0.05);
  EXPECT_THAT(rows.column("finished"), Each("true"));
  EXPECT_THAT(box.run({"trace", "--", "true"}).err, HasSubstr("never loaded"));
}

TEST(Tracing, ACopyThatThrewIsNotChargedWithTheRestOfTheRun) {
  SKIP_WITHOUT_KOKKOS();
  const Sandbox box;
  const JsonRows rows(box.ok(
      {"trace", "--format", "json", "--case", "Demo.throws", "--", program("traced-program")}));
  EXPECT_EQ(rows.where({{"kernel", "copy values*too_short*"}})["seconds"].number(), 0);
  EXPECT_GE(rows.where({{"kind", "outside"}})["seconds"].number(), 0.05);
  EXPECT_THAT(rows.column("finished"), Each("true"));
}

TEST(Tracing, NamesTheKernelThatCrashedOrWasKilled) {
  SKIP_WITHOUT_KOKKOS();
  const Sandbox box;
  for (const auto& [name, kernel] :
       {std::pair{"Demo.illegal", "planted_illegal_access"}, {"Demo.hang", "endless"}}) {
    const auto result = box.run({"trace", "--format", "json", "--case", name, "--budget", "3",
                                 "--launcher", "env -i", "--", program("traced-program")});
    EXPECT_EQ(result.code, 1);
    EXPECT_THAT(result.err, HasSubstr(std::string("while running ") + kernel));
    EXPECT_EQ(JsonRows(result.out).where({{"finished", "false"}})["kernel"].text(), kernel);
  }
}

TEST(Tracing, ShortensTypesAndLeavesNamesAlone) {
  for (const auto& [label, name] :
       {std::pair{"N12KokkosSparse4Impl12SPMV_FunctorIdiEE", "Impl::SPMV_Functor"},
        {"Z4mainEUliE_", "main::{lambda#1}"},
        {"KokkosGraph::Impl::Color<int, Kokkos::View<int*> "
         ">/KokkosGraph::Impl::Color<int>::FillTag",
         "Impl::Color/FillTag"},
        {"f", "f"},
        {"Norm of x/y", "Norm of x/y"},
        {"Kokkos::View::initialization [a<b]", "Kokkos::View::initialization [a<b]"}}) {
    EXPECT_EQ(short_label(label), name);
  }
}

TEST(Commands, AreSplitButNeverExpanded) {
  EXPECT_THAT(split_command(R"x(mpiexec "-np" '1 2' a\ b $HOME;$(id) "")x"),
              ElementsAre("mpiexec", "-np", "1 2", "a b", "$HOME;$(id)", ""));
  EXPECT_THROW(split_command("a 'b"), UsageError);
}

TEST(StandIns, AreChosenByFamily) {
  EXPECT_EQ(kernel_for("serial.sparse_block_gauss_seidel_double_int_int_TestExecSpace"),
            "block_gauss_seidel");
  EXPECT_EQ(kernel_for("openmp.sparse_gauss_seidel_double_int_size_t_TestExecSpace"),
            "gauss_seidel");
  EXPECT_EQ(kernel_for("serial.graph_graph_color_double_int_int_TestExecSpace"), std::nullopt);
  for (const auto& kernel : kernel_names()) EXPECT_EQ(kernel_for(kernel), kernel);
  for (const auto* same :
       {"Cuda.sparse_spmv_double_int_int_TestDevice", "sparse_spmv", "cuda.spmv_double"})
    EXPECT_EQ(kernel_for(same), "spmv") << same;
  for (const auto* relative :
       {"Cuda.sparse_bsr_spmv_double_int_int_TestDevice", "Cuda.batched_scalar_team_spmv_nt_double",
        "Cuda.sparse_spmv_mv_double_int_int_LayoutLeft_TestDevice",
        "Cuda.sparse_spmv_struct_double_int_int_TestDevice",
        "Cuda.sparse_block_spgemm_double_int_int_TestDevice", "cuda.UnorderedMap_deep_copy",
        "KokkosKernels_sparse_spmv_cuda"})
    EXPECT_EQ(kernel_for(relative), std::nullopt) << relative;
}

}  // namespace
}  // namespace overrun::test
