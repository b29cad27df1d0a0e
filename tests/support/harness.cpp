#include "support/harness.hpp"

#include "base/error.hpp"
#include "cli/cli.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace overrun::test {

Path shared_data(const Path& below) {
  return Path(SHARED_DATA) / below;
}
Path program(const std::string& name) {
  return Path(PROGRAM_FOLDER) / name;
}
std::string read(const Path& path) {
  return read_settings_file(path);
}
Day day(std::string_view text) {
  return parse_day(text).value();
}

std::vector<std::map<std::string, std::string>> read_tsv(const Path& path) {
  const auto text = read(path);
  std::string_view rest = text;
  const auto header = split(take_line(rest), "\t");
  std::vector<std::map<std::string, std::string>> rows;
  while (!rest.empty()) {
    std::istringstream line{std::string(take_line(rest))};
    auto& row = rows.emplace_back();
    for (const auto& name : header) std::getline(line, row[name], '\t');
  }
  return rows;
}

std::string gzip(const std::string& bytes) {
  const auto file =
      std::filesystem::temp_directory_path() / fmt::format("overrun-gzip-{}", getpid());
  write_file(file, bytes);
  if (std::system(fmt::format("gzip -f '{}'", file.string()).c_str()) != 0)
    throw Error("gzip failed");
  auto packed = read(file.string() + ".gz");
  std::filesystem::remove(file.string() + ".gz");
  return packed;
}

JsonRows::JsonRows(const std::string& text) : document_(std::make_shared<JsonDocument>(text)) {
  for (const auto& row : document_->root().items()) push_back(row);
}

Names JsonRows::column(std::string_view field) const {
  Names values;
  for (const auto& row : *this) values.push_back(row[field].text());
  return values;
}

Json JsonRows::where(const std::map<std::string, std::string>& globs) const {
  for (const auto& row : *this) {
    if (std::ranges::all_of(globs, [&](const auto& glob) {
          return glob_matches(glob.second, row[glob.first].text());
        }))
      return row;
  }
  throw Error("no row has {} = {} and the rest", globs.begin()->first, globs.begin()->second);
}

int JsonRows::count(std::string_view field, std::string_view value) const {
  return static_cast<int>(std::ranges::count(column(field), value));
}

Names texts(const Json& list) {
  Names values;
  for (const auto& item : list.items()) values.push_back(item.text());
  return values;
}

Sandbox::Sandbox() {
  auto pattern = (std::filesystem::temp_directory_path() / "overrun-test-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw Error("cannot make a temporary folder");
  root_ = pattern;
  setenv("HOME", root_.c_str(), 1);
  setenv("no_proxy", "127.0.0.1,localhost", 1);
  for (const auto* variable :
       {"XDG_DATA_HOME", "XDG_CONFIG_HOME", "OVERRUN_TOKEN", "NETRC", "GTEST_FILTER"})
    unsetenv(variable);
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

Path Sandbox::write(const Path& below, std::string_view text) const {
  write_file(root_ / below, text);
  return root_ / below;
}

Result Sandbox::run(Names arguments) const {
  arguments.insert(arguments.begin(), {"--cache", cache()});
  std::ostringstream out;
  std::ostringstream err;
  const int code = cli::run(arguments, {out, err});
  return {code, out.str(), err.str()};
}

std::string Sandbox::ok(const Names& arguments) const {
  const auto result = run(arguments);
  if (result.code != 0)
    throw Error("`{}` exited with {}: {}", join(arguments, " "), result.code, result.err);
  return result.out;
}

JsonRows Sandbox::json(Names arguments) const {
  arguments.insert(arguments.end(), {"--format", "json"});
  return JsonRows(ok(arguments));
}

Result Sandbox::shell(const std::string& command, const Path& below) const {
  const auto log = root_ / "shell.out";
  const int status = std::system(
      fmt::format("cd '{}' && ({}) > '{}' 2>&1", (root_ / below).string(), command, log.string())
          .c_str());
  return {WEXITSTATUS(status), read(log)};
}

std::string Sandbox::dump() const {
  return ok({"runs", "--format", "json"}) + ok({"cases", "--format", "json"}) +
         ok({"builds", "--format", "json"});
}

}  // namespace overrun::test
