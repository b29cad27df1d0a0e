// What the cases of these programs do. MICROSECONDS scales their work, and FAIL makes one fail.
#pragma once

#include <unistd.h>

#include <cstdlib>
#include <type_traits>

template <typename Index>
void work_slowly() {
  const int share = std::is_same_v<Index, int> ? 48 : 36;
  if (const char* microseconds = std::getenv("MICROSECONDS"))
    usleep(static_cast<useconds_t>(share * std::atoi(microseconds)));
}

inline int answer() {
  return std::getenv("FAIL") != nullptr ? 2 : 1;
}
