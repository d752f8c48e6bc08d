// The table reader, and what is read through it or beside it: SUMO traces, scripts and engine jobs.

#include <algorithm>
#include <cmath>
#include <sstream>

#include "fuzz.h"
#include "models/engines/lattice/cost_model.h"
#include "models/lib/files/table_reader.h"
#include "obusim/traffic.h"
#include "platform/traffic/inputs/script/script.h"
#include "platform/traffic/inputs/sumo/trace.h"
#include "platform/validation/job_table.h"
#include "platform/validation/lattice_jobs.h"

namespace obu::fuzz {
namespace {

using Rows = std::vector<std::vector<std::string>>;

/// With the header as its first row.
Rows rows_of(std::string_view text) {
    std::istringstream input{std::string(text)};
    TableReader table(input, "in.csv", {"a", "b", "c"});
    Rows rows{table.header()};
    for (unsigned line = table.line(); table.next_row(); line = table.line()) {
        FUZZ_CHECK(table.line() > line);
        auto& row = rows.emplace_back();
        for (std::size_t i = 0; i < table.header().size(); ++i) {
            row.emplace_back(table.cell(i));
        }
        FUZZ_CHECK(std::isfinite(table.number(table.column("c")).value_or(0)));
    }
    return rows;
}

std::string quoted(const std::string& cell) {
    std::string text = "\"";
    for (const char c : cell) {
        text.append(c == '"' ? 2 : 1, c);
    }
    return text + '"';
}

bool check_table(std::string_view text) {
    const auto rows = unless_refused("in.csv", [&] { return rows_of(text); });
    if (!rows) {
        return false;
    }
    FUZZ_CHECK(rows_of(saved_on_windows(text)) == *rows);
    std::string rewritten;
    for (const auto& row : *rows) {
        for (const auto& cell : row) {
            rewritten += quoted(cell) + ';';
        }
        rewritten.back() = '\n';
    }
    // Under another separator, other names could make a better header.
    if (rewritten.find_first_of(",\t") > rewritten.find('\n')) {
        FUZZ_CHECK(rows_of(rewritten) == *rows);
    }
    return true;
}

/// Plays the start of the traffic that the file describes.
bool plays(std::string_view input, std::string_view text, SimTime duration) {
    constexpr unsigned kMaxStimuli = 40;
    const MemoryFile file(text);
    TrafficParams params;
    params.input = input_named(input);
    params.file = file.path();
    params.beacon_hz = params.own_beacon_hz = 1;
    const auto play = [&] {
        const Traffic traffic = make_traffic(params, {&tag_backend(), {}, 1, duration});
        SimTime time{};
        std::optional<Stimulus> stimulus;
        for (unsigned i = 0; i < kMaxStimuli && (stimulus = traffic.source->next()); ++i) {
            FUZZ_CHECK(stimulus->time >= time);
            FUZZ_CHECK(!stimulus->own_position || is_known(*stimulus->own_position));
            time = stimulus->time;
            if (const auto* frame = std::get_if<Frame>(&stimulus->content)) {
                FUZZ_CHECK(std::isfinite(frame->truth.distance_m.value_or(0)));
                FUZZ_CHECK(!frame->truth.vehicle ||
                           !traffic.source->vehicle_name(*frame->truth.vehicle).empty());
            }
        }
        const auto neighbours = traffic.source->report().neighbours;
        FUZZ_CHECK(!neighbours || neighbours->mean <= static_cast<double>(neighbours->max));
        return true;
    };
    return unless_refused(file.path(), play).has_value();
}

bool check_trace(std::string_view text) {
    const MemoryFile file(text);
    const auto read = [&] {
        const auto trace = open_trace(file.path());
        const auto reader = trace->read();
        double time_s = -HUGE_VAL;
        while (const auto step = reader->next()) {
            FUZZ_CHECK(std::isfinite(step->time_s) && step->time_s > time_s);
            time_s = step->time_s;
            for (const TraceSample& vehicle : step->vehicles) {
                FUZZ_CHECK(!vehicle.id.empty() && std::isfinite(vehicle.place.x + vehicle.place.y));
            }
        }
        return true;
    };
    return unless_refused(file.path(), read) && plays("sumo", text, std::chrono::seconds(3));
}

Script script_of(std::string_view text) {
    std::istringstream input{std::string(text)};
    return read_script(input, "in.csv");
}

bool check_script(std::string_view text) {
    const auto script = unless_refused("in.csv", [&] { return script_of(text); });
    if (!script) {
        return false;
    }
    const Script same = script_of(saved_on_windows(text));
    FUZZ_CHECK(same.senders == script->senders && same.rows.size() == script->rows.size());
    for (std::size_t i = 0; i < same.rows.size(); ++i) {
        const ScriptRow& row = script->rows[i];
        FUZZ_CHECK(row.time == same.rows[i].time && row.line == same.rows[i].line);
        FUZZ_CHECK(!row.sender || *row.sender < script->senders.size());
    }
    FUZZ_CHECK(plays("script", text, {}));
    return true;
}

bool check_jobs(std::string_view text) {
    const EngineFacts engine{{CurveId::P256, CurveId::P224, CurveId::Sm2, CurveId::C2tnb191v1}, true};
    const auto jobs_of = [&](std::string_view file) {
        return parse_jobs(file, "in.csv", engine, CurveId::P256).jobs;
    };
    const auto jobs = unless_refused("in.csv", [&] { return jobs_of(text); });
    if (!jobs) {
        return false;
    }
    FUZZ_CHECK(jobs_of(saved_on_windows(text)) == *jobs);
    for (const EcJob& job : *jobs) {
        FUZZ_CHECK(std::count(engine.curves.begin(), engine.curves.end(), job.curve) == 1);
        FUZZ_CHECK(job.e.bit_length() <= curve_of(job.curve).order_bits);
    }
    return true;
}

bool check_lattice_jobs(std::string_view text) {
    const auto table = unless_refused("in.csv", [&] { return parse_lattice_jobs(text, "in.csv", nullptr); });
    if (!table) {
        return false;
    }
    for (const lattice::Task& task : table->tasks) {
        const lattice::TaskRun run = lattice::run_task({}, task);
        // No seed holds a right signature.
        FUZZ_CHECK(run.result.ok == (task.job.operation != Operation::Verify && run.cycles > 0));
        FUZZ_CHECK(run.cycles > 0 || !table->warnings.empty());
    }
    return true;
}

std::vector<std::string> lattice_job_files() {
    const auto filler = [](std::size_t bytes) { return std::string(2 * bytes, '1'); };
    const std::string header = "op,scheme,public_key,message,signature\nverify,";
    return {"op;scheme;seed;message;context\nkeygen;ML-DSA-65;" + filler(32) + "\nsign;mldsa44;" + filler(32),
            header + "ml-dsa-44," + filler(1312) + ",00," + filler(2420),
            header + "falcon-512,09" + filler(896) + ",00,39" + filler(665),
            header + "falcon-512-compressed,09" + filler(896) + ",00,39" + filler(640)};
}

constexpr const char* kXmlTrace = R"(<?xml version="1.0" encoding="UTF-8"?>
<!-- <fcd-output value="a.xml"/> -->
<fcd-export><timestep time="0.00">
<vehicle id="a" x="0" y="0" angle="90" speed="10"/><vehicle id="b" x="50" y="3"/><person id="p" x="1" y="1"/>
</timestep><timestep time="0:00:02">
<vehicle id="a" x="20" y="0" angle="90" speed="10"/><vehicle id="b" x="30" y="3"/>
</timestep></fcd-export>
)";

constexpr const char* kScript = R"(time_ms,sender,kind,fault,expect,distance_m
0,a,beacon,,verified,20
10,a,digest,replay,replayed,
5,b,event implicit,forged,bad_signature,300
20,b,pseudonym change,,,
30,own,event,,signed,
40,b,encrypted,none,,
)";

}  // namespace

Suite suite() {
    auto dictionary = words_of(
        "\"\" # ; 1e308 1e-300 1e9 -0 nan 179.9999999 89.9999999 0x \xEF\xBB\xBF &#10; <!DOCTYPE <![CDATA[ "
        "timestep vehicle_ person_ container_ lane edge speed angle time_s comment explicit certificate obu "
        "sign verify mul_add decompress sm2_sign sm2_verify secp256r1 sm2 c2tnb191v1");
    dictionary.insert(dictionary.end(), {"\n", "\r\n", "\t"});
    dictionary.insert(dictionary.end(), kDamageNames.begin(), kDamageNames.end());
    dictionary.insert(dictionary.end(), kOutcomeNames.begin(), kOutcomeNames.end());
    return {
        {{"table",
          check_table,
          {"A title\na,b,c\n1,\"x,\"\"y\"\"\nz\",2.5\n\n# note\n3\n", "c;A;d\r\n1,5; x ;\r\n", "a\tb\n1\t2"},
          5000},
         {"trace",
          check_trace,
          {kXmlTrace,
           "timestep_time;vehicle_id;vehicle_x;vehicle_y;vehicle_speed;vehicle_lane;vehicle_edge\n"
           "0;a;0;0;5;e_0;\n0;b;9;0;5;e_0;\n1;a;5;0;5;e_0;\n1;b;14;0;5;e_0;\n2;;;;;;\n",
           "time,id,x,y\n0,a,8.4,49\n0,b,8.401,49\n3,a,8.4002,49\n3,b,8.4012,49\n"},
          2000},
         {"script", check_script, {kScript, "time;sender\n0,5;x\n"}, 2000},
         {"jobs",
          check_jobs,
          {"op,curve,digest,d,k,qx,qy,r,s\nsign,p224,00ff,1,2,,,,\nverify,,ab,,,1,2,3,4\nmul,P-256,,,0x5\n",
           "op;k;qx;qy;ax;ay;note\nmul_add;1;2;3;4;5\ndecompress;;7;1\n"},
          3000},
         {"lattice_jobs", check_lattice_jobs, lattice_job_files(), 1000}},
        dictionary};
}

}  // namespace obu::fuzz
