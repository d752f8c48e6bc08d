#include "platform/traffic/inputs/script/script.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "models/lib/base/text.h"
#include "models/lib/files/table_reader.h"
#include "obusim/errors.h"

namespace obu {
namespace {

constexpr double kLatestRowS = 1e6;
constexpr double kFarthestM = 1e5;
constexpr double kLastPseudonym = 1e6;

using Names = std::vector<std::string>;

template <std::size_t N>
Names names_of(const std::array<std::string_view, N>& names) {
    return {names.begin(), names.end()};
}

/// In lower case, with one underscore between words.
std::string normalised(std::string_view text) {
    std::string name;
    for (const char c : to_lower(text)) {
        if (c != ' ' && c != '-' && c != '_' && c != '+') {
            name += c;
        } else if (!name.empty() && name.back() != '_') {
            name += '_';
        }
    }
    return name;
}

class ScriptParser {
public:
    ScriptParser(std::istream& input, const std::string& name)
        : table_(input, name, all_columns()),
          seconds_(column({"time_s", "time"})),
          milliseconds_(column({"time_ms"})),
          sender_(column({"sender"})),
          kind_(column({"kind"})),
          fault_(column({"fault"})),
          expected_(column({"expect", "expected", "outcome", "expected_outcome"})),
          routing_(column({"expect_routing", "expected_routing", "routing"})),
          pseudonym_(column({"expect_pseudonym", "expected_pseudonym", "pseudonym"})),
          distance_(column({"distance_m", "distance"})),
          script_{name} {
        // A misspelt column would turn a test into one that cannot fail.
        const Names known = all_columns();
        for (const std::string& header : table_.header()) {
            if (!header.empty() && (!expected_ || nearest_name(header, known))) {
                index_of(header, known, "column");
            }
        }
        if (seconds_.has_value() == milliseconds_.has_value()) {
            table_.fail("give the time in one column, named time_s or time_ms");
        }
    }

    /// Counting the rows is far quicker than parsing them.
    void refuse_too_many_rows() {
        for (std::size_t rows = 0; table_.next_row(); ++rows) {
            if (rows == Script::kMaxRows) {
                table_.fail(fmt::format("more than the limit of {} rows", Script::kMaxRows));
            }
        }
    }

    Script parse() {
        while (table_.next_row()) {
            script_.rows.push_back(row());
        }
        if (script_.rows.empty()) {
            table_.fail("the script has no rows below its header");
        }
        std::sort(script_.rows.begin(), script_.rows.end(), [](const ScriptRow& a, const ScriptRow& b) {
            return std::tie(a.time, a.line) < std::tie(b.time, b.line);
        });
        check_replays();
        return std::move(script_);
    }

private:
    static Names all_columns() {
        return {"time_s",
                "time",
                "time_ms",
                "sender",
                "kind",
                "fault",
                "expect",
                "expected",
                "outcome",
                "expected_outcome",
                "distance_m",
                "distance",
                "comment",
                "note",
                "expect_routing",
                "expected_routing",
                "routing",
                "expect_pseudonym",
                "expected_pseudonym",
                "pseudonym"};
    }

    TableReader::Column column(const Names& aliases) const {
        TableReader::Column found;
        for (const std::string& alias : aliases) {
            if (found && table_.column(alias)) {
                table_.fail(fmt::format("the columns {} and {} mean the same; remove one",
                                        table_.header()[*found], alias));
            }
            found = found ? found : table_.column(alias);
        }
        return found;
    }

    std::size_t index_of(const std::string& name, const Names& names, std::string_view what) const {
        const auto found = std::find(names.begin(), names.end(), name);
        if (found != names.end()) {
            return found - names.begin();
        }
        if (const auto nearest = nearest_name(name, names)) {
            table_.fail(fmt::format("unknown {} {}; did you mean \"{}\"?", what, shown(name), *nearest));
        }
        std::string choices;
        for (const std::string& choice : names) {
            choices += (choices.empty() ? "" : ", ") + choice;
        }
        table_.fail(fmt::format("unknown {} {}; use one of: {}", what, shown(name), choices));
    }

    /// Empty for the ways in which people write "nothing".
    std::string word_in(TableReader::Column column) const {
        const std::string word = normalised(table_.cell(column));
        return word == "none" ? "" : word;
    }

    ScriptRow row() {
        ScriptRow row;
        row.line = table_.line();
        const auto time = table_.number(seconds_ ? seconds_ : milliseconds_);
        const double seconds = time.value_or(-1) / (seconds_ ? 1 : 1000);
        if (seconds < 0 || seconds > kLatestRowS) {
            table_.fail(fmt::format("each row needs a time from 0 to {:.0f} s", kLatestRowS));
        }
        row.time = from_seconds(seconds);
        row.distance_m = table_.number(distance_, kFarthestM);
        if (row.distance_m && (*row.distance_m < 0 || *row.distance_m > kFarthestM)) {
            table_.fail(fmt::format("the distance must be from 0 to {:.0f} m", kFarthestM));
        }
        read_fault(row);
        if (!read_kind(row)) {
            row.sender = sender();
        }
        read_expectations(row);

        const bool is_spoilt = row.damage != Damage::None || row.is_replay;
        if (!row.sender && (is_spoilt || row.is_encrypted || row.is_implicit)) {
            table_.fail(
                "the OBU makes its own messages, so they take no fault, encryption or kind of certificate");
        }
        if (row.damage == Damage::LoneFragment && row.expected) {
            table_.fail("a lone fragment is no message, so it takes no outcome");
        }
        if (row.action == ScriptRow::Action::PseudonymChange &&
            (is_spoilt || row.expected || row.expects_routing || row.expected_pseudonym)) {
            table_.fail(
                "a change of pseudonym is no message, so it takes no fault and no outcome or other "
                "expectation");
        }
        return row;
    }

    void read_expectations(ScriptRow& row) {
        if (const std::string outcome = word_in(expected_); !outcome.empty()) {
            row.expected = static_cast<Outcome>(index_of(outcome, names_of(kOutcomeNames), "outcome"));
        }
        // Here "none" would be a claim, not an empty cell.
        if (const std::string answer = normalised(table_.cell(routing_)); !answer.empty()) {
            const Names no_and_yes{"no", "yes", "false", "true", "0", "1"};
            row.expects_routing = index_of(answer, no_and_yes, "answer in expect_routing") % 2 == 1;
            if (!row.sender && *row.expects_routing) {
                table_.fail("an own message goes to the radio and never to Routing; empty expect_routing");
            }
        }
        if (!word_in(pseudonym_).empty()) {
            const double number = table_.number(pseudonym_).value_or(0);
            if (number < 1 || number > kLastPseudonym || number != std::floor(number)) {
                table_.fail(
                    "expect_pseudonym is a whole number: 1 for the OBU's first pseudonym, 2 for the next");
            }
            if (row.sender) {
                table_.fail("only the OBU's own messages can expect a pseudonym; empty expect_pseudonym");
            }
            row.expected_pseudonym = static_cast<unsigned>(number);
        }
    }

    void read_fault(ScriptRow& row) const {
        std::string fault = word_in(fault_);
        fault = fault == "forged" ? "forged_signature" : fault == "expired" ? "expired_certificate" : fault;
        if (fault.empty()) {
            return;
        }
        Names names = names_of(kDamageNames);
        names.emplace_back("replay");
        const std::size_t index = index_of(fault, names, "fault");
        row.is_replay = index == kDamageNames.size();
        row.damage = row.is_replay ? Damage::None : static_cast<Damage>(index);
    }

    /// True if the message is the OBU's own.
    bool read_kind(ScriptRow& row) const {
        const Names known{"beacon",    "event",     "certificate", "digest",    "implicit",
                          "explicit",  "encrypted", "own",         "pseudonym", "change",
                          "unsecured", "malformed", "unsupported"};
        const std::string kind = normalised(table_.cell(kind_));
        std::set<std::string> words;
        for (std::size_t start = 0; start < kind.size();) {
            const std::size_t end = std::min(kind.find('_', start), kind.size());
            words.insert(known[index_of(kind.substr(start, end - start), known, "kind")]);
            start = end + 1;
        }
        const auto has = [&](const char* word) { return words.count(word) > 0; };
        const bool is_change = has("pseudonym") || has("change");
        if (has("beacon") + has("event") + is_change > 1 || (has("certificate") && has("digest")) ||
            (has("implicit") && has("explicit"))) {
            table_.fail(fmt::format("the words of the kind {} contradict each other", shown(kind)));
        }
        row.action = is_change      ? ScriptRow::Action::PseudonymChange
                     : has("event") ? ScriptRow::Action::Event
                                    : ScriptRow::Action::Beacon;
        row.attach_certificate = !has("digest");
        row.is_encrypted = has("encrypted");
        if (has("implicit") || has("explicit")) {
            row.is_implicit = has("implicit");
        }
        for (const Damage damage : {Damage::Unsecured, Damage::Malformed, Damage::Unsupported}) {
            if (words.count(std::string(kDamageNames[static_cast<std::size_t>(damage)])) == 0) {
                continue;
            }
            if (row.is_replay || (row.damage != Damage::None && row.damage != damage)) {
                table_.fail("a message has one fault, and this kind is a fault already");
            }
            row.damage = damage;
        }
        const std::string sender = to_lower(table_.cell(sender_));
        return has("own") || sender == "own" || sender == "obu";
    }

    VehicleIndex sender() {
        const std::string_view name = table_.cell(sender_);
        if (name.empty()) {
            table_.fail("no sender; give any name, or \"own\" for the OBU's vehicle");
        }
        const auto [entry, is_new] = senders_.emplace(to_lower(name), senders_.size());
        if (is_new) {
            script_.senders.emplace_back(name);
        }
        return entry->second;
    }

    void check_replays() const {
        std::vector<bool> has_sent(script_.senders.size());
        for (const ScriptRow& row : script_.rows) {
            if (row.is_replay && !has_sent[*row.sender]) {
                throw InputError(fmt::format("{}:{}: nothing to replay: {} has sent no message by then",
                                             script_.name, row.line, shown(script_.senders[*row.sender])));
            }
            if (row.sender && row.action != ScriptRow::Action::PseudonymChange) {
                has_sent[*row.sender] = true;
            }
        }
    }

    TableReader table_;
    TableReader::Column seconds_;
    TableReader::Column milliseconds_;
    TableReader::Column sender_;
    TableReader::Column kind_;
    TableReader::Column fault_;
    TableReader::Column expected_;
    TableReader::Column routing_;
    TableReader::Column pseudonym_;
    TableReader::Column distance_;
    Script script_;
    std::map<std::string, VehicleIndex> senders_;
};

}  // namespace

Script read_script(std::istream& input, const std::string& name) {
    ScriptParser(input, name).refuse_too_many_rows();
    input.seekg(0);
    return ScriptParser(input, name).parse();
}

}  // namespace obu
