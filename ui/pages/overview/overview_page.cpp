#include "pages/overview/overview_page.hpp"
#include <QLabel>
#include <QPushButton>
#include <QSettings>
#include "pages/risks/risk_model.hpp"
#include "report/timing_text.hpp"
#include "widgets/look.hpp"
#include "widgets/table.hpp"

namespace overrun::ui {
namespace {

const QList<std::pair<const char*, QColor>> kinds{{"new timeout", vermilion},
                                                  {"new failure", purple},
                                                  {"near its limit", orange},
                                                  {"missing build", Qt::gray}};

}  // namespace

OverviewPage::OverviewPage(QWidget* parent)
    : Page(parent),
      headline_(heading("overview_headline", this)),
      ranking_(heading("ranking_headline", this)),
      news_table_(new Table("news", "What changed",
                            {{"What", 16}, {"Night", 11}, {"Test"}, {"Build"}, {"Details"}}, this)),
      urgent_table_(new Table("urgent", "Tests that need action",
                              {{"Risk", 16}, {"Worst", 11}, {"Test"}, {"Build"}, {"Advice"}},
                              this)) {
  auto* patch = button("to_patch", "Review the patch (Ctrl+S)", this,
                       [this] { Q_EMIT page_wanted("risks", {}); });
  patch->setShortcut(QKeySequence::Save);
  fill(this,
       splitter("overview", Qt::Vertical,
                {{column({{headline_, 0}, {news_table_, 1}}), 50},
                 {column({{row({{ranking_, 1}, {patch, 0}}), 0}, {urgent_table_, 1}}), 50}}),
       6);
  setFocusProxy(news_table_);
  connect(&job_, &Job::failed, headline_, &QLabel::setText);
  connect(news_table_, &Table::opened, this, [this](std::size_t index) {
    const auto& news = *news_rows_[index];
    Q_EMIT page_wanted(news.kind == News::Kind::timeout || news.kind == News::Kind::near_limit
                           ? "risks"
                           : "failures",
                       {news.project, news.test, news.build});
  });
  connect(urgent_table_, &Table::opened, this, [this](std::size_t index) {
    const auto& risk = urgent_rows_[index]->risk;
    Q_EMIT page_wanted("risks", {risk.project, risk.test, risk.build});
  });
}

OverviewPage::~OverviewPage() {
  for (const auto& [setting, id] : seen_) QSettings().setValue(setting, static_cast<qlonglong>(id));
}

void OverviewPage::load() {
  // Each filter has its own last visit: what it hid has not been seen.
  const auto setting = qt("visits/" + digest(session_->cache.string() + session_->filter_text));
  const auto stored = QSettings().value(setting);
  has_visited_ = stored.isValid();
  job_.start(
      [session = session_, seen = has_visited_ ? std::optional(SubmissionId{stored.toLongLong()})
                                               : std::nullopt](const Observer& observer) {
        return news_since(seen, session->findings, *session->failures(observer),
                          Workspace(session->options).policy());
      },
      [this, setting](std::vector<News> news) {
        news_ = std::move(news);
        for (const auto& survey : session_->findings.surveys) {
          for (const auto& submission : survey.history.submissions)
            seen_[setting] = std::max(seen_[setting], submission->id);
        }
        list();
      });
  list();
}

void OverviewPage::list() {
  news_rows_.clear();
  std::map<News::Kind, std::size_t> counts;
  const auto short_build = [this](const auto& about) {
    return Cell{session_->short_build(about.project, about.build), {}, {}, about.build};
  };
  for (const auto& news : news_) {
    ++counts[news.kind];
    if (search_.finds({news.test, news.build, news.project, news.text}))
      news_rows_.push_back(&news);
  }
  using enum News::Kind;
  const auto summary =
      fmt::format("{}: {}, {}, {} nearing the limit, {} missing or broken",
                  has_visited_ ? "Since your last visit" : "In the last three nights",
                  counted(counts[timeout], "new timeout"), counted(counts[failure], "new failure"),
                  counts[near_limit], counted(counts[missing_build], "build"));
  headline_->setText(job_.is_running() ? "Looking for changes…" : qt(summary));
  news_table_->show_rows(news_rows_.size(),
                         [this, short_build](std::size_t index, int column) -> Cell {
                           const auto& news = *news_rows_[index];
                           const auto& [title, colour] = kinds[static_cast<int>(news.kind)];
                           switch (column) {
                             case 0: return {title, static_cast<double>(news.kind), colour};
                             case 1: return {day_text(news.day)};
                             case 2: return {news.test};
                             case 3: return short_build(news);
                             default: return {news.text};
                           }
                         });
  urgent_rows_.clear();
  for (const auto* advice : session_->findings.advice) {
    const auto& risk = advice->risk;
    if (risk.level() >= Level::act && search_.finds({risk.test, risk.build, risk.project}))
      urgent_rows_.push_back(advice);
  }
  ranking_->setText(qt(urgent_rows_.empty()
                           ? "No selected test needs action for its time."
                           : fmt::format("{} over or near the limit", urgent_rows_.size())));
  urgent_table_->show_rows(
      urgent_rows_.size(), [this, short_build](std::size_t index, int column) -> Cell {
        const auto& advice = *urgent_rows_[index];
        const auto& risk = advice.risk;
        switch (column) {
          case 0:
            return {std::string(name_of(risk.level())), -static_cast<double>(risk.level()),
                    colour_of(risk.level())};
          case 1: return {worst_text(risk), risk.worst().worst_seconds};
          case 2: return {risk.test};
          case 3: return short_build(risk);
          default:
            return {action_text(advice) + " (" + replace_all(name_of(advice.cause), "_", " ") +
                    ")"};
        }
      });
}

}  // namespace overrun::ui
