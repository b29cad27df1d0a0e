#include "pages/parts/commit_links.hpp"

#include "shell/project_form.hpp"
#include "widgets/labels.hpp"
#include "widgets/words.hpp"

namespace overrun::ui {

CommitLinks::CommitLinks(Loader& loader) {
  setObjectName("commits");
  setTextFormat(Qt::RichText);
  setWordWrap(true);
  setTextInteractionFlags(Qt::TextBrowserInteraction);
  setFocusPolicy(Qt::TabFocus);
  set_tone(this, Tone::muted);
  connect(this, &QLabel::linkActivated, this,
          [this, &loader](const QString& id) { open_commit(this, loader, id.toStdString()); });
  hide();
}

void CommitLinks::show_commits(const QString& introduction, const std::vector<Commit>& commits) {
  constexpr qsizetype most_links = 6;
  constexpr qsizetype most_in_tip = 30;
  constexpr std::size_t short_id = 7;
  QStringList links;
  QStringList details;
  for (const auto& commit : commits) {
    const auto id = qt(commit.id.substr(0, short_id));
    std::string_view message = commit.message;
    links.append(
        QString("<a href=\"%1\" style='text-decoration:none; color:%2'>%3</a>")
            .arg(qt(commit.id).toHtmlEscaped(), colour(Tone::accent).name(), id.toHtmlEscaped()));
    details.append(id + "  " + qt(take_line(message)));
  }
  auto list = links.mid(0, most_links).join(", ");
  if (links.size() > most_links)
    list = tr("%1 and %2 more").arg(list, QString::number(links.size() - most_links));
  setText(introduction.toHtmlEscaped() + " " + list);
  setToolTip(tooltip(details.mid(0, most_in_tip).join('\n')));
  setVisible(!commits.empty());
}

}  // namespace overrun::ui
