#pragma once

#include <map>
#include <string>
#include <string_view>

#include "platform/results/summary/summary.h"

namespace obu {

/// By dotted name. A flag is 0 or 1; a list's items go by index, and the list itself ends in "[]".
using FigureTable = std::map<std::string, Figure>;

struct SummaryDocument {
    std::string json;
    FigureTable figures;
};

SummaryDocument summary_document(const Summary& summary);
/// From the text of summary.json.
FigureTable figures_in(std::string_view json);
std::string host_json(const RunEnd& end);
/// A JSON string, with its quotes.
std::string json_string(std::string_view text);

}  // namespace obu
