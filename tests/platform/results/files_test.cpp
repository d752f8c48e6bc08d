#include <sys/resource.h>

#include <csignal>
#include <set>

#include "bench.h"
#include "models/lib/files/files.h"
#include "obusim/errors.h"
#include "platform/results/files/message_log.h"
#include "tests/support/test_files.h"

namespace obu::test {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

class Folder : public testing::Test {
protected:
    void run(const Names& names, const std::string& content) const {
        ResultFolder folder(path());
        for (const std::string& name : names) {
            folder.add(name, content);
        }
        folder.commit();
    }

    Names listing() const {
        Names names;
        for (const auto& entry : fs::directory_iterator(path())) {
            names.insert(entry.path().filename());
        }
        names.erase(".obusim-files");
        return names;
    }

    const fs::path& path() const { return temporary.path(); }
    std::string read(const char* name) const { return read_file(path() / name); }

    TemporaryFolder temporary;
};

TEST_F(Folder, ARunReplacesAllOfTheEarlierRunAndNothingElse) {
    run({"summary.json", "air.pcap"}, "first");
    temporary.write("notes.txt", "mine");
    temporary.write("report.html", R"(<!doctype html><meta name="generator" content="obusim-explore">)");
    run({"summary.json"}, "second");
    EXPECT_EQ(listing(), (Names{"summary.json", "notes.txt"}));
    EXPECT_EQ(read("summary.json"), "second");
}

TEST_F(Folder, SomeoneElsesReportStaysAndAChangedResultStopsTheNextRun) {
    run({"summary.json", "messages.csv"}, "first");
    temporary.write("report.html", "<html>mine</html>");
    run({"summary.json", "messages.csv"}, "second");
    temporary.write("messages.csv", "SECOND");
    EXPECT_THROW(run({"summary.json"}, "third"), InputError);
    EXPECT_EQ(listing(), (Names{"summary.json", "messages.csv", "report.html"}));
}

TEST_F(Folder, AForeignFileOrLinkInTheWayIsFoundWhenItsNameIsTaken) {
    temporary.write("summary.json", "mine");
    fs::create_symlink(path() / "nowhere", path() / "host.json");
    ResultFolder folder(path());
    for (const char* name : {"summary.json", "host.json"}) {
        EXPECT_TRUE(
            contains(error_of<InputError>([&] { folder.open(name); }), "obusim did not write this file"));
    }
}

TEST_F(Folder, AForeignFileThatAppearsDuringTheRunSurvivesIt) {
    ResultFolder folder(path());
    folder.add("summary.json", "results");
    temporary.write("summary.json", "mine");
    EXPECT_THROW(folder.commit(), InputError);
    EXPECT_EQ(read("summary.json"), "mine");
}

TEST_F(Folder, ARunThatFailsLeavesTheEarlierOne) {
    run({"summary.json"}, "first");
    ResultFolder(path()).add("summary.json", std::string(1 << 20, 'x'));
    EXPECT_EQ(listing(), Names{"summary.json"});
    EXPECT_EQ(read("summary.json"), "first");
}

TEST_F(Folder, OfTwoRunsAtOnceTheLastToFinishHasTheFolder) {
    {
        ResultFolder slow(path());
        slow.add("summary.json", "slow");
        run({"summary.json", "trace.vcd"}, "fast");
        slow.commit();
    }
    EXPECT_EQ(listing(), Names{"summary.json"});
    EXPECT_EQ(read("summary.json"), "slow");
}

TEST_F(Folder, TheDraftsOfAKilledRunAreClearedAway) {
    fs::create_directory(path() / ".obusim-draft-abc123");
    temporary.write(".obusim-draft-abc123/messages.csv", "half");
    run({"summary.json"}, "whole");
    EXPECT_EQ(listing(), Names{"summary.json"});
}

TEST_F(Folder, AManifestCannotPointOutsideItsFolder) {
    run({"summary.json"}, "first");
    fs::create_directory(path() / "inner");
    std::string manifest = read(".obusim-files");
    temporary.write("inner/.obusim-files", manifest.insert(manifest.find("summary.json"), "../"));
    ResultFolder(path() / "inner").commit();
    EXPECT_EQ(read("summary.json"), "first");
}

TEST_F(Folder, APlaceThatCannotHoldResultsIsFoundAtOnce) {
    const fs::path file = temporary.write("file", "");
    for (const fs::path& place : {file, file / "out"}) {
        EXPECT_TRUE(
            contains(error_of<InputError>([&] { ResultFolder{place}; }), "cannot write results there"));
    }
}

TEST_F(Folder, AFailedWriteIsAnErrorAndKeepsTheEarlierRun) {
    run({"messages.csv"}, "first");
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit small{1000, before.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const std::string error = error_of<InputError>([&] { run({"messages.csv"}, std::string(1001, 'x')); });
    setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);
    EXPECT_TRUE(contains(error, (path() / "messages.csv: cannot write").string()));
    EXPECT_EQ(read("messages.csv"), "first");
}

class Files : public Folder, public Bench {
protected:
    Files() { folder = std::make_unique<ResultFolder>(path()); }

    void write_until(double time) {
        finish(time);
        folder->commit();
    }
};

TEST_F(Files, MessagesAreListedInOrderOfArrival) {
    source.names = {"=1+1,\"x\""};
    Frame frame;
    frame.number = 41;
    frame.sender = 0xAB;
    frame.psid = 36;
    frame.truth = {0, 7.046};
    Verdict first = verdict(show(1, frame), 9, Outcome::Verified);
    first.cache = CacheUse::Miss;
    first.engine_cycles = 1234;
    first.assumed = true;
    decide(arrive(2), 2.5, Outcome::QueueFull);
    show(3, OwnMessage{{}, 37});
    probes.verdict(first);
    deliver(first.message, 9.5);
    write_until(10);
    EXPECT_EQ(read("messages.csv"),
              "id,direction,sender,vehicle,psid,distance_m,arrival_ns,done_ns,outcome,cache,engine_cycles,"
              "assumed\n"
              "41,rx,00000000000000ab,\"'=1+1,\"\"x\"\"\",36,7.05,1000000,9500000,verified,miss,1234,1\n"
              "1,rx,,,,,2000000,2500000,queue_full,,0,0\n"
              "1,tx,,,37,,3000000,,in_flight,,0,0\n");
}

TEST_F(Files, AMessageThatStaysForEverDoesNotHoldUpTheOthersRows) {
    arrive(0);
    for (std::size_t other = 0; other < MessageLog::kWindow + 10; ++other) {
        decide(arrive(1), 1, Outcome::QueueFull);
    }
    write_until(2);
    const auto rows = read_csv(path() / "messages.csv");
    ASSERT_EQ(rows.size(), MessageLog::kWindow + 11);
    EXPECT_EQ(rows.front().at("id"), "2");
    EXPECT_EQ(rows.back().at("outcome"), "in_flight");
}

TEST_F(Files, TheTimeSeriesPutsEachEventInItsRow) {
    const MessageId id = arrive(900);
    work(Block::Engine, 900, 2250, id);
    probes.queue({ms(500), 2});
    probes.queue({ms(1250), 0});
    pass(id, 2250);
    write_until(2500);
    const auto rows = read_csv(path() / "timeseries.csv");
    const auto column = [&](const char* name) {
        std::string cells;
        for (const auto& row : rows) {
            cells += row.at(name) + ";";
        }
        return cells;
    };
    EXPECT_EQ(column("duration_s"), "1;1;0.5;");
    EXPECT_EQ(column("offered_per_s"), "1;0;0;");
    EXPECT_EQ(column("verified_per_s"), "0;0;2;");
    EXPECT_EQ(column("latency_mean_ms"), ";;1350;");
    EXPECT_EQ(column("queue_mean"), "1;0.5;0;");
    EXPECT_EQ(column("utilisation_engine"), "0.1;1;0.5;");
}

TEST_F(Files, TheWaveformJoinsSpansThatTouchAndKeepsToItsWindow) {
    params.trace = true;
    params.trace_start = ms(2);
    params.trace_end = ms(8);
    work(Block::NocWide, 4, 5);
    work(Block::NocWide, 1, 4);
    work(Block::NocWide, 7, 9);
    write_until(10);
    const std::string vcd = read("trace.vcd");
    const std::string code = vcd.substr(vcd.find(" busy $end") - 3, 3);
    EXPECT_TRUE(contains(vcd, "#2000000000\n$dumpvars\n"));
    EXPECT_TRUE(contains(vcd, "\n1" + code + "\nb0"));
    EXPECT_EQ(vcd.substr(vcd.rfind("$end")),
              "$end\n#5000000000\n0" + code + "\n#7000000000\n1" + code + "\n#8000000000\n");
}

}  // namespace
}  // namespace obu::test
