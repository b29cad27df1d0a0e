#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include "fuzz/parsers.hpp"

// PARSER=logs build-fuzz/bin/overrun-fuzz CORPUS
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const name = std::getenv("PARSER");
  static const auto parse = overrun::test::fuzzed_parsers().at(name != nullptr ? name : "logs");
  try {
    parse({reinterpret_cast<const char*>(data), size});
  } catch (const std::runtime_error&) {
    return 0;  // a clear refusal
  }
  return 0;
}
