#pragma once

#include <string>

namespace overrun::runner {

/// One line of JSON on stdout, written when the record goes out of scope.
class Record {
 public:
  explicit Record(const std::string& kind);
  ~Record();
  Record(const Record&) = delete;
  Record& operator=(const Record&) = delete;

  Record& add(const char* key, const std::string& text);
  Record& add(const char* key, double number);

 private:
  std::string line_;
};

}  // namespace overrun::runner
