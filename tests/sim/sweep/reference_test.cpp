#include <gtest/gtest.h>

#include "sim/sweep/sweeps.hpp"
#include "tests/support/golden.hpp"
#include "tests/support/user_input.hpp"

namespace ubft {
namespace {

using namespace std::string_literals;

Reference parse(const std::string& text) {
  return Reference::parse(text, "user.csv", RdmaSweep().columns());
}

TEST(Reference, ASpreadsheetsHabitsChangeNothing) {
  const std::vector<Curve::Row> expected{{64, 112.5, 3.795, {}}, {4096, 6848.15, {}, {}}};
  for (const std::string text : {
           "bytes,throughput_mib_s,latency_us\n64,112.5,3.795\n4096,6848.15,\n",
           "\xef\xbb\xbf"
           "BYTES,Throughput_MiB_s,LATENCY_US\r\n64,112.5,3.795\r\n4096,6848.15",
           "latency_us,bytes,throughput_mib_s\r3.795,64,112.5\r,4096,6848.15\r",
           "Board A,,\n\n,,\nBytes, Throughput (MiB/s), Latency [us]\n\n 64 , 112.5 , "
           "3.795\n,,\n4096,6848.15,\n",
           ",bytes,throughput_mib_s,latency_us,,\n,64.0,1.125E+02,3.795,,\n,4096,6848.15,,,\n",
           "\"bytes\",\"throughput_mib_s\",\"latency_us\"\n\"64\",\"112.5\",\"3.795\"\n\"4,096\","
           "\"6,848.15\",\"\"",
           "bytes;throughput_mib_s;latency_us\n64;112,5;3,795\n4.096;6.848,15;",
           "sep=;\nbytes;throughput_mib_s;latency_us\n64;112.5;3.795\n4096;6848.15;",
           "bytes\tthroughput_mib_s\tlatency_us\n64\t112,5\t3,795\n4\u00a0096\t6 848,15\t",
           "bytes,note,throughput_mib_s,latency_us\n64,\"a \"\"b\"\",\nc\",112.5,3.795\n4096,5\" "
           "disk,6848.15",
       }) {
    EXPECT_EQ(parse(text).curve.rows, expected) << text;
  }
}

TEST(Reference, WhatIsWrongOrAmbiguousIsNamed) {
  std::string report;
  for (const std::string& text : {
           ""s,
           "64,112.5\n"s,
           "b\0y\0t\0e\0s\0"s,
           "bytes,latency_us\n"s,
           "bytes,latency_ms\n64,1"s,
           "bytes,latency_us,Latency (us)\n64,1,2"s,
           "bytes,latency_us\n64,3.8\n\n64,3.9"s,
           "bytes,latency_us\n64,3,795"s,
           "bytes,latency_us\n64,\"3,795\""s,
           "bytes;latency_us\n64;3.795"s,
           "bytes;latency_us\n64;3,8\n128;3.9"s,
           "bytes,latency_us\n64,n/a"s,
           "bytes,latency_us\n64,nan"s,
           "bytes,latency_us\n64,0"s,
           "bytes,latency_us\n4K,1"s,
           "bytes,latency_us\n,1"s,
           "bytes,latency_us\n64,\"1\n"s,
       }) {
    report += quote(text) + "\n  " + complaint([&] { parse(text); }) + '\n';
  }
  expect_golden("bad_references.txt", report);
}

TEST(Comparison, ListsWhatIsOutOfToleranceAndCountsWhatItSkips) {
  const Curve measured =
      parse("bytes,throughput_mib_s,latency_us\n64,89,8.9\n128,111,11.1\n256,90,11").curve;
  const Curve reference =
      parse("bytes,throughput_mib_s,latency_us\n64,100,10\n128,100,10\n256,100,10\n512,1,1").curve;
  EXPECT_EQ(compare(measured, reference, {.percent = 10}).out_of_tolerance.size(), 4);

  const Comparison comparison = compare(measured, reference, {.percent = 10, .only_worse = true});
  EXPECT_EQ(comparison.out_of_tolerance,
            (std::vector<std::string>{"bytes=64: throughput_mib_s is 89, against 100 (-11.0%)",
                                      "bytes=128: latency_us is 11.1, against 10 (+11.0%)"}));
  EXPECT_EQ(comparison.figures, 6);
  EXPECT_EQ(comparison.rows_not_swept, 1);
}

}  // namespace
}  // namespace ubft
