#include "work.hpp"

#ifdef CATCH2_VERSION_3
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#else
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#endif

TEST_CASE("answers, if asked") {
  SECTION("once") {
    CHECK(answer() == 1);
  }
  SECTION("again") {
    CHECK(answer() > 0);
  }
}

TEMPLATE_TEST_CASE("slow", "", int, unsigned long) {
  work_slowly<TestType>();
  CHECK(sizeof(TestType) > 1);
}

TEMPLATE_TEST_CASE("quick", "", int, unsigned long) {
  CHECK(sizeof(TestType) > 1);
}

TEST_CASE("hidden", "[.]") {
  FAIL("no filter may bring this out");
}
