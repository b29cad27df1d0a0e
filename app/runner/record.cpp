#include "record.hpp"
#include <array>
#include <cmath>
#include <cstdio>

namespace overrun::runner {

Record::Record(const std::string& kind) : line_("{\"overrun\":\"" + kind + "\"") {}

Record::~Record() {
  std::printf("%s}\n", line_.c_str());
  std::fflush(stdout);
}

Record& Record::add(const char* key, const std::string& text) {
  line_ += std::string(",\"") + key + "\":\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') line_ += '\\';
    line_ += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  line_ += '"';
  return *this;
}

Record& Record::add(const char* key, double number) {
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.9g", number);
  if (std::isfinite(number)) line_ += std::string(",\"") + key + "\":" + digits.data();
  return *this;
}

}  // namespace overrun::runner
