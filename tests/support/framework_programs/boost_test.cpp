#define BOOST_TEST_MODULE program
#define BOOST_TEST_DYN_LINK
#include "work.hpp"

#include <boost/test/unit_test.hpp>

#include <tuple>

using Indices = std::tuple<int, unsigned long>;

BOOST_AUTO_TEST_SUITE(Outer)

BOOST_AUTO_TEST_CASE(answers) {
  BOOST_CHECK(answer() == 1);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(slow, Index, Indices) {
  work_slowly<Index>();
  BOOST_CHECK(sizeof(Index) > 1);
}

BOOST_AUTO_TEST_SUITE(Inner)
BOOST_AUTO_TEST_CASE_TEMPLATE(quick, Index, Indices) {
  BOOST_CHECK(sizeof(Index) > 1);
}
BOOST_AUTO_TEST_SUITE_END()

// It runs only on request.
BOOST_AUTO_TEST_CASE(follows, *boost::unit_test::disabled() *
                                  boost::unit_test::depends_on("Outer/answers")) {
  BOOST_CHECK(answer() > 0);
}

BOOST_AUTO_TEST_CASE(hidden, *boost::unit_test::disabled()) {
  BOOST_FAIL("no filter may bring this out");
}

BOOST_AUTO_TEST_SUITE_END()
