#include "models/lib/files/table_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <istream>
#include <utility>

#include "models/lib/base/text.h"
#include "obusim/errors.h"

namespace obu {
namespace {

constexpr unsigned kMaxLinesAboveHeader = 1000;
constexpr std::size_t kMaxColumnsShown = 12;

/// A row that starts with a spreadsheet's error value is bad data, and must not vanish as a comment.
bool is_comment(std::string_view line) {
    const std::string_view text = trim(line);
    const auto starts_with = [&](std::string_view start) { return text.substr(0, start.size()) == start; };
    constexpr std::array kErrorValues{"#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"};
    return starts_with("#") && std::none_of(kErrorValues.begin(), kErrorValues.end(), starts_with);
}

std::string joined(const std::vector<std::string>& names) {
    std::string text;
    for (const auto& name : names) {
        text += (text.empty() ? "" : ", ") + name;
    }
    return text;
}

/// As in 1.300 or -12,500, and not in 0.300 or 1234.500.
bool could_separate_thousands(std::string_view number, std::size_t mark) {
    const auto is_digits = [](std::string_view text) {
        return text.find_first_not_of("0123456789") == std::string_view::npos;
    };
    const std::size_t start = number[0] == '+' || number[0] == '-' ? 1 : 0;
    const std::string_view after = number.substr(mark + 1);
    return mark > start && mark - start <= 3 && number[start] != '0' && after.size() == 3 && is_digits(after);
}

}  // namespace

std::optional<double> parse_decimal(std::string_view text) {
    if (text.size() > 1 && text[0] == '+' && text[1] != '-') {
        text.remove_prefix(1);
    }
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) {
        return std::nullopt;
    }
    return value;
}

TableReader::TableReader(std::istream& input, std::string name, const std::vector<std::string>& known_columns)
    : input_(input.rdbuf()), name_(std::move(name)) {
    const auto is_known = [&](const std::string& column) {
        return std::find(known_columns.begin(), known_columns.end(), column) != known_columns.end();
    };
    while (header_.empty()) {
        text_.clear();
        line_ = lines_read_ + 1;
        if (lines_read_ == kMaxLinesAboveHeader || !read_line()) {
            throw InputError(fmt::format("{}: {}; expected a header line with columns from: {}", name_,
                                         lines_read_ == 0 ? "the file is empty" : "no header found",
                                         joined(known_columns)));
        }
        if (is_comment(text_)) {
            continue;
        }
        std::ptrdiff_t most_known = 1;
        for (const char separator : {',', ';', '\t'}) {
            split(separator);
            auto names = cells_as_names();
            const auto known = std::count_if(names.begin(), names.end(), is_known);
            if (known > most_known) {
                most_known = known;
                separator_ = separator;
                header_ = std::move(names);
            }
        }
    }
    for (const auto& column : known_columns) {
        if (std::count(header_.begin(), header_.end(), column) > 1) {
            fail(fmt::format("there are two columns named \"{}\"; remove one", column));
        }
    }
}

TableReader::Column TableReader::column(std::string_view name) const {
    const auto found = std::find(header_.begin(), header_.end(), name);
    return found == header_.end() ? Column{} : Column{found - header_.begin()};
}

std::size_t TableReader::required_column(std::string_view name) const {
    const auto found = column(name);
    if (!found) {
        std::vector<std::string> names(std::min(header_.size(), kMaxColumnsShown));
        std::transform(header_.begin(), header_.begin() + names.size(), names.begin(), shown);
        fail(fmt::format("no column named \"{}\"; the header has: {}{}", name, joined(names),
                         names.size() < header_.size() ? ", ..." : ""));
    }
    return *found;
}

bool TableReader::next_row() {
    for (;;) {
        text_.clear();
        const unsigned previous = std::exchange(line_, lines_read_ + 1);
        const bool has_line = read_line();
        if (const Mark* mark = doubtful_mark();
            mark != nullptr && (!has_line || line_ - mark->ambiguous_line > kMaxLinesInDoubt)) {
            fail_at(mark->ambiguous_line, mark->complaint);
        }
        if (!has_line) {
            line_ = previous;
            return false;
        }
        if (is_comment(text_)) {
            continue;
        }
        while (!split(separator_)) {
            // Only a line with a quote can close the cell, so the others need no new split.
            std::size_t start = 0;
            do {
                text_ += '\n';
                start = text_.size();
                if (!read_line()) {
                    fail("a quote is opened and never closed");
                }
            } while (text_.find('"', start) == std::string::npos);
        }
        if (!trim(cells_).empty()) {
            break;
        }
    }
    for (std::size_t extra = header_.size(); extra < cell_count(); ++extra) {
        if (!cell(extra).empty()) {
            fail(fmt::format(
                "{} cells, but the header has {}; put quotes round a cell that holds the separator",
                cell_count(), header_.size()));
        }
    }
    return true;
}

std::string_view TableReader::cell(Column column) const {
    if (!column || *column >= cell_count()) {
        return {};
    }
    const std::size_t start = *column == 0 ? 0 : cell_ends_[*column - 1];
    return trim(std::string_view(cells_).substr(start, cell_ends_[*column] - start));
}

std::optional<double> TableReader::number(Column column, double largest) {
    const auto text = cell(column);
    if (text.empty()) {
        return std::nullopt;
    }
    auto value = parse_decimal(text);
    if (!value && separator_ != ',') {
        std::string pointed(text);
        std::replace(pointed.begin(), pointed.end(), ',', '.');
        value = parse_decimal(pointed);
    }
    if (!value) {
        fail(fmt::format("{} is {}, which is not a number", header_[*column], shown(text)));
    }
    if (separator_ != ',') {
        note_mark(column, *value, largest);
    }
    return value;
}

void TableReader::note_mark(Column column, double value, double largest) {
    const auto text = cell(column);
    const std::size_t place = text.find_first_of(".,");
    if (place == std::string_view::npos) {
        return;
    }
    Mark& mark = marks_[text[place] == ',' ? 1 : 0];
    if (!could_separate_thousands(text, place) || std::abs(value) * 1000 > largest) {
        mark.is_decimal = true;
    } else if (mark.ambiguous_line == 0) {
        mark.ambiguous_line = line_;
        mark.complaint = fmt::format(
            "{0} is \"{1}\", which may mean {2:.0f} or {3}; write no thousands separators, and give the "
            "whole "
            "table one decimal mark that at least one number shows, as {1}0 does",
            header_[*column], text, value * 1000, value);
    }
    for (std::size_t i = 0; i < marks_.size(); ++i) {
        if (marks_[i].ambiguous_line != 0 && marks_[1 - i].is_decimal) {
            fail_at(marks_[i].ambiguous_line, marks_[i].complaint);
        }
    }
}

const TableReader::Mark* TableReader::doubtful_mark() const {
    for (const Mark& mark : marks_) {
        if (mark.ambiguous_line != 0 && !mark.is_decimal) {
            return &mark;
        }
    }
    return nullptr;
}

void TableReader::fail(std::string_view cause) const {
    fail_at(line_, cause);
}

void TableReader::fail_at(unsigned line, std::string_view cause) const {
    std::string message = fmt::format("{}:{}: {}", name_, line, cause);
    // The cause may quote a cell of several lines.
    std::replace(message.begin(), message.end(), '\n', ' ');
    throw InputError(message);
}

bool TableReader::read_line() {
    constexpr int kEnd = std::streambuf::traits_type::eof();
    int next = input_->sbumpc();
    if (next == kEnd) {
        return false;
    }
    for (; next != kEnd && next != '\n' && next != '\r' && text_.size() <= kMaxRowBytes;
         next = input_->sbumpc()) {
        if (next == 0) {
            fail("this is binary data or UTF-16 text; save the table as CSV in UTF-8");
        }
        text_ += static_cast<char>(next);
    }
    if (text_.size() > kMaxRowBytes) {
        fail(
            fmt::format("the row is longer than the limit of {} bytes; is a quote left open?", kMaxRowBytes));
    }
    if (next == '\r' && input_->sgetc() == '\n') {
        input_->sbumpc();
    }
    if (++lines_read_ == 1) {
        text_ = std::string(without_bom(text_));
    }
    return true;
}

bool TableReader::split(char separator) {
    cells_.clear();
    cell_ends_.clear();
    bool quoted = false;
    bool cell_is_blank = true;
    for (std::size_t i = 0; i < text_.size(); ++i) {
        const char c = text_[i];
        if (quoted) {
            if (c != '"') {
                cells_ += c;
            } else if (i + 1 < text_.size() && text_[i + 1] == '"') {
                cells_ += text_[++i];
            } else {
                quoted = false;
            }
        } else if (c == separator) {
            cell_ends_.push_back(cells_.size());
            cell_is_blank = true;
        } else {
            quoted = c == '"' && cell_is_blank;
            cell_is_blank = cell_is_blank && (c == ' ' || c == '\t');
            if (!quoted) {
                cells_ += c;
            }
        }
    }
    cell_ends_.push_back(cells_.size());
    return !quoted;
}

std::vector<std::string> TableReader::cells_as_names() const {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < cell_count(); ++i) {
        auto& name = names.emplace_back(to_lower(cell(i)));
        std::replace(name.begin(), name.end(), ' ', '_');
    }
    return names;
}

}  // namespace obu
