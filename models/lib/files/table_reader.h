#pragma once

#include <array>
#include <cstddef>
#include <iosfwd>
#include <limits>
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
    static constexpr unsigned kMaxLinesInDoubt = 10'000;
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
    /// Nothing if the cell is empty. Takes a decimal comma too, unless commas separate the cells. In such a
    /// table 1.300 or 1,300 may mean 1300. It is read as a fraction, and this or a later call fails unless
    /// other numbers show its mark to be the only decimal one. So does a value whose thousands would exceed
    /// the `largest` that the column can hold.
    std::optional<double> number(Column column, double largest = std::numeric_limits<double>::max());
    /// A number that was given may yet be refused. A caller that stops early must read on until none is.
    bool is_in_doubt() const { return doubtful_mark() != nullptr; }
    std::size_t cell_count() const { return cell_ends_.size(); }
    /// Where the present row starts, from 1.
    unsigned line() const { return line_; }

    [[noreturn]] void fail(std::string_view cause) const;

private:
    /// What the numbers so far say of the point, or of the comma.
    struct Mark {
        bool is_decimal = false;
        /// Of the first number in which it may as well separate thousands; 0 if there is none.
        unsigned ambiguous_line = 0;
        std::string complaint;
    };

    void note_mark(Column column, double value, double largest);
    const Mark* doubtful_mark() const;
    [[noreturn]] void fail_at(unsigned line, std::string_view cause) const;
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
    std::array<Mark, 2> marks_;
};

/// Nothing unless the whole text is one finite decimal number.
std::optional<double> parse_decimal(std::string_view text);

}  // namespace obu
