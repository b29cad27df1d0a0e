// A real gtest program for CTest to run. MICROSECONDS scales its work, and EXTRA_CASES adds cases,
// one `Suite.Case` a line.
#include <gtest/gtest.h>
#include <unistd.h>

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

class ExtraCase : public testing::Test {
  void TestBody() override {}
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const char* extra = std::getenv("EXTRA_CASES");
  std::istringstream names(extra != nullptr ? extra : "");
  for (std::string name; std::getline(names, name);) {
    const auto dot = name.find('.');
    testing::RegisterTest(name.substr(0, dot).c_str(), name.substr(dot + 1).c_str(), nullptr,
                          nullptr, __FILE__, __LINE__,
                          []() -> testing::Test* { return new ExtraCase; });
  }
  return RUN_ALL_TESTS();
}
