#include "patch/cmake/output_size.hpp"

#include "base/pattern.hpp"
#include "patch/style.hpp"
#include "patch/text_edit.hpp"

#include <algorithm>

namespace overrun {

void write_output_size(Checkout& checkout) {
  auto files = checkout.find("", "CTestCustom.*");
  std::erase_if(files, [](const std::string& path) {
    return !contains(path, ".cmake") && !contains(path, ".ctest");
  });
  // Deeper ones belong to bundled projects.
  std::ranges::stable_sort(files, {},
                           [](const std::string& path) { return std::ranges::count(path, '/'); });
  const bool has_own = !files.empty() && (!contains(files.front(), "/") ||
                                          lower(files.front()).starts_with("cmake/"));
  const auto path = has_own ? files.front() : "CTestCustom.cmake.in";
  auto text = checkout.read(path).value_or("");
  if (auto top = checkout.read("CMakeLists.txt"); !has_own && text.empty()) {
    if (!top)
      throw InDoubt("the checkout has neither a CTestCustom file nor a CMakeLists.txt at its top");
    append_block(*top,
                 "configure_file(CTestCustom.cmake.in \"${CMAKE_BINARY_DIR}/CTestCustom.cmake\" "
                 "COPYONLY)\n");
    checkout.write("CMakeLists.txt", std::move(*top));
  }
  // The file is a template, which need not be valid CMake, so it is searched and not parsed.
  static const Pattern setting(
      R"((?im)^([ \t]*set\s*\(\s*CTEST_CUSTOM_MAXIMUM_PASSED_TEST_OUTPUT_SIZE\s+)[^\s)]+)");
  if (RE2::GlobalReplace(&text, setting, "\\10") == 0) {
    append_block(text,
                 "# Keep the output of passing tests whole, since it holds the time of each case.\n"
                 "set(CTEST_CUSTOM_MAXIMUM_PASSED_TEST_OUTPUT_SIZE 0)\n");
  }
  checkout.write(path, std::move(text));
}

}  // namespace overrun
