#include "models/lib/trust/permissions.h"

#include <gtest/gtest.h>

#include "obusim/random.h"
#include "tests/support/hex.h"

namespace obu::trust {
namespace {

using Group = PermissionGroup::Kind;
using Range = PermissionRange::Kind;
using Ssp = Permission::Kind;
using test::hex;

Bytes encoded(const std::vector<PermissionGroup>& groups) {
    Bytes bytes;
    OerWriter out(bytes);
    write_permission_groups(out, groups);
    return bytes;
}

bool grants(const std::vector<PermissionGroup>& groups, const Permission& permission, unsigned depth = 1) {
    Cycles cycles = 0;
    return grants_ticket(encoded(groups), {permission}, depth, cycles);
}

bool hands_down(const PermissionGroup& issuer, const PermissionGroup& below) {
    Cycles cycles = 0;
    return grants_authority(encoded({issuer}), {}, {below}, cycles);
}

PermissionGroup only(const PermissionRange& range) {
    return {Group::Explicit, {range}};
}

TEST(Permissions, AreReadAsPycrateWroteThem) {
    const Bytes bytes = hex("0102 0081 e0800104800124800102016100800125818001268204010101ff000127010201ffc0");
    const auto groups = permission_groups_in(bytes);
    ASSERT_EQ(groups.size(), 2U);
    EXPECT_TRUE(groups[0].kind == Group::All && groups[0].min_chain_length == 1 &&
                groups[0].end_entities == 0x80);
    EXPECT_TRUE(groups[1].min_chain_length == 2 && groups[1].chain_length_range == -1 &&
                groups[1].end_entities == 0xC0);
    const auto& ranges = groups[1].ranges;
    ASSERT_EQ(ranges.size(), 4U);
    EXPECT_TRUE(ranges[0].strings.size() == 2 && ranges[1].kind == Range::All &&
                ranges[3].kind == Range::All);
    EXPECT_EQ(to_hex(ranges[2].value) + to_hex(ranges[2].mask), "01ff");
    // The writer leaves out a range that says "all".
    EXPECT_EQ(encoded(groups),
              hex("0102 0081 e0800104800124800102016100 000125 8001268204010101ff000127010201ffc0"));
}

TEST(Permissions, ABitmapMustReachTheLastFixedBitAndNotPassTheRangesEnd) {
    const Bytes value = hex("01 f0 00");
    const Bytes mask = hex("ff 18 00");
    const PermissionGroup group = only({36, Range::Bitmap, {}, value, mask});
    for (const auto& [ssp, fits] : {std::pair("01 10 ff", true),
                                    {"01 f7", true},
                                    {"01 18 00", false},
                                    {"01 00 00", false},
                                    {"02 10 00", false},
                                    {"01", false},
                                    {"01 10 00 00", false}}) {
        EXPECT_EQ(grants({group}, {36, Ssp::Bitmap, hex(ssp)}), fits) << ssp;
    }
    EXPECT_FALSE(grants({group}, {36}) || grants({group}, {36, Ssp::Opaque, value}));
}

TEST(Permissions, AnAbsentSspNeedsAnEmptyString) {
    const Bytes string = hex("aa");
    const PermissionGroup without = only({36, Range::Opaque, {string}});
    const PermissionGroup with = only({36, Range::Opaque, {string, {}}});
    EXPECT_TRUE(grants({with}, {36}) && grants({without}, {36, Ssp::Opaque, string}));
    EXPECT_FALSE(grants({without}, {36}) || grants({with}, {36, Ssp::Bitmap, string}) ||
                 grants({with}, {36, Ssp::Unknown}));
    EXPECT_TRUE(hands_down(with, without));
    EXPECT_FALSE(hands_down(without, with) || hands_down(with, only({36})) || hands_down(only({36}), {}));
}

TEST(Permissions, AllCoversOnlyWhatNoEntryNamesAndOneEntryMustFitWhole) {
    const std::vector<PermissionGroup> groups{
        {}, {Group::Explicit, {{36}}, 2, 1}, {Group::Explicit, {{36}}, 1, -1, PermissionGroup::kEnrol}};
    EXPECT_TRUE(grants(groups, {37}) && grants(groups, {36}, 2) && grants(groups, {36}, 3));
    EXPECT_FALSE(grants(groups, {36}) || grants(groups, {36}, 4) || grants(groups, {37}, 2));
}

TEST(Permissions, ARangeIsHandedDownJustIfEveryBitmapInItFitsTheIssuers) {
    RandomStream random(1, "ranges");
    int handed = 0;
    for (int i = 0; i < 300; ++i) {
        const Bytes bits{
            static_cast<std::uint8_t>(random.below(8)), static_cast<std::uint8_t>(random.below(8)),
            static_cast<std::uint8_t>(random.below(8)), static_cast<std::uint8_t>(random.below(8))};
        const auto byte = [&](std::size_t index) { return ByteSpan(bits).subspan(index, 1); };
        bool is_subset = true;
        for (unsigned ssp = 0; ssp < 8; ++ssp) {
            is_subset = is_subset && (((ssp ^ bits[2]) & bits[3]) != 0 || ((ssp ^ bits[0]) & bits[1]) == 0);
        }
        EXPECT_EQ(hands_down(only({36, Range::Bitmap, {}, byte(0), byte(1)}),
                             only({36, Range::Bitmap, {}, byte(2), byte(3)})),
                  is_subset);
        handed += is_subset ? 1 : 0;
    }
    EXPECT_GT(handed, 30);
}

TEST(Permissions, EachOneCostsAPassOverTheIssuersList) {
    const Bytes issuing = encoded({{Group::Explicit, {{1}, {2}, {3}, {4}, {5}, {6}}}});
    ASSERT_EQ(issuing.size(), 24U);
    Cycles cycles = 0;
    EXPECT_TRUE(grants_ticket(issuing, {{1}, {2}, {6}}, 1, cycles));
    EXPECT_EQ(cycles, 3U * 6);
}

}  // namespace
}  // namespace obu::trust
