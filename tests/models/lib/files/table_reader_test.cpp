#include "models/lib/files/table_reader.h"

#include <gtest/gtest.h>

#include <sstream>

#include "obusim/errors.h"
#include "obusim/random.h"

namespace obu {
namespace {

/// Each row as "name=size|", or the error.
std::string read(const std::string& text) {
    std::istringstream input(text);
    try {
        TableReader table(input, "t.csv", {"name", "size_m"});
        std::ostringstream rows;
        while (table.next_row()) {
            rows << table.cell(table.required_column("name")) << '='
                 << table.number(table.column("size_m")).value_or(-1) << '|';
        }
        return rows.str();
    } catch (const InputError& error) {
        return error.what();
    }
}

TEST(TableReader, ReadsATableTheSameHoweverItWasSaved) {
    for (const char* text : {
             "name,size_m\na,1.5\nb,2\n",
             "name,size_m\na,1.5\nb,2",
             "\xEF\xBB\xBFname,size_m\r\na,1.5\r\nb,2.0\r\n",
             "name,size_m\ra,1.5\rb,2\r",
             "sep=;\nName;Size M\na;1,5\nb;+2\n",
             "name\tsize_m\na\t15e-1\nb\t2\t\t\n",
             "\"name\", \"size_m\"\n \"a\" , 1.5 \n\"b\",\"2\"\n",
             "Sizes by name, \"draft\n\n# name,size_m\nsize_m,other,name\n\n1.5,x,a\n,,\n  # c,3\n2,,b\n\n",
         }) {
        EXPECT_EQ(read(text), "a=1.5|b=2|") << text;
    }
}

TEST(TableReader, QuotesProtectSeparatorsQuotesAndLineEnds) {
    EXPECT_EQ(read("name,size_m\n\"a,\"\"b\"\"\n\nc\",1\n5\" disk\n"), "a,\"b\"\n\nc=1|5\" disk=-1|");
}

TEST(TableReader, ErrorsNameTheLineAndTheCause) {
    const std::pair<std::string, std::string> cases[] = {
        {"", "t.csv: the file is empty"},
        {"a,1\nb,2\n", "t.csv: no header found; expected a header line with columns from: name, size_m"},
        {"name,size_m,NAME\n", "t.csv:1: there are two columns named \"name\""},
        {"title\nname,size_m\n\"a\nb\",1\n\nc,big\n", "t.csv:6: size_m is \"big\", which is not a number"},
        {"size_m,name\n#REF!,a\n", "t.csv:2: size_m is \"#REF!\""},
        {"name,size_m\na,\"1\n2\"\n", "t.csv:2: size_m is \"1 2\""},
        {"name,size_m\na,\"\x1B[2J\n1\"\n", "t.csv:2: size_m is \"?[2J 1\", which"},
        {"name,size_m\na," + std::string(999, '\x80'),
         "t.csv:2: size_m is \"" + std::string(63, '\x80') + "...\", which"},
        {"name,size_m\na,nan\n", "t.csv:2: size_m is \"nan\""},
        {"name,size_m\na,\"1,500\"\n", "t.csv:2: size_m is \"1,500\""},
        {"name,size_m\na,1,5\n", "t.csv:2: 3 cells, but the header has 2"},
        {"name,size_m\n\"a,1\nb,2\n", "t.csv:2: a quote is opened and never closed"},
        {std::string("\xFF\xFEn\0a\0", 6), "t.csv:1: this is binary data or UTF-16 text"},
        {"name,size_m\n" + std::string(TableReader::kMaxRowBytes + 1, 'a'),
         "t.csv:2: the row is longer than"},
        {"name,size_m\n\"" + std::string(TableReader::kMaxRowBytes + 9, '\n'),
         "t.csv:2: the row is longer than"},
    };
    for (const auto& [text, start] : cases) {
        EXPECT_EQ(read(text).substr(0, start.size()), start);
    }
}

TEST(TableReader, RefusesAMarkThatMaySeparateThousandsWhereverTheOtherRowsStand) {
    const std::pair<const char*, const char*> cases[] = {
        {"a;0,5\nb;1.300\n", "t.csv:3: size_m is \"1.300\", which may mean 1300 or 1.3"},
        {"a;1.300\nb;0,5\n", "t.csv:2: size_m is \"1.300\""},
        {"a;0.5\nb;-12,300\n", "t.csv:3: size_m is \"-12,300\", which may mean -12300 or -12.3"},
        {"a;1,300\nb;0.5\n", "t.csv:2: size_m is \"1,300\""},
        {"a;900\nb;1.300\nc;7\n", "t.csv:3: size_m is \"1.300\""},
        {"a;1,300", "t.csv:2: size_m is \"1,300\""},
        {"a;1.300\nb;0.5\nc;0,5\n", "t.csv:2: size_m is \"1.300\""},
        {"a;1.300,5\n", "t.csv:2: size_m is \"1.300,5\", which is not a number"},
    };
    for (const auto& [rows, start] : cases) {
        EXPECT_EQ(read(std::string("name;size_m\n") + rows).rfind(start, 0), 0U) << rows;
    }
}

TEST(TableReader, TakesThreeDecimalsWhereTheTableShowsItsDecimalMark) {
    EXPECT_EQ(read("name,size_m\na,1.300\n"), "a=1.3|");
    EXPECT_EQ(read("name;size_m\na;1.300\nb;0.500\n"), "a=1.3|b=0.5|");
    EXPECT_EQ(read("name\tsize_m\na\t1234,500\nb\t1,300\n"), "a=1234.5|b=1.3|");
    const std::string far(TableReader::kMaxLinesInDoubt, '\n');
    EXPECT_EQ(read("name;size_m\na;1.300" + far + "b;0.5"), "a=1.3|b=0.5|");
    EXPECT_EQ(read("name;size_m\na;1.300\n" + far + "b;0.5").rfind("t.csv:2: ", 0), 0U);
}

TEST(TableReader, GivesBackAnyTextThatWasQuoted) {
    constexpr std::string_view kAwkward = "a\",;\t\n# ";
    RandomStream random(1, "cells");
    for (int round = 0; round < 500; ++round) {
        std::string cell = "<";
        std::string quoted = "\"<";
        for (auto length = random.below(12); length > 0; --length) {
            const char c = kAwkward[random.below(kAwkward.size())];
            cell += c;
            quoted.append(c == '"' ? 2 : 1, c);
        }
        const char separator = ",;\t"[random.below(3)];
        std::ostringstream text;
        text << "name" << separator << "size_m\n" << quoted << ">\"" << separator << "7\n";
        ASSERT_EQ(read(text.str()), cell + ">=7|");
    }
}

}  // namespace
}  // namespace obu
