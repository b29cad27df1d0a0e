// A real gtest program for CTest to run. MICROSECONDS scales its work, and EXTRA_CASES adds cases,
// one `Suite.Case` a line. Such a case does what its name says: hang, crash, fail, skip, sleep_N
// for N of those units, or detach, which leaves a process behind. The first `warm` one of a run
// takes 50 units more, and before it, one that `needs` it skips. The suite XCostly takes 60 to set
// up. Each appends its name to the file CASE_LOG.
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>

namespace {

void work(int share) {
  if (const char* microseconds = std::getenv("MICROSECONDS"))
    usleep(static_cast<useconds_t>(share * std::atoi(microseconds)));
}

TEST(S, a_double_int_int) {
  work(48);
}
TEST(S, a_double_int_size_t) {
  work(36);
}
TEST(S, b_double_int_int) {
  work(0);
}
TEST(S, b_double_int_size_t) {
  work(0);
}

/// In a session of its own, and deaf to a polite signal. Its id goes into the file `detached`.
void leave_a_process_behind() {
  const auto child = fork();
  if (child != 0) {
    std::ofstream("detached") << child << '\n';
    return;
  }
  setsid();
  std::signal(SIGTERM, SIG_IGN);
  constexpr unsigned longer_than_any_test = 120;
  sleep(longer_than_any_test);
  _exit(0);
}

class ExtraCase : public testing::Test {
 public:
  static void SetUpTestSuite() {
    if (testing::UnitTest::GetInstance()->current_test_suite()->name() == std::string("XCostly"))
      work(60);
  }

 private:
  void TestBody() override {
    const std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
    const auto says = [&](const char* word) { return name.find(word) != std::string::npos; };
    if (const char* log = std::getenv("CASE_LOG"))
      std::ofstream(log, std::ios::app) << name << '\n';
    if (says("sleep_")) work(std::atoi(name.c_str() + name.find("sleep_") + std::strlen("sleep_")));
    static int warm_ups = 0;
    if (says("warm") && warm_ups++ == 0) work(50);
    if (says("needs") && warm_ups == 0) GTEST_SKIP();
    if (says("detach")) leave_a_process_behind();
    if (says("hang")) pause();
    if (says("crash")) {
      std::signal(SIGSEGV, SIG_DFL);  // a sanitizer's handler would turn it into exit code 1
      std::raise(SIGSEGV);
    }
    if (says("skip")) GTEST_SKIP();
    EXPECT_FALSE(says("fail"));
  }
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const char* extra = std::getenv("EXTRA_CASES");
  std::istringstream names(extra != nullptr ? extra : "");
  for (std::string name; std::getline(names, name);) {
    const auto dot = name.find('.');
    testing::RegisterTest(name.substr(0, dot).c_str(), name.substr(dot + 1).c_str(), nullptr,
                          nullptr, __FILE__, __LINE__, [] { return new ExtraCase; });
  }
  return RUN_ALL_TESTS();
}
