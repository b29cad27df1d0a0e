#include <cstdint>
#include <cstdlib>
#include "fuzz/parsers.hpp"

// run.sh starts this once for each parser, named in PARSER.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const name = std::getenv("PARSER");
  static const auto parse = overrun::test::fuzzed_parsers().at(name != nullptr ? name : "logs");
  overrun::test::accepts(parse, {reinterpret_cast<const char*>(data), size});
  return 0;
}
