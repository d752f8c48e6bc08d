#include "obusim/assembler.h"

#include <cstdlib>
#include <random>

#include "models/lib/files/files.h"
#include "models/processors/picoblaze/disassembler.h"
#include "obusim/errors.h"
#include "sw/assembler/image.h"
#include "sw/assembler/listing.h"
#include "tests/support/test_files.h"

namespace obu {
namespace {

using Words = std::vector<std::uint32_t>;

Program assembled(std::string_view text, const AssemblerOptions& options = {}) {
    return assemble_text("t.psm", text, options);
}

Words words(std::string_view text, const AssemblerOptions& options = {}) {
    return assembled(text, options).words;
}

template <typename Action>
std::string refusal(Action action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

std::string errors(std::string_view text, const AssemblerOptions& options = {}) {
    return refusal([&] { assembled(text, options); });
}

testing::AssertionResult holds(const std::string& text, std::string_view part) {
    return testing::AssertionResult(text.find(part) != std::string::npos) << text << "\nlacks: " << part;
}

std::string repeated(const std::string& text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) {
        all += text;
    }
    return all;
}

TEST(Assembler, EncodesEachInstructionAsTheUserGuideDoes) {
    const std::pair<const char*, std::uint32_t> cases[] = {{"LOAD s1, s2", 0x00120},
                                                           {"LOAD s1, 3F", 0x0113F},
                                                           {"AND s1, s2", 0x02120},
                                                           {"OR s1, 3F", 0x0513F},
                                                           {"XOR s1, s2", 0x06120},
                                                           {"INPUT s1, (s2)", 0x08120},
                                                           {"INPUT s1, 3F", 0x0913F},
                                                           {"FETCH s1, (s2)", 0x0A120},
                                                           {"TEST s1, 3F", 0x0D13F},
                                                           {"TESTCY s1, s2", 0x0E120},
                                                           {"ADD s1, s2", 0x10120},
                                                           {"ADDCY s1, 3F", 0x1313F},
                                                           {"STAR s1, s2", 0x16120},
                                                           {"STAR s1, 3F", 0x1713F},
                                                           {"SUB s1, s2", 0x18120},
                                                           {"SUBCY s1, s2", 0x1A120},
                                                           {"COMPARE s1, 3F", 0x1D13F},
                                                           {"COMPARECY s1, s2", 0x1E120},
                                                           {"OUTPUT s1, (s2)", 0x2C120},
                                                           {"STORE s1, 3F", 0x2F13F},
                                                           {"SLA sA", 0x14A00},
                                                           {"RL sA", 0x14A02},
                                                           {"SLX sA", 0x14A04},
                                                           {"SL0 sA", 0x14A06},
                                                           {"SL1 sA", 0x14A07},
                                                           {"SRA sA", 0x14A08},
                                                           {"SRX sA", 0x14A0A},
                                                           {"RR sA", 0x14A0C},
                                                           {"SR0 sA", 0x14A0E},
                                                           {"SR1 sA", 0x14A0F},
                                                           {"HWBUILD sA", 0x14A80},
                                                           {"JUMP 123", 0x22123},
                                                           {"JUMP Z, 123", 0x32123},
                                                           {"JUMP NZ, 123", 0x36123},
                                                           {"JUMP C, 123", 0x3A123},
                                                           {"JUMP NC, 123", 0x3E123},
                                                           {"CALL 123", 0x20123},
                                                           {"CALL NC, 123", 0x3C123},
                                                           {"RETURN", 0x25000},
                                                           {"RETURN C", 0x39000},
                                                           {"JUMP@ (s1, s2)", 0x26120},
                                                           {"CALL@ (s1, s2)", 0x24120},
                                                           {"LOAD&RETURN s1, 3F", 0x2113F},
                                                           {"OUTPUTK 5A, 3", 0x2B5A3},
                                                           {"REGBANK A", 0x37000},
                                                           {"REGBANK B", 0x37001},
                                                           {"DISABLE INTERRUPT", 0x28000},
                                                           {"ENABLE INTERRUPT", 0x28001},
                                                           {"RETURNI DISABLE", 0x29000},
                                                           {"RETURNI ENABLE", 0x29001},
                                                           {"INST 3FFFF", 0x3FFFF}};
    for (const auto& [text, word] : cases) {
        EXPECT_EQ(words(text), Words{word}) << text;
        EXPECT_EQ(disassemble(word), text);
    }
}

TEST(Assembler, GivesTheReferenceImageOfEveryGoldenProgram) {
    SKIP_WITHOUT_REFERENCE_DATA();
    int programs = 0;
    for (const auto& entry : std::filesystem::directory_iterator(test::reference_path("picoblaze/golden"))) {
        if (auto path = entry.path(); path.extension() == ".psm") {
            const auto image = hex_image(assemble_file(path, {}).words);
            EXPECT_EQ(image, read_file(path.replace_extension(".hex"))) << path;
            ++programs;
        }
    }
    EXPECT_GT(programs, 0);
}

TEST(Assembler, EveryWordSurvivesDisassemblyAndAssembly) {
    for (std::uint32_t opcode = 0; opcode < 64; ++opcode) {
        Words expected;
        std::string source;
        for (std::uint32_t rest = 0; rest < 4096; ++rest) {
            expected.push_back(opcode << 12 | rest);
            source += disassemble(expected.back()) + "\n";
        }
        ASSERT_EQ(words(source), expected) << "opcode " << opcode;
    }
}

TEST(Assembler, ReadsEveryFormOfValue) {
    const std::pair<const char*, std::uint32_t> cases[] = {
        {"10", 0x10},         {"b", 0x0B},         {"0x2a", 0x2A}, {"200'd", 200},  {"200'D", 200},
        {"00001111'b", 0x0F}, {"\"x\"", 'x'},      {"\";\"", ';'}, {"\",\"", ','},  {"\" \"", ' '},
        {R"(""")", '"'},      {"\"(\"", '('},      {"mask", 0x0F}, {"~mask", 0xF0}, {"alias", 0xF0},
        {"far'upper", 0x0A},  {"far'lower", 0xBC}, {"CR", 0x0D},   {"ST", 0x9C},    {"2nd", 2}};
    for (const auto& [text, value] : cases) {
        const auto source = std::string("LOAD s0, ") + text + " ; a \"remark\", too\n" +
                            "CONSTANT alias, ~mask\nCONSTANT mask, 0F\nCONSTANT 2nd, 2\nADDRESS ABC\nfar:";
        EXPECT_EQ(words(source), Words{0x01000 | value}) << text;
    }
}

TEST(Assembler, TakesSourcesAsPeopleSaveThem) {
    for (const auto* text :
         {"top : LOAD s0, 1\nJUMP top", "\xEF\xBB\xBFtop:load S0,01\r\n\r\n\tjump\ttop\r\n\x1A",
          "address 0\rtop: ; caf\xE9: \"\rLoad s0 , 1;x\rJump top ; \xE2\x82\xAC"}) {
        EXPECT_EQ(words(text), (Words{0x01001, 0x22000})) << text;
    }
    EXPECT_EQ(words("jump@( s1,s2 )\nreturn nz\nregbank b"), (Words{0x26120, 0x35000, 0x37001}));
}

TEST(Assembler, ExpandsStringsAndTablesThatAreDefinedLater) {
    EXPECT_EQ(words(R"(LOAD&RETURN s1, text$
                       OUTPUTK list#, 2
                       OUTPUTK bits#, 3
                       end: JUMP end
                       STRING text$, " ";," ; remark
                       TABLE list#, [10, 255]'d
                       TABLE bits#, [00000011]'b)"),
              (Words{0x21120, 0x21122, 0x2113B, 0x2112C, 0x2B0A2, 0x2BFF2, 0x2B033, 0x22007}));
}

TEST(Assembler, RegisterNamesHoldFromTheirLineDown) {
    const auto program = assembled(
        "ADD s3, A\nNAMEREG s3, A\nADD A, A\nSTAR s3, A\nNAMEREG A, input\n"
        "INPUT input, (input)\nNAMEREG input, s3\nRR s3");
    EXPECT_EQ(program.words, (Words{0x1130A, 0x10330, 0x16330, 0x08330, 0x1430C}));
    EXPECT_EQ(program.register_names.at("input"), 3);
}

TEST(Assembler, LocalLabelsBelongToTheLabelAbove) {
    EXPECT_EQ(words("one: RETURN\n.loop: JUMP .loop\ntwo:\n.loop: JUMP .loop\nJUMP one.loop"),
              (Words{0x25000, 0x22001, 0x22002, 0x22001}));
}

TEST(Assembler, ALabelWinsOverTheHexNumberThatItSpells) {
    EXPECT_EQ(words("CALL dac\ndac: RETURN"), (Words{0x20001, 0x25000}));
}

TEST(Assembler, DefaultJumpFillsOnlyTheUnusedWords) {
    EXPECT_EQ(words("DEFAULT_JUMP trap\nLOAD s0, s0\ntrap: ADDRESS 2\nRETURN", {4}),
              (Words{0x00000, 0x22002, 0x25000, 0x22002}));
}

TEST(Assembler, TakesValuesFromTheEnvironment) {
    setenv("PSM_number", "12'd", 1);
    setenv("PSM_text", "\"a\"", 1);
    setenv("PSM_list", "[01,02]", 1);
    EXPECT_EQ(words("CONSTANT n, %PSM_number\nSTRING s$, %PSM_text\nTABLE t#, %PSM_list\n"
                    "OUTPUTK n, 0\nOUTPUTK s$, 0\nOUTPUTK t#, 0"),
              (Words{0x2B0C0, 0x2B610, 0x2B010, 0x2B020}));
}

TEST(Assembler, TimeBuiltInsShowTheBuildTime) {
    setenv("SOURCE_DATE_EPOCH", "1343744109", 1);
    AssemblerOptions options;
    options.build_time = source_date();
    const auto bytes = [&](const std::string& name) {
        std::string text;
        for (const auto word : words("LOAD&RETURN s0, " + name, options)) {
            text += static_cast<char>(word & 0xFF);
        }
        return text;
    };
    EXPECT_EQ(bytes("datestamp$") + " " + bytes("timestamp$"), "31 Jul 2012 14:15:09");
    EXPECT_EQ(bytes("datestamp_year") + bytes("datestamp_month") + bytes("datestamp_day"), "\x0C\x07\x1F");
    EXPECT_EQ(bytes("timestamp_hours") + bytes("timestamp_minutes") + bytes("timestamp_seconds"),
              "\x0E\x0F\x09");
    EXPECT_EQ(bytes("KCPSM6_version$"), "v2.70");
    setenv("SOURCE_DATE_EPOCH", "today", 1);
    EXPECT_THROW(source_date(), InputError);
    unsetenv("SOURCE_DATE_EPOCH");
}

TEST(AssemblerErrors, AllComeTogetherInSourceOrderWithTheirLines) {
    EXPECT_EQ(errors("loop: JUMP lop\n\tADD s3 07\nCONSTANT big, 100\nLOAD s0, big"),
              "t.psm:1:12: unknown label \"lop\"; did you mean \"loop\"?\n"
              "    loop: JUMP lop\n"
              "               ^\n"
              "t.psm:2:9: missing comma between the operands; write it like ADD s0, 3F\n"
              "    \tADD s3 07\n"
              "    \t       ^\n"
              "t.psm:3:15: \"100\" does not fit in 8 bits (at most FF, or 255'd); "
              "a number is hex unless it ends in 'd or 'b\n"
              "    CONSTANT big, 100\n"
              "                  ^\n"
              "3 errors");
}

TEST(AssemblerErrors, EachMistakeIsNamedOnce) {
    const std::pair<const char*, const char*> cases[] = {
        {"LOAD s2, 1f'd", "1:10: \"1f\" is not a decimal number"},
        {"LOAD s2, 00000010", "unless it ends in 'd or 'b"},
        {"LOAD s2, 99999999999999999999'd", "does not fit in 8 bits"},
        {"LOAD s0, s1, s2", "1:14: too many operands"},
        {"LOAD s0,", "missing operand"},
        {"LOAD s0, (s1)", "only INPUT, OUTPUT, FETCH and STORE"},
        {"LOAD s16, 0", "is not a register"},
        {"LOAD s0, \"ab\"", "expected one character"},
        {"here: LOAD s0, here", "here'upper"},
        {"LOAD s0, timestamp$", "only OUTPUTK and LOAD&RETURN"},
        {"LOAD&RETURN s0, s1", "is a register"},
        {"OUTPUTK 00, 10", "does not fit in 4 bits"},
        {"OUTPUTK 00, ESC", "does not fit in 4 bits"},
        {"JUMP NE, 000", "not a condition"},
        {"JUMP NZ 000", "missing comma"},
        {"JUMP@ s0, s1", "two registers in brackets"},
        {"REGBANK C", "expected A or B"},
        {"LAOD s0, 0", "did you mean LOAD?"},
        {"x: RETURN\nx: RETURN", "2:1: \"x\" is already defined at t.psm:1"},
        {"100: RETURN", "reads as an address"},
        {"CONSTANT ab, 1", "reads as a hex number"},
        {"CONSTANT k, k\nLOAD s0, k", "defined by itself"},
        {"CONSTANT k, %PSM_unset\nLOAD s0, k", "\"PSM_unset\" is not set"},
        {"CONSTANT k, 1\nNAMEREG s0, k", "also a constant"},
        {"NAMEREG s0, x\nRR s0", "renamed s0 to \"x\""},
        {"NAMEREG s0, x\nNAMEREG s1, x", "another register"},
        {"STRING text, \"a\"", "ends in $"},
        {"STRING t$, \"\xE9\"\nOUTPUTK t$, 0", "1:13: only printable ASCII"},
        {R"(STRING t$, "a" ; say "a")", "1:14: a string runs to the last quote"},
        {"TABLE t#, [1,,2]", "1:14:"},
        {"RETURN\nADDRESS 0", "may not go backwards"},
        {"ADDRESS FFF\nRETURN\nRETURN\nlate: JUMP late", "3:1: the program memory of 4096 words is full"},
        {"DEFAULT_JUMP 0\nDEFAULT_JUMP 0", "only once"},
        {"INCLUDE \"gone.psm\"\nCALL its_label\nLOAD its_register, its_constant", "cannot find \"gone.psm\""},
        {"IN s0, 01", "pBlaze dialect, and KCPSM6 writes INPUT"},
        {"led .EQU 4", "KCPSM6 writes CONSTANT"},
        {"#ORG ADDR, 0", "FIDEx"},
        {"JUMP $3FF", "PacoBlaze"},
        {"base_decimal", "JavaScript simulator"},
        {"LOAD s0, 1+2", "no arithmetic"},
        {"LOAD\xC2\xA0s0, 1", "no-break space"}};
    for (const auto& [text, message] : cases) {
        EXPECT_TRUE(holds(errors(text), message)) << text;
        EXPECT_TRUE(holds(errors(text), "^\n1 error")) << text;
    }
}

TEST(AssemblerErrors, TheConfiguredMemoriesAreEnforced) {
    EXPECT_EQ(words("JUMP 3FF\nFETCH s0, 3F", {1024, 64}), (Words{0x223FF, 0x0B03F}));
    EXPECT_TRUE(holds(errors("JUMP 400", {1024, 64}), "beyond the program memory of 1024 words"));
    EXPECT_TRUE(holds(errors("STORE s0, 40", {1024, 64}), "beyond the scratchpad of 64 bytes"));
}

TEST(AssemblerErrors, WhatIsNoSourceIsRefusedBriefly) {
    EXPECT_EQ(errors("; empty"), "t.psm: holds no instructions");
    EXPECT_TRUE(holds(errors(std::string("R\0R\0", 4)), "UTF-16"));
    EXPECT_TRUE(holds(errors(repeated("nonsense\n", 5000)), "stopped after 100 errors"));
    EXPECT_TRUE(holds(errors(std::string(70000, 'x')), "longer than the limit"));
}

TEST(AssemblerErrors, ADamagedSourceGivesAProgramOrAnInputError) {
    const std::string source =
        "CONSTANT k, ~\"x\"\nSTRING s$, \"a;\"\nTABLE t#, [1,2]'d\nNAMEREG s0, n\ntop: LOAD n, top'lower\n"
        ".in: OUTPUTK s$, 1\nJUMP@ (n, s1)\nADDRESS 10\nFETCH n, (s1)\nCALL NZ, .in\nDEFAULT_JUMP top\n";
    std::mt19937 random(1);
    int accepted = 0;
    for (int round = 0; round < 3000; ++round) {
        auto text = source;
        text.replace(random() % text.size(), random() % 4,
                     source.substr(random() % source.size(), random() % 4));
        const auto outcome = errors(text);
        accepted += outcome == "accepted" ? 1 : 0;
        ASSERT_TRUE(outcome == "accepted" || outcome.rfind("t.psm:", 0) == 0) << outcome;
    }
    EXPECT_GT(accepted, 0);
    EXPECT_LT(accepted, 3000);
}

TEST(AssemblerIncludes, NestRelativeToTheIncludingFileWithWindowsSpelling) {
    const test::TemporaryFolder folder;
    folder.write("lib/outer.psm", "INCLUDE \"inner.psm\"\r\nRR s1");
    const auto inner = folder.write("lib/inner.psm", "\nRR s2");
    const auto program =
        assemble_file(folder.write("a.psm", "x: INCLUDE \"LIB\\Outer.psm\" ; \"c\"\nJUMP x"), {});
    EXPECT_EQ(program.words, (Words{0x1420C, 0x1410C, 0x22000}));
    EXPECT_EQ(program.files.at(program.lines[0].file).path, std::filesystem::canonical(inner));
    EXPECT_EQ(program.lines[0].line, 2U);
}

TEST(AssemblerIncludes, FallBackOnBuiltInFiles) {
    const test::TemporaryFolder folder;
    AssemblerOptions options;
    options.built_in = {{"one.psm", "RR s1"}, {"two.psm", "RR s2"}};
    folder.write("two.psm", "RR s3");
    const auto program =
        assemble_file(folder.write("a.psm", "INCLUDE \"one.psm\"\nINCLUDE \"two.psm\""), options);
    EXPECT_EQ(program.words, (Words{0x1410C, 0x1430C}));
    EXPECT_EQ(program.files.at(1).path, "");
}

TEST(AssemblerIncludes, CyclesDepthAndExplosionsAreRefused) {
    const test::TemporaryFolder folder;
    const auto chain = [&](int length, int copies) {
        for (int i = 0; i < length; ++i) {
            folder.write(std::to_string(i), repeated("INCLUDE \"" + std::to_string(i + 1) + "\"\n", copies));
        }
        folder.write(std::to_string(length), "RETURN");
        return refusal([&] { assemble_file(folder.path() / "0", {}); });
    };
    EXPECT_EQ(chain(32, 1), "accepted");
    EXPECT_TRUE(holds(chain(33, 1), "deeper than the limit of 32"));
    EXPECT_TRUE(holds(chain(30, 2), "4096 includes"));
    const auto loop = folder.write("loop.psm", "INCLUDE \"./loop.psm\"");
    EXPECT_TRUE(holds(refusal([&] { assemble_file(loop, {}); }), "includes itself"));
}

TEST(Images, ComeBackAsTheyWereWritten) {
    std::mt19937 random(2);
    for (int round = 0; round < 20; ++round) {
        Words image(1 + random() % 4096);
        for (auto& word : image) {
            word = 1 + random() % 0x3FFFF;
        }
        EXPECT_EQ(parse_image("i", hex_image(image), 4096).words, image);
        EXPECT_EQ(parse_image("i", mem_image(image), 4096).words, image);
    }
}

TEST(Images, OtherToolsPaddingAndLayoutAreAccepted) {
    EXPECT_EQ(parse_image("i", "\xEF\xBB\xBF@0\r\n 0100a 2200b // x\r\n\r\n@3\r\n25000", 4).words,
              (Words{0x0100A, 0x2200B, 0, 0x25000}));
    EXPECT_EQ(parse_image("i", "25000\n" + repeated("00000\n", 4095), 1024).words, Words{0x25000});
    EXPECT_EQ(parse_image("i", "25000\n" + repeated("22000\n", 4095), 1024).words.size(), 1024U);
}

TEST(Images, FaultsAreNamed) {
    const std::pair<std::string, const char*> cases[] = {{":10000000", "i:1:1: this is Intel HEX"},
                                                         {"01001\n40000", "i:2:1:"},
                                                         {"01001\n220", "five hex digits"},
                                                         {"@1000", "hex address"},
                                                         {"00000", "no instructions"},
                                                         {repeated("01001\n", 1025), "needs 1025 words"},
                                                         {repeated("00000\n", 4097), "at most 4096"}};
    for (const auto& each : cases) {
        EXPECT_TRUE(holds(refusal([&] { parse_image("i", each.first, 1024); }), each.second));
    }
}

TEST(Listing, SetsEachWordBesideItsLine) {
    const auto program =
        assembled("CONSTANT port, 2\nSTRING s$, \"ab\"\nNAMEREG sA, n\ntop: OUTPUTK s$, port");
    EXPECT_EQ(listing(program),
              "; t.psm\n"
              "               1  CONSTANT port, 2\n"
              "               2  STRING s$, \"ab\"\n"
              "               3  NAMEREG sA, n\n"
              "000 2B612      4  top: OUTPUTK s$, port\n"
              "001 2B622         OUTPUTK 62, 2\n");
    EXPECT_EQ(symbol_table(program), "label    000 top\nconstant  02 port\nregister  sA n\n");
}

}  // namespace
}  // namespace obu
