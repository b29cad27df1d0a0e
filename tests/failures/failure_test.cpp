#include <fmt/format.h>
#include <gmock/gmock.h>
#include "failures/failure_groups.hpp"
#include "report/failure_text.hpp"
#include "support/harness.hpp"
#include "support/memory_history.hpp"

namespace overrun::test {
namespace {

using namespace testing;

Failure judged(const MemoryHistory& history, const FactsByRun& facts = {}) {
  const auto runs = history.runs("t");
  return judge_failure(runs, DayRange::ending(runs.back()->day(), 14), facts);
}

TEST(FailureStates, FollowTheNights) {
  for (const auto& [nights, state, first_bad] : {std::tuple{"ppppppf", "new", 6},
                                                 {"ppppfff", "new", 4},
                                                 {"pppffff", "persistent", 3},
                                                 {"ppfppfppf", "flaky", 2},
                                                 {"ppfpfppp", "flaky", 2},
                                                 {"ppffffffp", "inconclusive", 2},
                                                 {"ppffffffppp", "fixed", 2},
                                                 {"ppppfppppp", "inconclusive", 4},
                                                 {"ppffsss", "persistent", 2},
                                                 {"pffffppppppppff", "new", 13},
                                                 {"ppfffffffffft", "new", 12},
                                                 {"pftftftftftft", "persistent", 1},
                                                 {"tptpppptpptttttttt", "persistent", 10},
                                                 {"ppptttttttpttttt", "persistent", 3},
                                                 {"ffffffpppppppppppppppppff", "new", 23},
                                                 {"pffffffffffffffffffffffff", "persistent", 1},
                                                 {"pfppfpppfpfppfpppfppfpf", "flaky", 1}}) {
    MemoryHistory history;
    history.add_nights("t", "b", nights);
    const auto failure = judged(history);
    EXPECT_EQ(name_of(failure.state), state) << nights;
    EXPECT_EQ(failure.first_bad->day, day("2020-03-01") + Days(first_bad)) << nights;
  }
}

TEST(FailureStates, AFlipOnOneRevisionIsFlaky) {
  MemoryHistory history;
  history.add_nights("t", "b", "ppppf");
  history.submission("b", 3).revision = "a";
  history.submission("b", 4).revision = "b";
  EXPECT_EQ(judged(history).state, FailureState::fresh);
  history.submission("b", 4).revision = "a";
  EXPECT_EQ(judged(history).state, FailureState::flaky);
}

TEST(FailureStates, PassesAtAnotherSiteAreNeitherFlipsNorAFix) {
  MemoryHistory both;
  both.add_nights("t", "b", "pffffff", 1, "bad");
  both.add_nights("t", "b", "ppppppp", 1, "good");
  EXPECT_EQ(judged(both).state, FailureState::persistent);
  EXPECT_THAT(judged(both).sites, ElementsAre("bad"));

  MemoryHistory moved;
  moved.add_nights("t", "b", "pfffff", 1, "old");
  moved.add_nights("t", "b", "------pppppp", 1, "new");
  EXPECT_EQ(judged(moved).state, FailureState::inconclusive);
  EXPECT_THAT(evidence_text(judged(moved)), HasSubstr("only on new"));
}

TEST(FailureStates, AFullDiskExcusesOnlyWhatItCanCause) {
  MemoryHistory history;
  history.add_nights("t", "b", "ppppf");
  const auto state_with = [&](const char* output) {
    return judged(history, {{history.runs("t").back()->key,
                             {failure_signature(output, "", false), "", true}}})
        .state;
  };
  EXPECT_EQ(state_with("cudaErrorLaunchFailure"), FailureState::infrastructure);
  for (const auto* output : {"cudaErrorIllegalAddress", "ERROR: AddressSanitizer: x",
                             "a.cpp:1: Failure\nExpected: \"No space left on device\"\n"})
    EXPECT_EQ(state_with(output), FailureState::fresh) << output;
}

TEST(FailureStates, ANewErrorInAFailingTestIsNew) {
  MemoryHistory history;
  history.add_nights("t", "b", "pffffff");
  FactsByRun facts;
  for (const auto* run : history.runs("t"))
    facts[run->key].signature = {FailureKind::assertion, "old"};
  facts[history.runs("t").back()->key].signature = {FailureKind::gpu, "other"};
  EXPECT_EQ(judged(history, facts).first_bad->day, day("2020-03-07"));
  EXPECT_THAT(evidence_text(judged(history, facts)), HasSubstr("failed otherwise: old"));
}

std::string signature(std::string_view output) {
  return failure_signature(output, "", false).text;
}

TEST(Signatures, FindTheCauseAndDropWhatVaries) {
  for (const auto& [output, expected] : std::initializer_list<std::pair<const char*, const char*>>{
           {"[ RUN      ] A.x\n/src/a/b_test.cpp:41: Failure\nExpected equality of these values:\n "
            " size()\n    Which is: 7\n  3\n[  FAILED  ] A.x (1 ms)\n",
            "b_test.cpp: Expected equality of these values: size() N"},
           {"[ RUN      ] A.ok\ncudaErrorInvalidValue, as expected\n[       OK ] A.ok (1 ms)\n[ "
            "RUN      ] A.x\nunknown file: Failure\n"
            "C++ exception with description \"bad index 17\" thrown in the test body.\n[  FAILED  "
            "] A.x (1 ms)\n",
            "bad index N"},
           {"terminate called after throwing an instance of 'std::runtime_error'\n  what():  "
            "cudaStreamSynchronize(s) error( cudaErrorIllegalAddress): x\nAborted (core dumped)",
            "cudaErrorIllegalAddress"},
           {"CUDA error: an illegal memory access was encountered", "cudaErrorIllegalAddress"},
           {"hipDeviceSynchronize() error( hipErrorLaunchFailure): x", "hipErrorLaunchFailure"},
           {"terminate called after throwing an instance of 'X'\n  what():  cannot open "
            "/tmp/run12/in.dat\n",
            "cannot open <path>"},
           {"Kokkos::View ERROR: out of bounds access label=(\"a\") with indices [12] but extents "
            "[10]",
            "Kokkos::View ERROR: out of bounds access label=(\"a\") with indices [N] but extents "
            "[N]"},
           {"[node12:4711] Signal: Segmentation fault (11)", "Segmentation fault (SIGSEGV)"},
           {"mpiexec noticed that process rank 3 with PID 9 on node ride7 exited on signal 11",
            "Segmentation fault (SIGSEGV)"},
           {"MPI_ABORT was invoked on rank 2 in communicator MPI_COMM_WORLD",
            "MPI_ABORT was invoked on rank N in communicator MPI_COMM_WORLD"},
           {"==77==ERROR: AddressSanitizer: heap-use-after-free on address 0x6020\nSUMMARY: "
            "AddressSanitizer: heap-use-after-free /a/b/c.cpp:9 in f()\n",
            "SUMMARY: AddressSanitizer: heap-use-after-free <path>:N in f()"},
           {" Throw number = 4\n\n Throw test that evaluated to true: n < 0\n\n Tpetra::Map: bad "
            "size -3\n",
            "Throw test that evaluated to true: n < N Tpetra::Map: bad size N"},
           {"unknown file: Failure\nC++ exception with description \"/a/b.cpp:3:\n\nThrow number = "
            "1\n\nThrow test that evaluated to true: x\n\nBelos: no\" thrown in the test body.",
            "Throw test that evaluated to true: x Belos: no"},
           {"0. A_UnitTest ...\n Throw test that evaluated to true: y\n [Passed]\n1. B_UnitTest "
            "...\n a = 1 == b = 2 : FAILED ==> /x/y/Map.cpp:7\n [FAILED] ",
            "a = N == b = N : FAILED ==> Map.cpp:N"},
           {"ERROR: negative Jacobian\nMPI_ABORT was invoked on rank 0",
            "ERROR: negative Jacobian"},
           {"process rank 139 exited on signal 9 (Killed)", "Killed (SIGKILL)"},
           {"Kokkos::abort:\nbad view\n", "Kokkos::abort: bad view"},
           {"cudaErrorLaunchFailure\nwrite /a/b: No space left on device",
            "No space left on device"}}) {
    EXPECT_EQ(signature(output), expected);
  }
  EXPECT_EQ(failure_signature("", "SEGFAULT", false).text, "Segmentation fault (SIGSEGV)");
  EXPECT_EQ(failure_signature("Segmentation fault", "", true).text, "Timeout");
}

TEST(Signatures, KnowWhatTheyCanStandFor) {
  for (const auto& [output, generic, after_full_disk] :
       {std::tuple{"Segmentation fault", true, false},
        {"Bus error", true, true},
        {"Aborted (core dumped)", true, true},
        {"MPI_ABORT was invoked on rank 0", true, true},
        {"Kokkos::abort: bad view", false, false},
        {"ERROR: bad mesh\nMPI_ABORT was invoked", false, false}}) {
    const auto found = failure_signature(output, "", false);
    EXPECT_EQ(found.is_generic(), generic) << output;
    EXPECT_EQ(found.can_follow_full_disk(), after_full_disk) << output;
  }
  EXPECT_TRUE(failure_signature("write: Disk quota exceeded", "", false).symptoms.full_disk);
  EXPECT_FALSE(failure_signature("Stale file handle", "", false).symptoms.full_disk);
}

TEST(Signatures, AFatalExceptionIsItsCategoryModuleAndMessage) {
  const auto block = [](const char* event, const char* module) {
    return signature(
        fmt::format("----- Begin Fatal Exception {0}-May-2025---\nAn exception of category 'Bad' "
                    "occurred while\n[0] Processing Event {0}\n"
                    "[1] Calling method for module {1}/'x'\nException Message:\nno hits in event "
                    "{0}\n----- End Fatal Exception ---\n",
                    event, module));
  };
  EXPECT_EQ(block("11", "Fitter"), "Fatal exception Bad in Fitter: no hits in event N");
  EXPECT_EQ(block("11", "Fitter"), block("29", "Fitter"));
  EXPECT_NE(block("11", "Fitter"), block("11", "Finder"));
}

}  // namespace
}  // namespace overrun::test
