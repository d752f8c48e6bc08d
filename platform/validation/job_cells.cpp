#include "platform/validation/job_cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "models/lib/base/text.h"
#include "platform/config/value_text.h"

namespace obu {

std::string squeezed(std::string_view text, std::string_view marks) {
    std::string result = to_lower(text);
    const auto is_mark = [marks](char c) { return marks.find(c) != std::string_view::npos; };
    result.erase(std::remove_if(result.begin(), result.end(), is_mark), result.end());
    return result;
}

std::string hex_digits(const TableReader& table, std::string_view column) {
    const std::string_view cell = table.cell(table.column(column));
    std::string text = squeezed(cell, " _:");
    text.erase(0, text.rfind("0x", 0) == 0 ? 2 : 0);
    if (text.find_first_not_of("0123456789abcdef") != std::string::npos) {
        table.fail(fmt::format("{} is {}, which is not a hex number{}", column, shown(cell),
                               parse_decimal(cell) ? "; in a spreadsheet, format the column as text" : ""));
    }
    return text;
}

Bytes hex_bytes(const TableReader& table, std::string_view column) {
    auto bytes = from_hex(hex_digits(table, column));
    if (!bytes) {
        table.fail(
            fmt::format("{} has an odd number of digits; give whole bytes, with any leading zeros", column));
    }
    return std::move(*bytes);
}

void refuse_too_many_jobs(std::string_view text, const std::string& name,
                          const std::vector<std::string>& columns) {
    std::istringstream input{std::string(text)};
    TableReader table(input, name, columns);
    for (std::size_t rows = 0; table.next_row(); ++rows) {
        if (rows == kMaxJobs) {
            table.fail(fmt::format("more than the limit of {} jobs; split the file", kMaxJobs));
        }
    }
}

std::vector<std::string> ignored_columns(const TableReader& table, const std::string& name,
                                         const std::vector<std::string>& columns) {
    std::vector<std::string> warnings;
    for (const std::string& column : table.header()) {
        if (!column.empty() && column != "ok" && std::count(columns.begin(), columns.end(), column) == 0) {
            warnings.push_back(fmt::format("{}:{}: the column {} is ignored; jobs use {}", name, table.line(),
                                           shown(column), listed(columns, "and")));
        }
    }
    return warnings;
}

}  // namespace obu
