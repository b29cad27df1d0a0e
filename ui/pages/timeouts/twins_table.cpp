#include "pages/timeouts/twins_table.hpp"

#include "pages/timeouts/advice_words.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

namespace overrun::ui {
namespace {

struct TwinLayout {
  Names types;  // of the columns; an empty one for cases without a type
  std::vector<TwinRow> rows;
};

/// The columns are the values of the first kind of type that has few enough of them.
std::pair<std::optional<TypeKind>, Names> twin_columns(const Advice& advice,
                                                       const CaseLabels& labels) {
  constexpr std::size_t most_columns = 3;
  for (const auto kind : labels.telling_kinds()) {
    Names types;
    for (const auto& estimate : advice.model->cases) {
      if (!has(types, type_of(estimate.parts, kind)))
        types.push_back(type_of(estimate.parts, kind));
    }
    std::ranges::stable_partition(types, [](const std::string& type) { return !type.empty(); });
    if (types.size() <= most_columns) return {kind, types};
  }
  return {std::nullopt, {""}};
}

/// The slowest rows first.
TwinLayout lay_out_twins(const Advice& advice) {
  const auto labels = labels_for(advice);
  const auto [kind, types] = twin_columns(advice, labels);
  TwinLayout layout{types};
  std::map<QString, std::size_t> places;
  for (const auto& estimate : advice.model->cases) {
    const auto column = static_cast<std::size_t>(
        kind ? std::ranges::find(types, type_of(estimate.parts, *kind)) - types.begin() : 0);
    auto label = labels.whole(estimate.parts, kind);
    if (places.contains(label) && layout.rows[places[label]].cases[column] != nullptr)
      label = qt(estimate.name);
    const auto [place, is_new] = places.try_emplace(label, layout.rows.size());
    if (is_new) layout.rows.push_back({label, std::vector<const CaseEstimate*>(types.size())});
    layout.rows[place->second].cases[column] = &estimate;
  }
  std::ranges::stable_sort(layout.rows, std::greater(), [](const TwinRow& twins) {
    double seconds = 0;
    for (const auto* estimate : twins.cases)
      seconds += estimate != nullptr ? estimate->time.seconds : 0;
    return seconds;
  });
  return layout;
}

QString basis_text(const CaseEstimate& estimate) {
  const std::map<TimeBasis, QString> texts{
      {TimeBasis::build_folder, QObject::tr("Measured in your build folder, and scaled: %1 to %2")},
      {TimeBasis::twin, QObject::tr("Estimated from its twin: %1 to %2")},
      {TimeBasis::same_build, QObject::tr("Estimated from other runs of this build: %1 to %2")},
      {TimeBasis::other_build, QObject::tr("Estimated from other builds: %1 to %2")},
      {TimeBasis::bound_only, QObject::tr("It was always cut; perhaps %1 to %2")}};
  if (estimate.basis == TimeBasis::measured) return QObject::tr("Measured");
  return texts.at(estimate.basis)
      .arg(seconds_label(estimate.time.low), seconds_label(estimate.time.high));
}

}  // namespace

TwinsTable::TwinsTable(const Context& context)
    : TableOf("twins", tr("Cases to disable")), context_(context) {
  connect(this, &Table::ticked, this, [this](std::size_t index, int column, bool is_on) {
    tick(*rows()[index].cases[static_cast<std::size_t>(column) - 1], is_on);
  });
  add_case_actions();
}

void TwinsTable::add_case_actions() {
  const auto go_to = [this](PageId page) {
    if (const auto* estimate = current_case())
      context_.navigator.go({page, advice_->risk.test, advice_->risk.build, estimate->name});
  };
  connect(this, &Table::opened, this, [go_to] { go_to(PageId::test); });
  add_action(this, "case_history", tr("Show this case's history"), QKeySequence("Ctrl+H"),
             [go_to] { go_to(PageId::test); });
  add_action(this, "replay_case", tr("Replay this case"), QKeySequence("Ctrl+P"),
             [go_to] { go_to(PageId::replay); });
  for (const auto& entry : {std::tuple{"protect", tr("Never disable this case"), CaseRule::protect},
                            {"force", tr("Always disable this case"), CaseRule::force},
                            {"no_rule", tr("Leave this case to the advice"), CaseRule::none}}) {
    add_action(this, std::get<0>(entry), std::get<1>(entry), {}, [this, rule = std::get<2>(entry)] {
      if (current_case() == nullptr) return;
      context_.loader.edit([build = advice_->risk.build, test = advice_->risk.test,
                            name = current_case()->name, rule](Workspace& workspace) {
        workspace.set_case_rule(build, test, name, rule);
        return tr("The rule is in %1").arg(qt(workspace.policy_path().string()));
      });
      context_.choices.reset(*advice_);
    });
  }
}

void TwinsTable::clear() {
  advice_ = nullptr;
  TableOf::clear();
}

void TwinsTable::show_advice(const SessionPtr& session, const Advice* advice) {
  if (advice == nullptr || !advice->model || !advice->invocation.only_case.empty()) return clear();
  advice_ = advice;
  change_ = context_.choices.change_for(*advice);
  auto layout = lay_out_twins(*advice);
  double longest = 1e-3;
  for (const auto& estimate : advice->model->cases)
    longest = std::max(longest, estimate.time.seconds);
  std::vector<Column> columns{{tr("Tick to disable"), ColumnKind::name,
                               [](const TwinRow& twins) { return Cell{twins.label}; }}};
  for (std::size_t i = 0; i < layout.types.size(); ++i) {
    const auto untyped = layout.types.size() == 1 ? tr("Time") : tr("no type");
    columns.push_back(
        {layout.types[i].empty() ? untyped : qt(layout.types[i]), ColumnKind::bar,
         [this, i, longest](const TwinRow& twins) { return case_cell(twins.cases[i], longest); }});
  }
  columns.push_back({tr("Also in"), ColumnKind::number,
                     [this](const TwinRow& twins) { return cover_cell(twins); },
                     tr("The other builds in which all these cases pass")});
  show_rows(std::move(layout.rows), std::move(columns), session);
}

void TwinsTable::show_change(const Change& change) {
  change_ = change;
  refresh();
}

Cell TwinsTable::case_cell(const CaseEstimate* estimate, double longest) const {
  if (estimate == nullptr) return {};
  const auto& name = estimate->name;
  const bool is_off = estimate->hidden ? !has(change_.cases().enable, name) : change_.drops(name);
  const bool is_protected = has(advice_->protected_cases, name);
  QStringList tip{qt(name), basis_text(*estimate)};
  if (estimate->hidden) tip.append(tr("It is disabled already."));
  if (is_protected) tip.append(tr("The policy protects it."));
  return {.text = (estimate->basis == TimeBasis::measured ? "" : "≈ ") +
                  seconds_label(estimate->time.seconds),
          .rank = estimate->time.seconds,
          .tone = is_off ? Tone::muted : Tone::plain,
          .tip = tip.join('\n'),
          .ticked = is_off,
          .can_tick = estimate->can_be_filtered && !is_protected &&
                      (!estimate->hidden || advice_->invocation.read_filter()->can_put_back(name)),
          .is_struck = is_off,
          .share = estimate->time.seconds / longest};
}

Cell TwinsTable::cover_cell(const TwinRow& twins) const {
  std::optional<Names> everywhere;
  for (const auto* estimate : twins.cases) {
    if (estimate == nullptr) continue;
    const auto passes = advice_->passes_in->find(estimate->name);
    const auto builds = passes == advice_->passes_in->end() ? Names() : passes->second;
    if (!everywhere) everywhere = builds;
    std::erase_if(*everywhere, [&](const std::string& build) {
      return build == advice_->risk.build || !has(builds, build);
    });
  }
  if (everywhere->empty())
    return {tr("none"), 0, Tone::near_limit,
            tr("No other build is known to pass all these cases.")};
  return {plural(everywhere->size(), tr("%n build"), tr("%n builds")), everywhere->size(),
          Tone::plain, qt(join(*everywhere, "\n"))};
}

void TwinsTable::tick(const CaseEstimate& estimate, bool is_off) {
  auto cases = change_.cases();
  if (change_.as<DisableType>() != nullptr) cases.disable = change_.lost_cases();
  auto& list = estimate.hidden ? cases.enable : cases.disable;
  std::erase(list, estimate.name);
  if (is_off != estimate.hidden) list.push_back(estimate.name);
  std::ranges::sort(list);
  context_.choices.choose(*advice_, advice_->change_with(cases.disable, cases.enable));
}

const CaseEstimate* TwinsTable::current_case() const {
  const auto* twins = current_row();
  if (twins == nullptr) return nullptr;
  const auto column = static_cast<std::size_t>(
      std::clamp(current_column() - 1, 0, static_cast<int>(twins->cases.size()) - 1));
  if (twins->cases[column] != nullptr) return twins->cases[column];
  return *std::ranges::find_if(twins->cases,
                               [](const CaseEstimate* estimate) { return estimate != nullptr; });
}

}  // namespace overrun::ui
