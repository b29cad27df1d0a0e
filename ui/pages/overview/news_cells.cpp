#include "pages/overview/news_cells.hpp"

#include "widgets/run_cells.hpp"
#include "widgets/words.hpp"

#include <QObject>

namespace overrun::ui {
namespace {

struct NewsLook {
  QString word;
  Tone tone;
  QString action;
  PageId page;
};

NewsLook look_of(const News& news) {
  switch (news.kind) {
    case News::Kind::timeout:
      return {QObject::tr("Timeout"), Tone::timeout, QObject::tr("Fix…"), PageId::timeouts};
    case News::Kind::near_limit:
      return {QObject::tr("Near limit"), Tone::near_limit, QObject::tr("Fix…"), PageId::timeouts};
    case News::Kind::patch_without_effect:
      return {QObject::tr("No effect"), Tone::near_limit, QObject::tr("Review"), PageId::changes};
    case News::Kind::slower:
      return {QObject::tr("Slower"), Tone::near_limit, QObject::tr("History"), PageId::test};
    case News::Kind::no_results:
      if (news.nights->nights.back().state == NightState::broken)
        return {QObject::tr("Job broke"), Tone::near_limit, QObject::tr("Open"), PageId::builds};
      return {QObject::tr("No results"), Tone::muted, QObject::tr("Open"), PageId::builds};
    case News::Kind::fixed:
      return {QObject::tr("Fixed"), Tone::good, QObject::tr("History"), PageId::test};
    case News::Kind::failure: break;
  }
  const std::map<FailureState, QString> words{{FailureState::fresh, QObject::tr("New failure")},
                                              {FailureState::flaky, QObject::tr("Flaky")},
                                              {FailureState::inconclusive, QObject::tr("Unclear")}};
  const auto word = words.find(news.group->state());
  return {word == words.end() ? QObject::tr("Failure") : word->second, Tone::failure,
          QObject::tr("Open"), PageId::failures};
}

}  // namespace

Place place_for(const News& news) {
  return {look_of(news).page, news.risk != nullptr ? news.risk->test : news.test,
          news.builds.front()};
}

Cell kind_cell(const News& news) {
  const auto look = look_of(news);
  return {.text = marked(look.tone, look.word),
          .rank = static_cast<double>(news.kind),
          .tone = look.tone,
          .link = place_for(news)};
}

Cell subject_cell(const News& news, const Session& session) {
  if (news.kind == News::Kind::slower)
    return {.text = QObject::tr("All tests on %1").arg(qt(news.risk->worst().series->site())),
            .link = place_for(news)};
  if (news.test.empty())
    return {.text = session.short_build(news.builds.front()), .link = place_for(news)};
  if (news.group == nullptr || news.group->tests.size() == 1)
    return test_link(news.test, news.builds.front());
  return {.text = QObject::tr("%1 and %2 more")
                      .arg(qt(news.test), QString::number(news.group->tests.size() - 1)),
          .tip = qt(join(news.group->tests, "\n")),
          .link = place_for(news)};
}

Cell where_cell(const News& news, const Session& session) {
  if (news.nights != nullptr) {
    const auto& nights = news.nights->nights;
    const auto last =
        std::find_if(nights.rbegin(), nights.rend(),
                     [](const BuildNights::Night& night) { return !night.site.empty(); });
    return {last == nights.rend() ? "" : qt(last->site)};
  }
  if (news.builds.size() == 1)
    return {.text = session.short_build(news.builds.front()), .tip = qt(news.builds.front())};
  return {.text = QObject::tr("%1 builds").arg(news.builds.size()),
          .tip = qt(join(news.builds, "\n"))};
}

Cell nights_cell(const News& news, const Session& session, const Failures* failures) {
  if (news.nights != nullptr) {
    const auto& nights = news.nights->nights;
    std::vector<NightMark> marks;
    for (const auto& night :
         std::span(nights).last(static_cast<std::size_t>(strip_days(news.nights->days).length())))
      marks.push_back(night.state == NightState::ok || night.state == NightState::partial
                          ? NightMark::passed
                          : NightMark::none);
    return strip_cell(std::move(marks));
  }
  if (news.group != nullptr) {
    const auto& origin = news.group->origin();
    return strip_cell(series_in(failures->history_of(origin), origin.build),
                      session.history().days);
  }
  const auto place = place_for(news);
  return strip_cell(series_in(session.test_named(place.test), place.build), session.history().days,
                    news.risk != nullptr ? session.near_seconds(*news.risk) : std::nullopt);
}

Cell action_cell(const News& news) {
  return {.text = look_of(news).action, .link = place_for(news)};
}

}  // namespace overrun::ui
