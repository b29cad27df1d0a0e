#include "patch/plan.hpp"
#include <list>

#include "patch/ini/ini_file.hpp"
#include "patch/style.hpp"
#include "patch/text_edit.hpp"
#include "patch/tribits/atdm_files.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace overrun {
namespace {

struct Style {
  std::string_view name;
  void (*write)(const PatchItem&, StyleContext&);  // null if it edits no file
};

#define OVERRUN_LIST_STYLE(name) Style{#name, write_##name},
constexpr std::array styles{OVERRUN_PATCH_STYLES(OVERRUN_LIST_STYLE) Style{"filter", nullptr}};

const Style& style_named(const std::string& name) {
  const auto* style = std::ranges::find(styles, name, &Style::name);
  if (style == styles.end())
    throw UsageError("'{}' is no patch style; choose from {}", name, join(patch_styles(), ", "));
  return *style;
}

std::string commit_message(const std::vector<const PatchItem*>& items) {
  if (items.empty()) return "";
  std::set<std::string> tests;
  std::string body;
  for (const auto* item : items) {
    tests.insert(item->change.test);
    body += "\n" + wrapped(fmt::format("{} ({}): {}", item->change.build,
                                       name_of(item->change.action), summary_of(*item)),
                           "");
    for (const auto& name : item->change.disable) body += "  off: " + one_line(name) + "\n";
    for (const auto& name : item->change.enable) body += "  on: " + one_line(name) + "\n";
    for (const auto& link : item->advice->links) body += "  " + one_line(link) + "\n";
  }
  return fmt::format("Fit {} into the time limit\n{}",
                     tests.size() == 1 ? one_line(*tests.begin()) : counted(tests.size(), "test"),
                     body);
}

/// The advice spares each case's last passing run, but a file that serves several builds can take
/// it all the same.
class CoverGuard {
 public:
  /// Throws if the edit for `item`, which also reaches `others`, leaves a case passing nowhere.
  void admit(const PatchItem& item, const Names& others) {
    auto off = off_;
    for (const auto& [name, builds] : *item.advice->passes_in) {
      if (!item.change.drops(name)) continue;
      auto& where = off[{item.change.test, name}];
      where.push_back(item.change.build);
      where.insert(where.end(), others.begin(), others.end());
      shared_ |= !others.empty();
      const auto is_off = [&](const std::string& build) { return has(where, build); };
      if (shared_ && builds != Names{item.change.build} && std::ranges::all_of(builds, is_off)) {
        throw Inexpressible(
            "builds share a file, so that {} would then pass nowhere; pick other cases with "
            "--disable, or give the build a file of its own",
            name);
      }
    }
    off_ = std::move(off);
  }

 private:
  std::map<std::pair<std::string, std::string>, Names> off_;  // the builds, by test and case
  bool shared_ = false;
};

/// The policy's forced cases, where they were not enough and so gave way to this item's remedy.
const Change* forced_cases_behind(const PatchItem& item) {
  const auto& advice = *item.advice;
  const bool gave_way = advice.cause == Cause::slow_cases && item.change.action > Action::disable &&
                        item.change.does_the_same_as(advice.change);
  return gave_way ? advice.remedy(Action::disable) : nullptr;
}

/// Runs an edit on a copy, so that one that fails halfway leaves no trace.
template <typename Edit>
bool attempt(const std::string& subject, std::optional<Checkout>& checkout, Patch& patch,
             Edit edit) {
  auto copy = checkout;
  Names warnings;
  try {
    edit(copy, warnings);
  } catch (const Inexpressible& why) {
    patch.left_out.push_back(fmt::format("{}: {}", subject, why.what()));
    return false;
  } catch (const InDoubt& why) {
    patch.questions.push_back(fmt::format("{}: {}", subject, why.what()));
    return false;
  }
  if (checkout) {
    if (std::ranges::equal(copy->edits(), checkout->edits(), {}, &FileEdit::after,
                           &FileEdit::after))
      return false;
    checkout = std::move(copy);
  }
  for (auto& warning : warnings) {
    if (!has(patch.warnings, warning)) patch.warnings.push_back(std::move(warning));
  }
  return true;
}

}  // namespace

BuildInfos describe_builds(const History& history, const Policy& policy) {
  BuildInfos builds;
  for (const auto& submission : history.submissions) {
    auto [build, is_new] = builds.try_emplace(submission->build);
    if (is_new) build->second.rule = policy.for_build(submission->build);
    if (!has(build->second.sites, submission->site))
      build->second.sites.push_back(submission->site);
  }
  std::map<std::string_view, int> mpi_lead;
  for (const auto& test : history.tests) {
    for (const auto& series : test.series)
      mpi_lead[series.build()] += contains(test.test, "_MPI_") ? 1 : -1;
  }
  for (auto& [name, build] : builds) build.has_mpi_names = mpi_lead[name] >= 0;
  return builds;
}

Names patch_styles() {
  Names names;
  for (const auto& style : styles) names.emplace_back(style.name);
  return names;
}

bool style_needs_source(const std::string& style) {
  return style_named(style).write != nullptr;
}

std::string detect_style(const std::optional<Path>& source) {
  if (!source) return "filter";
  const Checkout checkout(*source);
  if (checkout.read(std::string(config_specs_file))) return "ini";
  return checkout.list(std::string(atdm_folder)).empty() ? "cmake" : "atdm";
}

std::size_t position_in_patch(const Patch& patch, const PatchItem& item) {
  if (patch.edits.empty())
    return patch.text.find(item.change.build + "\t" + item.change.test + "\t");
  return patch.text.find("+" + replace_all(trim(comment_for(item)), "\n", "\n+"));
}

Patch make_patch(const PatchRequest& request) {
  const auto& style = style_named(request.style);
  std::optional<Checkout> checkout;
  if (style.write != nullptr) {
    if (!request.source)
      throw UsageError("style {} edits a checkout: give it with --source", style.name);
    checkout.emplace(*request.source);
  }
  Patch patch;
  std::vector<const PatchItem*> written;
  CoverGuard guard;
  std::list<PatchItem> items(request.items.begin(), request.items.end());
  for (const auto& item : items) {
    if (!item.change.is_edit()) continue;
    const auto left_out = patch.left_out.size();
    const auto subject = fmt::format("{} in {} ({})", item.change.test, item.change.build,
                                     name_of(item.change.action));
    const bool changed =
        attempt(subject, checkout, patch, [&](std::optional<Checkout>& copy, Names& warnings) {
          if (item.advice->unverified)
            warnings.push_back(subject +
                               " is unverified: no complete run backs all of its forecast");
          for (const auto& name : item.advice->protected_cases) {
            if (item.change.drops(name))
              warnings.push_back(
                  fmt::format("{} drops {}, which the policy protects", subject, name));
          }
          if (!item.change.enable.empty())
            warnings.push_back(subject +
                               " puts cases back; check that they were off for their time alone");
          if (!copy) {
            patch.text += filter_line(item);
            return;
          }
          StyleContext context{*copy, request.builds, warnings};
          style.write(item, context);
          guard.admit(item, context.also_reached);
        });
    if (const auto* forced = forced_cases_behind(item);
        forced != nullptr && patch.left_out.size() > left_out)
      items.push_back({*forced, item.advice});
    if (!changed) continue;
    written.push_back(&item);
    patch.changes.push_back(item.change);
  }
  if (request.keep_output) {
    attempt("the output size", checkout, patch, [](std::optional<Checkout>& copy, Names&) {
      if (!copy) throw Inexpressible("a filter cannot express it");
      write_output_size(*copy);
    });
  }
  if (checkout) {
    patch.edits = checkout->edits();
    patch.text = unified_diff(patch.edits);
  }
  patch.commit_message = written.empty() && !patch.edits.empty()
                             ? "Keep the output of passing tests whole\n"
                             : commit_message(written);
  return patch;
}

}  // namespace overrun
