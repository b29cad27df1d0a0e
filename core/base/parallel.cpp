#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace overrun {

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  constexpr std::size_t most_threads = 8;  // more would only wait for the cache
  static const std::size_t cores = std::thread::hardware_concurrency();
  std::atomic<std::size_t> next = 0;
  const auto take_work = [&] {
    try {
      for (auto index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min({cores, most_threads, count}))
    others.push_back(std::async(std::launch::async, take_work));
  take_work();
  for (auto& other : others) other.get();
}

}  // namespace overrun
