#pragma once

#include "report/document.hpp"

namespace overrun {

/// Their colours are the classes of resources/report.css.
std::string chart_html(const Document::Chart& chart);
std::string bars_html(const Document::Bars& bars);

}  // namespace overrun
