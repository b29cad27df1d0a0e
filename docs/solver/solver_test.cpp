// A test to practise on. Each case passes, but together they take longer than the limit.
#include <gtest/gtest.h>

#include <chrono>
#include <thread>

namespace {

void work_for(int milliseconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

TEST(Solver, spmv_double_int_int) {
  work_for(400);
}
TEST(Solver, spmv_double_int_size_t) {
  work_for(450);
}
TEST(Solver, gauss_seidel_double_int_int) {
  work_for(800);
}
TEST(Solver, gauss_seidel_double_int_size_t) {
  work_for(900);
}
TEST(Solver, spgemm_double_int_int) {
  work_for(700);
}
TEST(Solver, spgemm_double_int_size_t) {
  work_for(800);
}

}  // namespace
