// The cells of the inbox.
#pragma once

#include "report/news.hpp"
#include "shell/session.hpp"
#include "widgets/cell.hpp"

namespace overrun::ui {

/// The page that deals with it.
Place place_for(const News& news);

Cell kind_cell(const News& news);
Cell subject_cell(const News& news, const Session& session);
Cell where_cell(const News& news, const Session& session);
/// `failures` may be null.
Cell nights_cell(const News& news, const Session& session, const Failures* failures);
Cell action_cell(const News& news);

}  // namespace overrun::ui
