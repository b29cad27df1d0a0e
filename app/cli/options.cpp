#include "cli/options.hpp"
#include <algorithm>
#include "base/bytes.hpp"
#include "base/input_limits.hpp"
#include "patch/patch.hpp"

namespace overrun::cli {
namespace {

/// Complains that the option needs `what`, unless `accepts` takes the value.
template <typename Accepts>
auto needs(const std::string& what, Accepts accepts) {
  return [what, accepts](const std::string& value) -> std::string {
    if (accepts(value)) return "";
    return "needs " + what;
  };
}

template <typename Target>
ValueReader text(Target& target) {
  return {[&target](const std::string& value) { target = value; }};
}

ValueReader switch_on(bool& target) {
  return {[&target](const std::string&) { target = true; }};
}

ValueReader repeated(Names& target) {
  return {[&target](const std::string& value) { target.push_back(value); }};
}

/// Counts back from today in UTC.
std::optional<Day> parse_typed_day(const std::string& text) {
  constexpr std::size_t most_digits = 4;
  const auto today = day_of(now());
  if (text == "today") return today;
  if (text == "yesterday") return today - Days(1);
  const auto number = std::string_view(text).substr(0, text.size() - 1);
  if (number.empty() || number.size() > most_digits || !all_digits(number)) return parse_day(text);
  if (text.ends_with('d')) return today - Days(*parse_integer(number));
  if (text.ends_with('w')) return today - std::chrono::weeks(*parse_integer(number));
  return std::nullopt;
}

ValueReader day(std::optional<Day>& target) {
  return {[&target](const std::string& value) { target = parse_typed_day(value); },
          needs("a date of the form YYYY-MM-DD, today, yesterday, 7d or 2w",
                [](const std::string& value) { return parse_typed_day(value).has_value(); })};
}

ValueReader whole_number(std::optional<int>& target, int least, int most) {
  const auto in_range = [least, most](const std::string& value) {
    const auto number = parse_integer(value);
    return number && *number >= least && *number <= most;
  };
  return {[&target](const std::string& value) { target = static_cast<int>(*parse_integer(value)); },
          needs(fmt::format("a whole number from {} to {}", least, most), in_range)};
}

ValueReader seconds(std::optional<double>& target) {
  const auto is_positive = [](const std::string& value) {
    return parse_seconds(value) > 0 && !contains(value, ",");
  };
  return {[&target](const std::string& value) { target = parse_seconds(value); },
          needs("a number of seconds above 0", is_positive)};
}

ValueReader one_of(const Names& choices, ValueReader reader) {
  reader.problem = needs("one of " + join(choices, ", "),
                         [choices](const std::string& value) { return has(choices, value); });
  return reader;
}

/// Several choices, joined by commas.
ValueReader list_of(const Names& choices, Names& target) {
  const auto store = [&target](const std::string& value) {
    for (const auto& part : split(value, ", ")) target.push_back(part);
  };
  const auto all_known = [choices](const std::string& value) {
    const auto parts = split(value, ", ");
    return !parts.empty() &&
           std::ranges::all_of(parts, [&](const std::string& part) { return has(choices, part); });
  };
  return {store, needs("one of " + join(choices, ", "), all_known)};
}

ValueReader output_format(Format& target) {
  static const std::map<std::string, Format> formats{
      {"table", Format::table}, {"json", Format::json}, {"csv", Format::csv}};
  return one_of({"table", "json", "csv"},
                {[&target](const std::string& value) { target = formats.at(value); }});
}

ValueReader project_name(Arguments& arguments) {
  return {[&arguments](const std::string& value) {
    arguments.project = value;
    arguments.filter.project = value;
  }};
}

std::string problem_with_facets(const std::string& value) {
  try {
    if (contains(value, "=") && !value.ends_with('=') && !Selector(value).is_dated()) return "";
  } catch (const UsageError& error) {
    return error.what();
  }
  return "needs facets such as cuda=8.0,mode=debug";
}

ValueReader facets(Arguments& arguments) {
  const auto store = [&arguments](const std::string& value) {
    arguments.filter.facets = Selector(value);
    arguments.facets = value;
  };
  return {store, problem_with_facets};
}

}  // namespace

std::vector<Option> options_of(Arguments& arguments) {
  return {
      {"cache", "FILE", "The cache; by default in the XDG data folder",
       text(arguments.workspace.cache)},
      {"policy", "FILE", "The policy; by default in the XDG config folder",
       text(arguments.workspace.policy)},
      {"sample", "", "Work on the sample project", switch_on(arguments.workspace.sample)},
      {"format", "FORMAT", "table, json or csv", output_format(arguments.format)},
      {"verbose", "", "Print everything, however long", switch_on(arguments.verbose)},
      {"project", "NAME", "The project", project_name(arguments)},
      {"build", "GLOB", "Only these builds", text(arguments.filter.build)},
      {"site", "GLOB", "Only these sites", text(arguments.filter.site)},
      {"test", "GLOB", "Only these tests", text(arguments.filter.test)},
      {"status", "STATUS", "Print only rows with this status, level or state",
       one_of(split("passed failed timeout skipped interrupted act watch ok missing "
                    "configure_failed build_failed job_failed job_timeout aborted new persistent "
                    "flaky fixed inconclusive infrastructure missing_in_a missing_in_b "
                    "fails_in_both fails_in_a fails_in_b confounded slower faster same "
                    "new_failure fails_in_base no_base_result",
                    " "),
              text(arguments.filter.status))},
      {"facet", "FACET=VALUE", "Builds with these facets, joined by commas", facets(arguments)},
      {"from", "DATE", "The first testing day: YYYY-MM-DD, yesterday or 7d",
       day(arguments.filter.from)},
      {"to", "DATE", "The last testing day", day(arguments.filter.to)},
      {"limit", "SECONDS", "The time limit of every test", seconds(arguments.limit)},
      {"date", "DATE", "The testing day of files that do not say", day(arguments.date)},
      {"before", "DATE", "Drop the text of outputs before this testing day", day(arguments.before)},
      {"days", "N", "How many days to pull (14)",
       whole_number(arguments.days, 1, input_limits::sync_days)},
      {"outputs", "N", "How many outputs to keep to (500)",
       whole_number(arguments.outputs, 0, 10'000'000)},
      {"connections", "N", "Connections to a host (6)", whole_number(arguments.connections, 1, 64)},
      {"stall", "SECONDS", "Give up on a silent connection after this long (120)",
       whole_number(arguments.stall, 1, 86'400)},
      {"build-name", "TEMPLATE", "Jenkins: the build's name, with {job} and {PARAMETER} filled in",
       text(arguments.build_name)},
      {"ca-file", "FILE", "Certificates to verify the server with", text(arguments.ca_file)},
      {"url", "URL", "A source's new address", text(arguments.url)},
      {"name", "NAME", "The source's name", text(arguments.name)},
      {"source", "DIR", "The project's checkout", text(arguments.source)},
      {"style", "STYLE", join(patch_styles(), ", ") + "; by default, what fits the checkout",
       one_of(patch_styles(), text(arguments.style))},
      {"remedy", "ACTION", "Take this remedy wherever it is on offer, in place of the advised one",
       one_of({"disable", "split", "run_serial", "raise_limit", "disable_test", "disable_type",
               "investigate"},
              text(arguments.remedy))},
      {"option", "NAME", "Switch this instantiation option off, in place of the advised remedy",
       text(arguments.option)},
      {"ini-section", "NAME",
       "The build's section in Trilinos's ini file, which the policy then keeps",
       text(arguments.ini_section)},
      {"disable", "GLOB", "Disable these cases in place of the advised ones; may be repeated",
       repeated(arguments.disable)},
      {"enable", "GLOB", "Put these cases back; may be repeated", repeated(arguments.enable)},
      {"keep-output", "", "Also make CTest keep the whole output of passing tests",
       switch_on(arguments.keep_output)},
      {"apply", "", "Edit the checkout, and remember the patch", switch_on(arguments.apply)},
      {"output", "FILE", "Save the result there", text(arguments.output)},
      {"message", "FILE", "Save a commit message there", text(arguments.message)},
      {"cases", "", "Compare each case instead of each test", switch_on(arguments.cases)},
      {"fail-on", "KINDS", "Exit with 3 on any of: timeout,act,new,missing",
       list_of({"timeout", "act", "new", "missing"}, arguments.fail_on)},
      {"signature", "TEXT", "The group whose signature holds this text", text(arguments.signature)},
      {"note", "TEXT", "A note to keep with the link", text(arguments.note)},
      {"offset", "TYPES", "The offset types to time (int,size_t)",
       list_of({"int", "size_t"}, arguments.offsets)},
      {"budget", "SECONDS", "Stop a case after this long", seconds(arguments.budget)},
      {"runner", "PATH", "A runner's path or name; may be repeated (all)",
       repeated(arguments.runners)},
      {"launcher", "CMD", "Put this in front, such as 'srun --gpus=1' or 'ssh HOST'",
       text(arguments.launcher)},
      {"size", "KEY=VALUE", "Change a size, or sweep it with KEY=A,B,C; may be repeated",
       repeated(arguments.sizes)},
      {"matrix", "FILE", "Take the matrix from a Matrix Market file", text(arguments.matrix)},
      {"cold", "", "Flush the processor's cache before each sample", switch_on(arguments.cold)},
      {"case", "NAME", "The case", text(arguments.case_name)},
      {"build-dir", "DIR", "Your build folder", text(arguments.build_dir)},
      {"against", "DIR", "Also measure this build folder, and compare the two",
       text(arguments.against)},
      {"config", "NAME", "The configuration, in a build folder that has several",
       text(arguments.config)},
      {"trace", "", "Also find where each case's time goes", switch_on(arguments.trace)},
      {"timeline", "FILE", "Save a timeline that Perfetto opens", text(arguments.timeline)},
      {"report", "FILE", "Save a report for the test's owner, as .md or .html",
       text(arguments.report)},
      {"blocking", "", "Make each GPU launch wait, so that errors show where they arise",
       switch_on(arguments.blocking)},
      {"sanitize", "", "Run under compute-sanitizer", switch_on(arguments.sanitize)},
      {"debug", "", "Build the runner without optimisation", switch_on(arguments.debug)},
      {"remember", "", "Remember the printed patch for followup", switch_on(arguments.remember)},
  };
}

Names own_flags(const Command& command) {
  return split(replace_all(command.flags, "FILTER", "project build site test status from to"), " ");
}

Names global_flags() {
  return {"cache", "policy", "sample", "format", "verbose"};
}

}  // namespace overrun::cli
