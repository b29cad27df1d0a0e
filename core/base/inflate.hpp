#pragma once

#include <string>
#include <string_view>
#include "base/input_limits.hpp"

namespace overrun {

bool is_gzip(std::string_view bytes);
/// Inflates a gzip or zlib stream. Throws if it is damaged, and PastLimit if it would grow past
/// `most_bytes`, without taking that much memory.
std::string inflate_bytes(std::string_view bytes, std::size_t most_bytes);

/// Inflates the outputs of one file, which have a limit each and another together.
class OutputInflater {
 public:
  std::string inflate(std::string_view bytes);

 private:
  std::size_t total_ = 0;
};

}  // namespace overrun
