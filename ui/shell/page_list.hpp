#pragma once

#include "shell/page.hpp"

#include <span>

namespace overrun::ui {

struct PageEntry {
  PageId id;
  const char* name;   // of the widget, and of its icon
  const char* title;  // not yet translated; null for a page that is not in the sidebar
  Page* (*make)(const Context&);

  QString translated_title() const;
};

/// In the order of the sidebar.
std::span<const PageEntry> page_list();

}  // namespace overrun::ui
