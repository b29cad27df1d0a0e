#include "sample/sample_files.hpp"

#include "base/embedded.hpp"
#include "sample/sample_cases.hpp"
#include "sample/sample_description.hpp"
#include "sample/test_xml_writer.hpp"

#include <algorithm>

namespace overrun {
namespace {

constexpr std::string_view sample_prefix = "sample/";
constexpr std::string_view cases_prefix = "sample/cases/";

}  // namespace

std::string sample_version() {
  std::string version;
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with(sample_prefix)) version += digest(text);
    version = digest(version);
  }
  return version;
}

void write_sample_files(const Path& folder) {
  for (const auto& [path, text] : embedded_files()) {
    if (!path.starts_with(sample_prefix) || path.starts_with(cases_prefix)) continue;
    const auto file = folder / path.substr(sample_prefix.size());
    if (!std::filesystem::exists(file)) write_file(file, text);
  }
}

std::string write_sample_results(const Path& folder) {
  const auto submissions = reconstruct(embedded_files().at("sample/project.toml"));
  for (const auto& submission : submissions) {
    const auto night = day_text(submission.day) + "-" + submission.site;
    write_file(folder / submission.build / night / "Test.xml", write_test_xml(submission));
  }
  return submissions.front().project;
}

std::vector<Submission> sample_case_submissions() {
  std::vector<Submission> all;
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with(cases_prefix))
      std::ranges::move(reconstruct_case(text, std::string(path)), std::back_inserter(all));
  }
  return all;
}

}  // namespace overrun
