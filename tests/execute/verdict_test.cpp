#include "execute/verdict.hpp"

#include "execute/build_folder.hpp"
#include "support/cmake_project.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

TEST(Verdicts, AreThoseOfTheRealCtest) {
  const Sandbox box;
  const CmakeProject project(box);
  std::string tests;
  int number = 0;
  for (const auto* ending : {"exit 0", "exit 3", "kill -SEGV $$"}) {
    for (const auto* properties :
         {"LABELS none", "WILL_FAIL ON", "SKIP_RETURN_CODE 3",
          "PASS_REGULAR_EXPRESSION [[one.two]]", "PASS_REGULAR_EXPRESSION [[^two]]",
          R"(PASS_REGULAR_EXPRESSION [[a{2} \d]])",
          R"(PASS_REGULAR_EXPRESSION [=[absent;[]\] x]=])", "FAIL_REGULAR_EXPRESSION two",
          "FAIL_REGULAR_EXPRESSION two WILL_FAIL ON",
          "PASS_REGULAR_EXPRESSION one FAIL_REGULAR_EXPRESSION two", "SKIP_REGULAR_EXPRESSION two",
          "SKIP_REGULAR_EXPRESSION two WILL_FAIL ON",
          ("ENVIRONMENT [[A=1;B=]] ENVIRONMENT_MODIFICATION "
           "[[A=path_list_prepend:0;A=cmake_list_append:2;HOME=unset:]] "
           "PASS_REGULAR_EXPRESSION [[<0:1.2,,none>]]")}) {
      tests += fmt::format(
          "add_test(t{0} sh -c [[echo one; echo 'two a{{2}} d ] x'; echo "
          "\"<$A,${{B-none}},${{HOME-none}}>\"; {1}]])\n",
          ++number, ending);
      tests += fmt::format("set_tests_properties(t{} PROPERTIES {})\n", number, properties);
    }
  }
  project.write(tests);
  project.configure("build");
  box.shell("ctest -T Test", "build");
  box.ok({"import", box / "build"});
  const auto real = box.json({"runs"});
  ASSERT_EQ(real.size(), number);
  EXPECT_GT(real.count("status", "passed") * real.count("status", "failed") *
                real.count("status", "skipped"),
            0);

  const BuildFolder folder(box / "build");
  for (const auto& test : folder.tests()) {
    const auto run = LocalRunner().run({test.command, test.environment, test.directory}, 60);
    EXPECT_EQ(name_of(ctest_verdict(test, run)), real.where({{"test", test.name}})["status"].text())
        << test.name;
  }
}

}  // namespace
}  // namespace overrun::test
