#include "base/parallel.hpp"

#include "base/error.hpp"
#include "report/row_writer.hpp"

#include <gmock/gmock.h>

#include <sstream>

namespace overrun::test {
namespace {

TEST(Parallel, DoesEachIndexOnce) {
  std::vector<int> calls(1000);
  for_each_in_parallel(calls.size(), [&](std::size_t i) { ++calls[i]; });
  EXPECT_THAT(calls, testing::Each(1));
}

TEST(Parallel, PassesOnAnErrorFromAnyThread) {
  for (std::size_t failing = 0; failing < 20; ++failing) {
    const auto work = [&](std::size_t i) {
      if (i == failing) throw Cancelled();
    };
    EXPECT_THROW(for_each_in_parallel(20, work), Cancelled);
  }
}

TEST(Parallel, RowsAreWrittenAsTheyWouldBeOneByOne) {
  constexpr std::size_t count = 5000;
  const auto record_at = [](std::size_t i) { return Record{{"number", static_cast<int>(i)}}; };
  for (const auto format : {Format::table, Format::json, Format::csv}) {
    std::ostringstream one_by_one;
    std::ostringstream at_once;
    RowWriter first(one_by_one, format, {"number"});
    for (std::size_t i = 0; i < count; ++i) first.add(record_at(i));
    first.finish();
    RowWriter second(at_once, format, {"number"});
    second.add_all(count, record_at);
    second.finish();
    EXPECT_EQ(at_once.str(), one_by_one.str());
  }
}

}  // namespace
}  // namespace overrun::test
