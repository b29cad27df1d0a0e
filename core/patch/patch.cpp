#include "patch/patch.hpp"

#include "advice/coverage.hpp"
#include "patch/cmake/cmake_draft.hpp"
#include "patch/cmake/cmake_style.hpp"
#include "patch/cmake/output_size.hpp"
#include "patch/cover_guard.hpp"
#include "patch/filter_style.hpp"
#include "patch/ini/ini_file.hpp"
#include "patch/ini/ini_style.hpp"
#include "patch/tribits/atdm_files.hpp"
#include "patch/tribits/atdm_style.hpp"

#include <array>
#include <set>

namespace overrun {
namespace {

struct Style {
  std::string_view name;
  void (*write)(const PatchItem&, StyleContext&);  // null if it edits no file
};

constexpr std::array styles{
    Style{"atdm", write_atdm},
    Style{"ini", write_ini},
    Style{"cmake", write_cmake},
    Style{"filter", nullptr},
};

const Style& style_named(std::string_view name) {
  const auto* style = std::ranges::find(styles, name, &Style::name);
  if (style == styles.end())
    throw UsageError("'{}' is no patch style; choose from {}", name, join(patch_styles(), ", "));
  return *style;
}

const Style& style_for(const PatchTarget& target) {
  if (!target.style.empty()) return style_named(target.style);
  if (!target.source) return style_named("filter");
  const Checkout checkout(*target.source);
  if (checkout.read(std::string(config_specs_file))) return style_named("ini");
  return style_named(checkout.list(std::string(atdm_folder)).empty() ? "cmake" : "atdm");
}

std::string subject_of(const Change& change) {
  return fmt::format("{} in {} ({})", change.test, change.build, name_of(change.action()));
}

/// A patch must lose no case that it does not name.
void refuse_unnamed_losses(const PatchItem& item) {
  if (item.change.scope() != Scope::cases) return;
  const auto& advice = *item.advice;
  if (advice.invocation.shard)
    throw Inexpressible(
        "it is one shard of a program, where a filter would leave other cases running nowhere");
  // A filter has no escapes, so a name with odd characters may stand for more than itself.
  const auto& framework = framework_of(item);
  const auto filter = framework.read_filter("");
  for (const auto& name : item.change.cases().disable) filter->exclude(name);
  for (const auto& [name, cover] : advice.cover) {
    if (!filter->runs(name) && !item.change.drops(name))
      throw Inexpressible("a filter for those cases would also skip {}", name);
  }
}

/// What a reviewer should know of an item, in any style.
Names warnings_for(const PatchItem& item) {
  const auto subject = subject_of(item.change);
  Names warnings;
  for (const auto doubt : item.advice->with_choice(item.change).doubts())
    warnings.push_back(fmt::format("{} is unverified: {}", subject, explanation_of(doubt)));
  const auto& forecast = item.change.forecast;
  if (item.change.scope() == Scope::build) {
    warnings.push_back(subject +
                       " changes the whole library, and all that is built on it; build once to "
                       "check that nothing needs the type");
    if (forecast->high >= item.advice->ceiling)
      warnings.push_back(fmt::format("{} may not be enough: the test can take up to {}", subject,
                                     seconds_text(forecast->high)));
  }
  if (item.change.as<Split>() != nullptr && forecast && forecast->high >= item.advice->ceiling) {
    warnings.push_back(fmt::format("{} may not be enough: its slowest part can take up to {}",
                                   subject, seconds_text(forecast->high)));
  }
  for (const auto& name : item.advice->protected_cases) {
    if (item.change.drops(name))
      warnings.push_back(fmt::format("{} drops {}, which the policy protects", subject, name));
  }
  const auto& advice = *item.advice;
  const auto& disable = item.change.lost_cases();
  for (const auto& type :
       advice.model ? lost_types(*advice.model, disable) : std::vector<CaseType>())
    warnings.push_back(
        fmt::format("{} leaves no case for the {} {}", subject, name_of(type.kind), type.name));
  if (std::ranges::any_of(disable,
                          [&](const auto& name) { return advice.catalog->is_positional(name); })) {
    warnings.push_back(subject +
                       " names cases by their position in a list of types; it will skip "
                       "other types if that list changes");
  }
  const auto* framework = advice.invocation.framework;
  const bool filters = item.change.scope() == Scope::cases || item.change.as<Split>() != nullptr;
  if (filters && framework != nullptr && !framework->filter_caveat().empty())
    warnings.push_back(fmt::format("{} needs a check: {}", subject, framework->filter_caveat()));
  if (!item.change.cases().enable.empty())
    warnings.push_back(subject + " puts cases back; check that they were off for their time alone");
  for (const auto& offer : item.advice->offers) {
    if (offer.change.remedy != item.change.remedy || offer.merit != Merit::none ||
        offer.losses.passing_nowhere.empty())
      continue;
    warnings.push_back(fmt::format("{} drops {}, which no other build is known to pass", subject,
                                   some_of(offer.losses.passing_nowhere, 1)));
  }
  if (item.change.remedy != item.advice->change.remedy) return warnings;
  for (const auto& offer : item.advice->offers) {
    if (!offer.obstacle || offer.change.remedy == item.change.remedy) continue;
    warnings.push_back(fmt::format("{} stands in for {}: {}", subject,
                                   name_of(offer.change.action()), *offer.obstacle));
  }
  return warnings;
}

bool have_same_result(const std::vector<FileEdit>& a, const std::vector<FileEdit>& b) {
  return std::ranges::equal(a, b, {}, &FileEdit::after, &FileEdit::after);
}

class PatchWriter {
 public:
  PatchWriter(const PatchTarget& target, const BuildInfos& builds)
      : style_(style_for(target)), builds_(builds) {
    patch_.style = style_.name;
    if (style_.write == nullptr) return;
    if (!target.source)
      throw UsageError("style {} edits a checkout: give it with --source", style_.name);
    checkout_.emplace(*target.source);
    falls_back_on_cmake_ =
        target.style.empty() && style_.write != write_cmake && checkout_->read("CMakeLists.txt");
  }

  /// Throws Inexpressible or InDoubt, and then leaves no trace.
  void add(const PatchItem& item, const std::string& explanation) {
    refuse_unnamed_losses(item);
    if (!checkout_) {
      const auto line = filter_line(item);
      patch_.text += line;
      return note_written(item, line, {});
    }
    const auto comment = wrapped(explanation, "# ");
    auto edit = edit_for(item, comment);
    guard_.note(item, edit.also_reached);
    add_new(patch_.questions, edit.questions);
    if (!cmake_.is_edited() && have_same_result(edit.checkout.edits(), checkout_->edits())) return;
    cmake_.keep_edits();
    checkout_ = std::move(edit.checkout);
    note_written(item, "+" + replace_all(trim(comment), "\n", "\n+"), edit.warnings);
  }

  /// Throws as `add` would, but never leaves a trace.
  void try_out(const PatchItem& item) {
    refuse_unnamed_losses(item);
    if (checkout_) {
      edit_for(item, "");
    } else {
      filter_line(item);
    }
  }

  void add_output_size() {
    if (!checkout_) throw Inexpressible("a filter cannot express it");
    write_output_size(*checkout_);
  }

  /// Runs one of the two above, and notes why it failed, if it does.
  void attempt(const std::string& subject, const std::function<void()>& edit) {
    try {
      edit();
    } catch (const Inexpressible& why) {
      patch_.left_out.push_back(fmt::format("{}: {}", subject, why.what()));
    } catch (const InDoubt& why) {
      patch_.questions.push_back(fmt::format("{}: {}", subject, why.what()));
    }
  }

  void review_builds() {
    if (style_.write != write_cmake && !falls_back_on_cmake_) return;
    cmake_.undo_edits();
    StyleContext context{*checkout_, cmake_, builds_};
    review_cmake_builds(context);
    add_new(patch_.questions, context.questions);
    if (cmake_.is_edited()) add_new(patch_.warnings, context.warnings);
    cmake_.keep_edits();
  }

  Patch finish(const PatchWording& wording, bool keeps_output) {
    if (checkout_) {
      cmake_.save(*checkout_);
      patch_.edits = checkout_->edits();
      patch_.text = unified_diff(patch_.edits);
    }
    find_positions();
    if (!patch_.text.empty())
      patch_.commit_message = wording.commit_message(written_, keeps_output);
    return std::move(patch_);
  }

 private:
  /// What one item changes. Its rules for style `cmake` are the draft's edits that are not kept
  /// yet.
  struct ItemEdit {
    Checkout checkout;
    Names warnings;
    Names questions;
    Names also_reached;
  };

  ItemEdit edit_for(const PatchItem& item, const std::string& comment) {
    try {
      return edit_in_style(style_, item, comment);
    } catch (const Inexpressible&) {
      // TriBITS has variables for only some remedies. Only its files can put back what they skip.
      if (!falls_back_on_cmake_ || !item.change.cases().enable.empty()) throw;
      return edit_in_style(style_named("cmake"), item, comment);
    }
  }

  ItemEdit edit_in_style(const Style& style, const PatchItem& item, const std::string& comment) {
    cmake_.undo_edits();
    auto edited = *checkout_;
    StyleContext context{edited, cmake_, builds_, comment};
    style.write(item, context);
    guard_.check(item, context.also_reached);
    return {std::move(edited), context.warnings, context.questions, context.also_reached};
  }

  void add_new(Names& notes, const Names& more) {
    for (const auto& note : more) {
      if (noted_.insert(note).second) notes.push_back(note);
    }
  }

  /// Items mostly stand in the text in their own order, so each search begins at the last find.
  void find_positions() {
    std::size_t last = 0;
    for (const auto& [test, start] : starts_) {
      auto at = patch_.text.find(start, last);
      if (at == std::string::npos) at = patch_.text.find(start);
      if (at == std::string::npos) continue;
      patch_.positions[test] = at;
      last = at + 1;
    }
  }

  void note_written(const PatchItem& item, const std::string& start, const Names& style_warnings) {
    written_.push_back(item);
    patch_.changes.push_back(item.change);
    starts_.emplace_back(TestInBuild::of(item.advice->risk), start);
    add_new(patch_.warnings, warnings_for(item));
    add_new(patch_.warnings, style_warnings);
  }

  const Style& style_;
  const BuildInfos& builds_;
  std::optional<Checkout> checkout_;
  bool falls_back_on_cmake_ = false;
  CmakeDraft cmake_;
  CoverGuard guard_;
  Patch patch_;
  std::vector<PatchItem> written_;
  /// The text with which each item begins in the patch.
  std::vector<std::pair<TestInBuild, std::string>> starts_;
  std::set<std::string> noted_;  // the warnings and questions so far
};

}  // namespace

Names patch_styles() {
  Names names;
  for (const auto& style : styles) names.emplace_back(style.name);
  return names;
}

bool style_needs_source(const std::string& style) {
  return style_named(style).write != nullptr;
}

Patch make_patch(const PatchPlan& plan, const PatchWording& wording) {
  PatchWriter writer(plan.target, plan.builds);
  for (const auto& item : plan.items) {
    if (!item.change.is_edit()) continue;
    writer.attempt(subject_of(item.change), [&] { writer.add(item, wording.explain(item)); });
  }
  if (plan.keep_output) writer.attempt("the output size", [&] { writer.add_output_size(); });
  writer.review_builds();
  return writer.finish(wording, plan.keep_output);
}

ObstacleFinder obstacle_finder(const BuildInfos& builds, const PatchTarget& target) {
  // A doubt, a broken file or a missing checkout is no reason to pick another remedy. The patch
  // will report it.
  try {
    return [writer = PatchWriter(target, builds)](
               const PatchItem& item) mutable -> std::optional<std::string> {
      try {
        writer.try_out(item);
      } catch (const Inexpressible& why) {
        return why.what();
      } catch (const Error&) {
        return std::nullopt;
      }
      return std::nullopt;
    };
  } catch (const Error&) {
    return [](const PatchItem&) { return std::nullopt; };
  }
}

}  // namespace overrun
