#pragma once

#include <cstddef>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace obu {

/// Reads a table row by row, as people save it: separated by commas, semicolons or tabs, with any line ends,
/// a byte order mark, quotes, stray spaces, empty rows, lines that start with #, and a title above the
/// header. Whatever fails throws an InputError that names the file and the line.
class TableReader {
public:
    static constexpr std::size_t kMaxRowBytes = std::size_t{1} << 16;
    /// A column's place, or nothing if the table lacks it.
    using Column = std::optional<std::size_t>;

    /// The header is the first line that holds two of the lower-case `known_columns`. `input` must outlive
    /// the reader, and `name` stands in messages.
    TableReader(std::istream& input, std::string name, const std::vector<std::string>& known_columns);

    /// In lower case, with underscores for spaces.
    const std::vector<std::string>& header() const { return header_; }
    Column column(std::string_view name) const;
    std::size_t required_column(std::string_view name) const;

    /// False at the end of the table.
    bool next_row();
    /// Empty if the table lacks the column or the row stops short of it. Valid until the next row.
    std::string_view cell(Column column) const;
    /// Nothing if the cell is empty. Takes a decimal comma too, unless commas separate the cells.
    std::optional<double> number(Column column) const;
    std::size_t cell_count() const { return cell_ends_.size(); }
    /// Where the present row starts, from 1.
    unsigned line() const { return line_; }

    [[noreturn]] void fail(std::string_view cause) const;

private:
    bool read_line();
    /// False if the text ends inside quotes.
    bool split(char separator);
    std::vector<std::string> cells_as_names() const;

    std::streambuf* input_;
    std::string name_;
    char separator_ = ',';
    std::vector<std::string> header_;
    unsigned lines_read_ = 0;
    unsigned line_ = 0;
    std::string text_;
    /// The row's cells, unquoted, end to end.
    std::string cells_;
    std::vector<std::size_t> cell_ends_;
};

/// Nothing unless the whole text is one finite decimal number.
std::optional<double> parse_decimal(std::string_view text);

}  // namespace obu
