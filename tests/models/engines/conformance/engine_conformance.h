#pragma once

#include <ostream>

#include "obusim/engine.h"

// What every engine must do. Each check covers all the curves and jobs that the engine's facts name, and
// reports through GoogleTest.

namespace obu {

std::ostream& operator<<(std::ostream& out, const U256& number);
std::ostream& operator<<(std::ostream& out, const EcJob& job);
std::ostream& operator<<(std::ostream& out, const EcResult& result);

}  // namespace obu

namespace obu::test {

/// The engine with its default keys but for `changes`.
std::unique_ptr<Engine> make_engine(const EngineType& type, const KeyValues& changes = {});

/// `count` seeded jobs of each kind, and a forgery of each signature.
void expect_random_jobs_match_openssl(Engine& engine, int count = 3);

/// Tiny, huge and sparse scalars; equal, opposite and infinite points; digests of zero and above the order.
void expect_edge_cases_match_openssl(Engine& engine);

/// Scalars and coordinates out of range, points off the curve, an x with no point.
void expect_bad_operands_fail(Engine& engine);

/// NIST's, RFC 6979's, RFC 7027's, the implicit-certificate and the SM2 vectors. Call
/// SKIP_WITHOUT_REFERENCE_DATA() first.
void expect_reference_vectors_pass(Engine& engine);

/// Over `count` jobs of each kind, estimate() is within 1% of execute() in the mean and near it in spread,
/// for the engine and for its host. It is a pure function, and gives the same mean under tag_backend().
void expect_cost_model_matches_datapath(Engine& engine, int count = 30);

/// On every curve, a table that one verification builds serves others of the key, and no other key. With
/// `count` jobs on the first curve, the cost model is within 2% of the datapath, building and not.
void expect_key_tables_work(const Engine& engine, unsigned points, int count = 4);

}  // namespace obu::test
