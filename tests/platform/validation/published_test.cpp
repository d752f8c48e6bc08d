#include "platform/validation/published.h"

#include <gtest/gtest.h>

#include "obusim/engine.h"
#include "obusim/errors.h"

namespace obu {
namespace {

/// Against an engine that verifies in 1000 cycles at 100 MHz.
Comparison compare(const std::string& fields,
                   const std::string& variant = "verify_cycles = 1000, clock_mhz = 100") {
    const std::string text = "engine = 'custom'\npaper = 'A data sheet'\nvariants.small = {" + variant +
                             "}\n[[figure]]\nvariant = 'small'\ncurve = 'p256'\nsource = 'Page 1'\n"
                             "role = 'prediction'\ntolerance_percent = 5\n" +
                             fields;
    return compare_with_paper({"sheet.toml", text}, builtin_engines()).at(0);
}

Comparison verification(const std::string& fields) {
    return compare("quantity = 'verify_cycles'\n" + fields);
}

TEST(PublishedFigures, CyclesAreConvertedAtTheVariantsClock) {
    EXPECT_DOUBLE_EQ(verification("published = 1").simulated, 1000);
    EXPECT_DOUBLE_EQ(verification("published = 1\nunit = 'us'").simulated, 10);
    EXPECT_DOUBLE_EQ(verification("published = 1\nunit = 'ms'").simulated, 0.01);
    EXPECT_DOUBLE_EQ(verification("published = 1\nunit = '1/s'").simulated, 100'000);
}

TEST(PublishedFigures, AMissOnEitherSideFailsUnlessItsCauseIsKnown) {
    EXPECT_DOUBLE_EQ(verification("published = 1250").error_percent(), -20);
    EXPECT_FALSE(verification("published = 1050").has_failed());
    EXPECT_TRUE(verification("published = 1060").has_failed());
    EXPECT_TRUE(verification("published = 950").has_failed());
    const Comparison known = verification("published = 950\ndeviation = 'a misprint'");
    EXPECT_FALSE(known.has_failed());
    EXPECT_FALSE(known.is_within_tolerance());
}

TEST(PublishedFigures, TheHeadlineIsTheMedianAndWorstOfThePredictionsAlone) {
    std::vector<Comparison> rows;
    for (const auto& [role, simulated] : {std::pair{Role::Prediction, 99.0},
                                          {Role::Prediction, 102},
                                          {Role::Prediction, 104},
                                          {Role::Prediction, 90},
                                          {Role::Input, 100},
                                          {Role::Input, 130},
                                          {Role::Repeat, 90}}) {
        rows.push_back({"mine", "", "", "cycles", "cycles", 100, simulated, 50, role});
    }
    const std::string text = comparisons_as_text(rows);
    for (const char* part : {"predicted: 4. Median error 3.0%, worst 10.0% (mine cycles); 1 off by",
                             "no evidence: 2. Median error 15.0%, worst 30.0%", "not counted above: 1."}) {
        EXPECT_NE(text.find(part), std::string::npos) << part << " in\n" << text;
    }
}

TEST(PublishedFigures, EveryFormatShowsAMissAndTheCauseOfADeviation) {
    const std::vector rows{verification("published = 950"),
                           verification("published = 950\ndeviation = 'a misprint'")};
    for (const std::string& text : {comparisons_as_text(rows), comparisons_as_markdown(rows)}) {
        for (const char* part :
             {"FAILED", "+5.26%", "deviation (1)", "a misprint", "predicted: 2.", "Failed: 1"}) {
            EXPECT_NE(text.find(part), std::string::npos) << part << " in\n" << text;
        }
    }
    const std::string json = comparisons_as_json(rows);
    EXPECT_EQ(json.find("true"), std::string::npos);
    EXPECT_NE(json.find(R"("known_deviation": "a misprint")"), std::string::npos);
}

TEST(PublishedFigures, AFaultyFileIsRefused) {
    EXPECT_THROW(compare("quantity = 'colour'\npublished = 1"), InputError);
    EXPECT_THROW(compare("quantity = 'verify_cycles'\npublished = 1", "width = 8"), InputError);
    EXPECT_THROW(verification(""), InputError);
    EXPECT_THROW(verification("published = 'many'"), InputError);
    EXPECT_THROW(verification("published ="), InputError);
}

}  // namespace
}  // namespace obu
