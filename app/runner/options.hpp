#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace overrun::runner {

/// The `key=value` words of the command line. Each getter throws on a bad value.
class Options {
 public:
  explicit Options(const std::vector<std::string>& words);

  std::string text(const std::string& key, const std::string& otherwise);
  int count(const std::string& key, int otherwise, int least = 1, int most = 2'000'000'000);

  /// What was asked for since the last call, with the values in force: `rows=10000 sweeps=100`.
  std::string take_used();
  /// Throws for a key that nothing asked for.
  void refuse_others() const;

 private:
  std::map<std::string, std::string> given_;
  std::map<std::string, std::string> used_;
  std::vector<std::string> known_;
};

}  // namespace overrun::runner
