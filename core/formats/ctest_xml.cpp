#include "base/base64.hpp"
#include "base/error.hpp"
#include "base/inflate.hpp"
#include "base/input_limits.hpp"
#include "formats/readers.hpp"
#include "model/facets.hpp"

#include <pugixml.hpp>

#include <utility>

namespace overrun {
namespace {

std::string output_of(const pugi::xml_node& value, const std::string& test,
                      OutputInflater& outputs) {
  std::string text;
  for (const auto& piece : value.children()) text += piece.value();
  if (std::string_view(value.attribute("encoding").value()) != "base64") return text;
  try {
    auto bytes = decode_base64(text);
    if (!bytes) throw Error("holds damaged base64");
    if (value.attribute("compression").empty() || bytes->empty()) return std::move(*bytes);
    return outputs.inflate(*bytes);
  } catch (const Error& error) {
    throw Error("{} in the output of {}", error.what(),
                shortened(test, input_limits::quoted_name_bytes));
  }
}

Status ctest_status(const std::string& test, const std::string& word, std::string_view exit_code) {
  if (word == "passed") return Status::passed;
  if (word == "notrun") return Status::skipped;
  if (word == "failed" && exit_code == "Timeout") return Status::timeout;
  if (word == "failed") return Status::failed;
  throw Error("gives test {} the unknown status '{}'",
              shortened(test, input_limits::quoted_name_bytes),
              shortened(word, input_limits::quoted_word_bytes));
}

Run run_of(const pugi::xml_node& test, OutputInflater& outputs) {
  const auto results = test.child("Results");
  const auto measurement = [&](const char* name) {
    return trim(
        results.find_child_by_attribute("NamedMeasurement", "name", name).child_value("Value"));
  };
  Run run{.test = std::string(trim(test.child_value("Name")))};
  if (run.test.empty()) throw Error("holds a test without a name");
  const auto status = lower(trim(test.attribute("Status").value()));
  const auto exit_code = measurement("Exit Code");
  run.status = ctest_status(run.test, status, exit_code);
  if (run.status != Status::skipped) run.seconds = parse_seconds(measurement("Execution Time"));
  run.detail = measurement("Completion Status");
  if (status == "failed" && !exit_code.empty()) run.detail += fmt::format(" ({})", exit_code);
  if (const auto count = parse_integer(measurement("Processors")))
    run.processors = static_cast<int>(*count);
  run.command = trim(test.child_value("FullCommandLine"));
  Names labels;
  for (const auto& label : test.child("Labels").children("Label"))
    labels.emplace_back(label.child_value());
  run.labels = join(labels, ", ");
  if (const auto value = results.child("Measurement").child("Value"))
    run.output = output_of(value, run.test, outputs);
  return run;
}

std::optional<Instant> epoch_in(const pugi::xml_node& testing, const char* element) {
  const std::string_view text = trim(testing.child_value(element));
  const auto whole = parse_integer(text.substr(0, text.find_first_of(".,")));
  if (!whole) return std::nullopt;
  return instant_from_epoch(static_cast<double>(*whole));
}

/// A stamp is `YYYYMMDD-HHMM-Group`. For a nightly build it holds the start of the testing day.
void date_submission(Submission& submission, const pugi::xml_node& testing, const char* start) {
  constexpr std::size_t time_length = std::string_view("YYYYMMDD-HHMM-").size();
  constexpr std::size_t digit_count = std::string_view("YYYYMMDDHHMM").size();
  const auto stamped =
      parse_time(replace_all(submission.stamp, "-", "").substr(0, digit_count), "%4Y%2m%2d%2H%2M");
  if (stamped && submission.stamp.size() > time_length)
    submission.group = submission.stamp.substr(time_length);
  auto started = epoch_in(testing, start);
  if (!started) started = stamped;
  if (!started) return;
  submission.origin = Origin::ctest_file;
  submission.started = *started;
  submission.ended = epoch_in(testing, "EndTestTime").value_or(*started);
  submission.day = day_of(*started);
  constexpr Days longest_night{2};  // a stamp that is older was left over from another night
  if (submission.group == "Nightly" && *started >= *stamped &&
      *started - *stamped < longest_night) {
    // As in CDash, a day that starts at noon or later bears the next date.
    submission.day = day_of(*stamped + std::chrono::hours(12));
  }
}

}  // namespace

MaybeResults read_ctest_xml(const pugi::xml_node& root) {
  const auto testing = root.child("Testing");
  if (std::string_view(root.name()) != "Site" || !testing) return std::nullopt;
  const auto attribute = [&](const char* name) {
    const auto value = trim(root.attribute(name).value());
    if (value == "(empty)") return std::string();
    return std::string(value);
  };
  Submission submission;
  submission.site = attribute("Name");
  submission.build = attribute("BuildName");
  submission.stamp = attribute("BuildStamp");
  submission.pull_request = attribute("ChangeId");
  // Some projects put the commit, not a pull request's number, into ChangeId.
  if (!all_digits(submission.pull_request))
    submission.revision = std::exchange(submission.pull_request, "");
  date_submission(submission, testing, "StartTestTime");
  if (auto compiler = compiler_facet(attribute("CompilerName"), attribute("CompilerVersion"));
      !compiler.empty())
    submission.statements.push_back({BuildStatement::compiler, std::move(compiler)});
  OutputInflater outputs;
  for (const auto& test : testing.children("Test"))
    submission.runs.push_back(run_of(test, outputs));
  auto results = results_of(std::move(submission));
  const auto listed = testing.child("TestList").children("Test");
  check_totals(results, std::distance(listed.begin(), listed.end()), 0);
  return results;
}

MaybeResults read_ctest_attachments(const pugi::xml_node& root) {
  const auto is_section_name = [](const pugi::xml_attribute& path) {
    return std::string_view(path.value()).ends_with("genconfig_build_name.txt");
  };
  std::string section;
  for (const auto& file : root.child("Upload").children("File")) {
    if (is_section_name(file.attribute("filename")))
      section = decode_base64(file.child_value("Content")).value_or("");
  }
  for (const auto& note : root.child("Notes").children("Note")) {
    if (is_section_name(note.attribute("Name"))) section = note.child_value("Text");
  }
  Submission submission;
  submission.build = trim(root.attribute("BuildName").value());
  submission.stamp = trim(root.attribute("BuildStamp").value());
  if (trim(section).empty() || submission.build.empty() ||
      std::max(section.size(), submission.build.size()) > input_limits::name_bytes)
    return std::nullopt;
  date_submission(submission, root, "StartTime");
  return ParsedResults{.statements = {{{BuildStatement::ini_section, std::string(trim(section))},
                                       submission.build,
                                       submission.started}}};
}

MaybeResults read_ctest_update(const pugi::xml_node& root) {
  const auto text = [](const pugi::xml_node& node, const char* name) {
    return std::string(trim(node.child_value(name)));
  };
  Submission submission;
  submission.site = text(root, "Site");
  submission.build = text(root, "BuildName");
  submission.stamp = text(root, "BuildStamp");
  submission.revision = text(root, "Revision");
  submission.extent = Extent::none;
  date_submission(submission, root, "StartTime");
  if (std::string_view(root.name()) != "Update" || submission.origin != Origin::ctest_file ||
      submission.revision.empty())
    return std::nullopt;
  for (const auto& directory : root.children("Directory")) {
    for (const auto& file : directory.children("Updated")) {
      if (const auto id = text(file, "Revision"); !id.empty() && id != "Unknown")
        submission.commits.push_back({id, text(file, "Author"), one_line(text(file, "Log"))});
    }
  }
  return results_of(std::move(submission));
}

}  // namespace overrun
