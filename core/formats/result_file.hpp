#pragma once

#include "base/error.hpp"
#include "model/submission.hpp"

namespace overrun {

/// The bytes are sound, but hold no test results.
class NotResults : public Error {
 public:
  using Error::Error;
};

/// Reads a file of any known format, told by its content. What the file does not say is left
/// empty. An Error's text continues a sentence that starts with the file's name.
ParsedResults read_results(std::string bytes);

/// Throws PastLimit for a name that is too long. `read_results` does this itself.
void check_names(const ParsedResults& results);

}  // namespace overrun
