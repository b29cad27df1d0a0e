#include "execute/breakdown.hpp"

#include "execute/case_queue.hpp"
#include "support/harness.hpp"

#include <gmock/gmock.h>

#include <cstring>

namespace overrun::test {
namespace {

using namespace testing;
using trace_file::Kind;

/// The file of a process that ran for 10 s with CUPTI.
class GpuTrace : public Test {
 protected:
  GpuTrace() {
    file->magic = trace_file::magic;
    file->finished = nanoseconds(10);
    file->has_gpu_times = 1;
    file->outermost = file->last_kernel = trace_file::no_entry;
  }

  static std::int64_t nanoseconds(double seconds) { return std::llround(seconds * 1e9); }

  trace_file::Entry& add(Kind kind, const std::string& label, std::int64_t calls, double own,
                         double on_gpu = 0) {
    std::memcpy(file->text.data() + text_used, label.data(), label.size());
    auto& entry = file->entries[file->entry_count++];
    entry = {.calls = calls,
             .nanoseconds = nanoseconds(own),
             .own = nanoseconds(own),
             .on_gpu = nanoseconds(on_gpu),
             .kind = kind,
             .label_start = text_used,
             .label_size = static_cast<std::uint32_t>(label.size())};
    text_used += entry.label_size;
    return entry;
  }

  std::optional<Breakdown> read_back() const {
    box.write("traces/one", {reinterpret_cast<const char*>(file.get()), sizeof(*file)});
    return break_down(
        Recording::read_all(box / "traces", std::chrono::system_clock::time_point(Seconds(10))),
        10);
  }

  Sandbox box;
  std::unique_ptr<trace_file::Layout> file = std::make_unique<trace_file::Layout>();
  std::uint32_t text_used = 0;
};

TEST_F(GpuTrace, ACopyThatWaitsForAKernelIsNotBlamed) {
  add(Kind::kernel, "_Z5solvePd", 1, 0, 8);
  add(Kind::copy, "cuMemcpyDtoH_v2", 1, 8.5).behind_kernels = nanoseconds(8.5);
  add(Kind::copy, "cuMemcpyHtoD_v2", 1, 0.5);
  const auto found = read_back().value();
  EXPECT_EQ(found.limited_by, LimitedBy::kernel);
  EXPECT_EQ(found.activities.at(0).name, "solve");
  EXPECT_DOUBLE_EQ(found.seconds_in(Activity::Kind::copy), 1);
  EXPECT_DOUBLE_EQ(found.seconds_in(Activity::Kind::host), 1);
}

TEST_F(GpuTrace, AKernelThatAFenceWaitsForIsCountedOnce) {
  add(Kind::kernel, "solve", 1, 0, 3);
  add(Kind::wait, "waiting for the GPU", 1, 3);
  add(Kind::copy, "back", 1, 6).behind_kernels = nanoseconds(6);
  const auto found = read_back().value();
  EXPECT_EQ(found.limited_by, LimitedBy::copies);
  EXPECT_DOUBLE_EQ(found.kernel_seconds(), 3);
  EXPECT_DOUBLE_EQ(found.seconds_in(Activity::Kind::copy), 6);
}

TEST_F(GpuTrace, LaunchingCountsBesideTheGpusOwnTime) {
  add(Kind::kernel, "tiny", 1'000'000, 6, 2);
  add(Kind::kernel, "Kokkos::View::initialization [x]", 1000, 1, 0.5);
  const auto found = read_back().value();
  EXPECT_EQ(found.limited_by, LimitedBy::launches);
  EXPECT_EQ(found.launches(), 1'000'000);
  EXPECT_DOUBLE_EQ(found.seconds_in(Activity::Kind::launching), 4);
  EXPECT_DOUBLE_EQ(found.seconds_in(Activity::Kind::allocation), 1);
}

TEST_F(GpuTrace, AKernelThatNeverEndsIsNamedAlthoughTheProgramStandsInACopy) {
  add(Kind::kernel, "spin", 1, 0);
  add(Kind::copy, "back", 1, 0).last_begin = nanoseconds(1);
  file->finished = 0;
  file->last_kernel = 0;
  file->outermost = 1;
  file->kernels_launched = 1;
  const auto found = read_back().value();
  EXPECT_EQ(found.limited_by, LimitedBy::kernel);
  EXPECT_THAT(found.activities.at(0), FieldsAre(Activity::Kind::kernel, "spin", 1, 9, 0));
}

TEST_F(GpuTrace, OneThatItsProgramOverwroteIsSkipped) {
  add(Kind::kernel, "solve", 1, 1).label_start = ~0U;
  EXPECT_FALSE(read_back());
}

TEST(CaseQueue, LearnsThePaceOfThisMachine) {
  CaseQueue queue({"quick", "slow", "unseen"}, {.finished = {{"quick", 10}, {"slow", 40}}}, 1);
  EXPECT_EQ(queue.next(), "unseen");
  EXPECT_EQ(queue.seconds_left(0), std::nullopt);
  queue.advance(7);
  EXPECT_EQ(queue.seconds_left(5), 47);
  queue.advance(21);
  EXPECT_EQ(queue.seconds_left(0), 6);
}

}  // namespace
}  // namespace overrun::test
