#include <fmt/format.h>
#include <gmock/gmock.h>
#include "support/fake_cdash.hpp"
#include "support/harness.hpp"
#include "support/local_project.hpp"
#include "support/small_project.hpp"

namespace overrun::test {
namespace {

/// The lines of the README and the docs that start with `overrun`, but for the synopsis.
Names shown_commands() {
  std::vector<Path> pages;
  for (const auto& page : std::filesystem::directory_iterator(MANUAL)) {
    if (page.path().extension() == ".md") pages.push_back(page);
  }
  pages.push_back(Path(MANUAL) / "../README.md");
  Names commands;
  for (const auto& page : pages) {
    for (const auto& line : split(read(page), "\n")) {
      if (line.starts_with("overrun ") && !line.starts_with("overrun [")) commands.push_back(line);
    }
  }
  return commands;
}

TEST(Manual, ItsCommandsWork) {
  const Sandbox box;
  // Stand-ins for what the reader is to supply: a server, a checkout and a test program.
  FakeCdash cdash{.project = "MyProject", .builds = small_project()};
  cdash.end_on(day_of(now()) - Days(2));
  const Server server(cdash.handler());
  box.write("myproject/CMakeLists.txt", "project(MyProject)\n");
  std::filesystem::create_symlink(program("traced-program"), box / "KokkosKernels_sparse_cuda");
  const LocalProject local(box);
  local.configure({"solve_double_int_int"});
  const bool has_kokkos = std::filesystem::exists(program("overrun-runner"));

  const auto commands = shown_commands();
  EXPECT_GT(commands.size(), 20U);
  for (const auto& line : commands) {
    if (contains(line, "github.com") || contains(line, "gitlab.")) continue;
    if (!has_kokkos && (contains(line, " replay ") || contains(line, " trace "))) continue;
    const auto result = box.shell(
        fmt::format("PATH='{}':$PATH; {}", program("").string(),
                    replace_all(line, "https://cdash.example.org", server.url() + "/cdash")));
    EXPECT_EQ(result.code, 0) << line << "\n" << result.out;
    EXPECT_THAT(result.out, testing::Not(testing::HasSubstr("Nothing matches"))) << line;
  }
  EXPECT_THAT(read(box / "fix.patch"), testing::HasSubstr("+override_skip("));
}

}  // namespace
}  // namespace overrun::test
