#include "pages/compare/compare_page.hpp"

#include "charts/scatter_chart.hpp"
#include "compare/sides.hpp"
#include "frameworks/case_vocabulary.hpp"
#include "model/facets.hpp"
#include "report/comparison_text.hpp"
#include "widgets/form_dialog.hpp"
#include "widgets/names.hpp"
#include "widgets/run_cells.hpp"
#include "widgets/words.hpp"
#include "workspace/run_context.hpp"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLayout>
#include <QLineEdit>
#include <QSettings>

namespace overrun::ui {
namespace {

/// "CUDA 8.0" for `cuda=8.0`.
QString side_name(const QString& text, const Session& session) {
  if (text.contains(',') || !text.contains('=')) return session.short_build(text.toStdString());
  const auto key = text.section('=', 0, 0);
  const auto value = text.section('=', 1);
  if (key == "cuda") return "CUDA " + value;
  return key == "before" || key == "since" ? key + " " + value : value;
}

QString error_of(Workspace& workspace, const ComparedTest& test) {
  const auto& side = test.a.fails ? test.a : test.b;
  if (!side.fails) return {};
  const auto trouble = trouble_of(workspace, *side.last_bad);
  if (trouble.cut_case.empty()) return qt(one_line(trouble.signature));
  const auto parts = split_case_name(trouble.cut_case);
  return QObject::tr("cut in %1").arg(CaseLabels({parts}).whole(parts));
}

/// A side that times out stands at its limit, as in the table, and not at its earlier passes.
double plotted_seconds(const SideOutcome& side, double usual) {
  return side.fails && side.last_bad->timed_out() ? side.last_bad->seconds.value_or(usual) : usual;
}

Place place_of(const ComparedTest& test) {
  Place place{PageId::test, test.history->test};
  if (const auto& side = test.a.fails ? test.a : test.b; side.fails) {
    place.build = side.last_bad->submission->build;
    place.night = side.last_bad->day();
  }
  return place;
}

}  // namespace

ComparePage::ComparePage(const Context& context)
    : Page(PageId::compare, context),
      a_(new QComboBox),
      b_(new QComboBox),
      pairing_(muted_label("pairing")),
      headline_(title_label("headline")),
      tests_(new TableOf<Row>("compared_tests", tr("Compared tests"))),
      cases_(new TableOf<Row>("compared_cases", tr("Compared cases"))),
      overall_(heading("", "overall")),
      scatter_(new ScatterChart) {
  auto* cards = row({});
  for (int outcome = 0; outcome < outcome_count; ++outcome) {
    auto* made = new FigureCard(QString("outcome_%1").arg(outcome));
    made->setCheckable(true);
    outcomes_.addButton(made, outcome);
    cards->layout()->addWidget(made);
  }
  auto* tables = splitter("compare_tables", Qt::Vertical,
                          {{card({{tests_, 1}}), 55}, {card({{cases_, 1}}), 45}});
  body_ = column(
      {{cards, 0},
       {splitter("compare", Qt::Horizontal,
                 {{tables, 64},
                  {card({{overall_, 0},
                         {muted_label("", tr("A test that times out is not in that figure.")), 0},
                         {scatter_, 1}}),
                   36}}),
        1}});
  set_content(column({{make_sides(), 0}, {headline_, 0}, {body_, 100}, {nullptr, 0}}), tests_);

  connect(&outcomes_, &QButtonGroup::idToggled, this, [this](int /*outcome*/, bool is_on) {
    if (is_on) list_tests();
  });
  connect(tests_, &Table::picked, this, &ComparePage::list_cases);
  connect(tests_, &Table::picked_by_user, this, [this] {
    context_.navigator.note({id(), (*tests_->current_row())->history->test});
  });
  connect(scatter_, &ChartView::picked, this, [this](std::size_t point) {
    const Place place{id(), scatter_->points()[point].test.toStdString()};
    context_.navigator.note(place);
    select(place);
  });
  // Sides that select nothing are no fault of the program.
  job_.disconnect(this);
  connect(&job_, &Job::failed, this, &ComparePage::show_problem);
  connect(&case_job_, &Job::failed, cases_, &Table::set_empty_text);
}

QWidget* ComparePage::make_sides() {
  a_->setObjectName("side_a");
  a_->setAccessibleName(tr("The first side"));
  b_->setObjectName("side_b");
  b_->setAccessibleName(tr("The second side"));
  const auto chosen = [this] {
    QSettings().setValue(session_->scope + "sides",
                         QStringList{a_->currentText(), b_->currentText()});
    compare();
  };
  for (auto* side : {a_, b_}) {
    side->setEditable(true);
    side->setInsertPolicy(QComboBox::NoInsert);
    side->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    side->setMinimumContentsLength(14);
    side->view()->setMinimumWidth(60 * fontMetrics().horizontalAdvance('0'));
    side->setToolTip(
        tr("Choose from the list, or type a property such as cuda=9.0, a pattern of "
           "builds,\nbefore=DATE or since=DATE. Join several with commas."));
    connect(side, &QComboBox::activated, this, chosen);
    connect(side->lineEdit(), &QLineEdit::returnPressed, this, chosen);
  }
  details_ = link_button("pairing_details", "", this, [this] { explain_pairing(); });
  auto* facet_button =
      link_button("set_facet", tr("Describe a &build…"), this, [this] { ask_for_facet(); });
  facet_button->setToolTip(tr("Say what a build's name does not, such as its CUDA version"));
  auto* against = muted_label("", tr("against"));
  against->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  return row({{a_, 0},
              {against, 0},
              {b_, 0},
              {pairing_, 0},
              {details_, 0},
              {nullptr, 1},
              {facet_button, 0}});
}

void ComparePage::load() {
  offer_sides();
  compare();
}

/// Until the user chooses, the sides are two values of the most telling facet.
void ComparePage::offer_sides() {
  FacetValues values;
  QStringList builds;
  for (const auto& [name, build] : session_->findings.builds) {
    builds.append(qt(name));
    for (const auto& [key, value] : build.rule.facets) values[key].insert(value);
    values["site"].insert(build.sites.begin(), build.sites.end());
  }
  QStringList choices;
  for (const auto& [key, known] : values) {
    for (const auto& value : known) choices.append(qt(key + "=" + value));
  }
  auto texts = QSettings().value(session_->scope + "sides").toStringList();
  if (const auto sides = suggest_sides(values); sides && texts.isEmpty())
    texts = {qt(sides->first), qt(sides->second)};
  for (int i = 0; auto* side : {a_, b_}) {
    const auto text = side->hasFocus() ? side->currentText() : texts.value(i);
    side->clear();
    side->addItems(choices + builds);
    side->setEditText(text);
    ++i;
  }
}

void ComparePage::compare() {
  constexpr std::size_t many_tests = 1000;
  constexpr std::size_t most_errors_read = 200;
  const auto a = a_->currentText().trimmed();
  const auto b = b_->currentText().trimmed();
  if (a.isEmpty() || b.isEmpty()) {
    job_.abandon();
    return show_problem(tr("Choose two sides, such as cuda=8.0 and cuda=9.0"));
  }
  // In a large project the old result goes first, as two at once would double the memory.
  if (!result_ || result_->compared.comparison.tests.size() > many_tests) {
    result_.reset();
    tests_->clear();
    headline_->setText(tr("Comparing…"));
  }
  fetch(
      [session = session_, a, b](const Observer& observer) {
        Workspace workspace(session->options);
        auto result = std::make_shared<Result>(Result{std::move(
            overrun::compare(workspace, a.toStdString(), b.toStdString(), session->filter, observer)
                .front())});
        for (const auto& test : result->compared.comparison.tests) {
          if (result->errors.size() < most_errors_read && (test.a.fails || test.b.fails))
            result->errors[&test] = error_of(workspace, test);
        }
        return released_later(result);
      },
      [this, a, b](std::shared_ptr<Result> result) {
        sides_ = {side_name(a, *session_), side_name(b, *session_)};
        show_result(std::move(result));
      });
}

void ComparePage::show_problem(const QString& text) {
  result_.reset();
  tests_->clear();
  headline_->setText(text.left(1).toUpper() + text.mid(1));
  for (auto* part : std::initializer_list<QWidget*>{body_, pairing_, details_}) part->hide();
}

void ComparePage::show_result(std::shared_ptr<const Result> result) {
  result_ = std::move(result);
  const auto& comparison = result_->compared.comparison;
  for (auto* part : std::initializer_list<QWidget*>{body_, pairing_, details_}) part->show();
  headline_->setText(comparison_headline(comparison, sides_));
  overall_->setText(overall_text(comparison.overall, sides_));
  show_pairing();

  std::map<int, std::size_t> counts;
  std::vector<ScatterChart::Point> points;
  for (const auto& test : comparison.tests) {
    const auto outcome = outcome_of(test);
    ++counts[static_cast<int>(outcome)];
    if (!test.times) continue;
    auto tone = outcome == Outcome::others ? Tone::passed : tone_of(outcome);
    if (test.times->a_timed_out || test.times->b_timed_out) tone = Tone::timeout;
    points.push_back({qt(test.history->test), plotted_seconds(test.a, test.times->seconds_a),
                      plotted_seconds(test.b, test.times->seconds_b), tone});
  }
  scatter_->parentWidget()->setVisible(!points.empty());
  scatter_->show_points(std::move(points), sides_.a, sides_.b);
  const int first_with_tests = counts.empty() ? 0 : counts.begin()->first;
  std::set rare{Outcome::fails_on_a_unknown_on_b, Outcome::fails_on_b_unknown_on_a,
                Outcome::fails_on_both};
  if (scatter_->points().empty()) rare.insert({Outcome::faster, Outcome::slower, Outcome::others});
  for (int place = 0; place < outcome_count; ++place) {
    const auto outcome = static_cast<Outcome>(place);
    auto* figure = static_cast<FigureCard*>(outcomes_.button(place));
    figure->show_figure(caption_of(outcome, sides_), counts[place], tone_of(outcome));
    figure->setVisible(counts[place] > 0 || !rare.contains(outcome));
  }
  const QSignalBlocker once(outcomes_);
  if (counts[outcomes_.checkedId()] == 0 || tests_->rows().empty())
    outcomes_.button(first_with_tests)->setChecked(true);
  list_tests();
}

void ComparePage::show_pairing() {
  const auto& pairing = result_->compared.pairing;
  const auto differences = other_difference_texts(pairing);
  auto text = plural(pairing.pairs.size(), tr("%n pair of builds differs in nothing else"),
                     tr("%n pairs of builds differ in nothing else"));
  if (pairing.pairs.empty()) text = tr("● No two builds differ in this alone");
  if (!differences.empty()) text = tr("● They also differ in %1").arg(list_label(differences, 1));
  pairing_->setText(text);
  set_tone(pairing_,
           pairing.pairs.empty() || !differences.empty() ? Tone::near_limit : Tone::muted);
  const auto left_out =
      pairing.pairs.empty() ? 0 : pairing.unpaired.size() + pairing.unknown_cuda_version.size();
  details_->setText(left_out == 0
                        ? tr("How we know")
                        : plural(left_out, tr("%n build left out"), tr("%n builds left out")));
}

void ComparePage::select(const Place& place) {
  if (!result_ || place.test.empty()) return;
  for (const auto& test : result_->compared.comparison.tests) {
    if (test.history->test != place.test) continue;
    outcomes_.button(static_cast<int>(outcome_of(test)))->setChecked(true);
    tests_->select_if([&](Row listed) { return listed == &test; });
  }
}

void ComparePage::list_tests() {
  if (!result_) return;
  const auto outcome = static_cast<Outcome>(outcomes_.checkedId());
  auto rows = pointers_to(result_->compared.comparison.tests);
  std::erase_if(rows, [&](Row test) { return outcome_of(*test) != outcome; });
  std::vector<TableOf<Row>::Column> columns{
      {tr("Test"), ColumnKind::name,
       [](Row test) { return Cell{.text = qt(test->history->test), .link = place_of(*test)}; }},
      {sides_.a, ColumnKind::pill, [](Row test) { return side_cell(*test, Side::a); }},
      {sides_.b, ColumnKind::pill, [](Row test) { return side_cell(*test, Side::b); }}};
  if (tone_of(outcome) == Tone::failure) {
    columns.push_back({tr("Error"), ColumnKind::text, [&errors = result_->errors](Row test) {
                         return Cell{errors.contains(test) ? errors.at(test) : ""};
                       }});
  } else {
    columns.push_back({tr("Change"), ColumnKind::number,
                       [](Row test) { return change_cell(*test); },
                       tr("In time, with its 95% interval")});
  }
  tests_->set_empty_text(tr("There are none of these."));
  tests_->show_rows(std::move(rows), std::move(columns), result_);
}

void ComparePage::list_cases() {
  const auto* current = tests_->current_row();
  case_job_.abandon();
  cases_->set_empty_text("");
  cases_->clear();
  cases_->parentWidget()->setVisible(current != nullptr);
  scatter_->mark(current != nullptr ? qt((*current)->history->test) : "");
  if (current == nullptr || !result_) return;
  case_job_.start(
      [session = session_, result = result_, test = *current](const Observer&) {
        Workspace workspace(session->options);
        return std::make_shared<const CaseComparison>(
            compare_cases(workspace, result->compared, *test->history));
      },
      [this, result = result_,
       place = place_of(**current)](const std::shared_ptr<const CaseComparison>& cases) {
        std::vector<CaseName> names;
        for (const auto& each : cases->cases) names.push_back(split_case_name(each.test));
        const auto name = [labels = CaseLabels(names), place, result](Row each) {
          return Cell{.text = labels.whole(split_case_name(each->history->test)),
                      .tip = qt(each->history->test),
                      .link = Place{place.page, place.test, place.build, each->history->test}};
        };
        cases_->set_empty_text(tr("No stored output of this test has case times."));
        cases_->show_rows(
            pointers_to(cases->comparison.tests),
            {{tr("Its cases"), ColumnKind::name, name},
             {sides_.a, ColumnKind::pill, [](Row each) { return case_side_cell(*each, Side::a); }},
             {sides_.b, ColumnKind::pill, [](Row each) { return case_side_cell(*each, Side::b); }},
             {tr("Change"), ColumnKind::number, [](Row each) { return change_cell(*each); },
              tr("In time, with its 95% interval")}},
            cases);
      });
}

void ComparePage::explain_pairing() {
  if (!result_) return;
  QStringList pairs;
  for (const auto& pair : result_->compared.pairing.pairs)
    pairs.append(tr("%1 against %2").arg(qt(pair.a), qt(pair.b)));
  explain(this, tr("How we know"),
          {{tr("A is %1, and B is %2").arg(sides_.a, sides_.b),
            qt(join(result_->compared.notes, "\n\n"))},
           {tr("The pairs"), pairs.join('\n')}});
}

void ComparePage::ask_for_facet() {
  QStringList builds;
  for (const auto& [name, build] : session_->findings.builds)
    builds.insert(facet(build.rule.facets, "cuda") == unknown_version ? 0 : builds.size(),
                  qt(name));
  ask(this, tr("Say what a build's name does not"),
      {{tr("&Build, or a pattern"), builds},
       {tr("&Property"), {"cuda", "compiler", "mode", "backend", "arch", "gpu"}},
       {tr("&Value")}},
      [this](const Names& answers) {
        context_.loader.edit([answers](Workspace& workspace) {
          if (has(answers, "")) throw Error("that needs a build, a property and a value");
          workspace.set_facet(answers[0], answers[1], answers[2]);
          return tr("It is in %1").arg(qt(workspace.policy_path().string()));
        });
      });
}

}  // namespace overrun::ui
