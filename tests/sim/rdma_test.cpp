#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "sim/rdma/script.hpp"
#include "tests/support/failures.hpp"
#include "tests/support/golden.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

constexpr std::string_view kScripts = R"(script,cycle,from,to,op,source,len,queue_pair,note
close,0,0,1,write,stream,64,,the read is lost
close,10,0,1,read,,1024
apart,0,0,1,write,stream,64,0
apart,10,0,1,read,,1024,1
wedge,0,2,0,write,memory,1408
)";

std::string outcome_of(std::string_view text) {
  std::vector<ScriptResult> results;
  for (const Script& script : parse_scripts(text, "s.csv"))
    results.push_back(run_script(script, Profile::load()));
  return to_json(results, Profile::load());
}

TEST(Scripts, ASpreadsheetsHabitsChangeNothing) {
  const std::string plain = outcome_of("cycle,from,to,op,source,len\n1500,0,1,write,memory,4096\n");
  for (const char* text :
       {"\xef\xbb\xbf"
        "Cycle;From;To;Op;Source;Len\r\n1.500;0;1;Write;MEMORY;4.096\r\n;;;;;\r\n",
        "My test\n\nlen\tcycle\tfrom\tto\top\tsource\n4096.0\t1500\t0\t1\t write \tmemory",
        "\"cycle\",from,to,op,source,len,,\n\"1,500\",0,1,write,memory,\"4,096\",,\n"})
    EXPECT_EQ(outcome_of(text), plain) << text;
}

TEST(Scripts, RowsMayComeInAnyOrder) {
  const std::vector<Script> scripts = parse_scripts(
      "script,cycle,from,to,op,len\nb,9,0,1,read,4\na,0,0,1,read,8\nb,2,0,1,read,12\n", "s.csv");
  ASSERT_EQ(scripts.size(), 2);
  EXPECT_EQ(scripts[0].name, "b");
  EXPECT_EQ(scripts[0].requests.at(0).len, 12);
}

TEST(Scripts, RandomOnesPassOnEveryConformingStack) {
  Random random(1, "scripts");
  for (const std::string_view name : Profile::bundled_names()) {
    if (name == "vitis-roce") continue;
    Script script;
    for (Cycle cycle = 0; cycle < 3000; cycle += random.below(30)) {
      const auto from = static_cast<int>(random.below(3));
      const auto op = static_cast<std::uint8_t>(random.below(2));
      const bool streams = op == Meta::kWrite && random.chance(0.5);
      script.requests.push_back({0, cycle, from, (from + 1 + static_cast<int>(random.below(2))) % 3,
                                 static_cast<int>(random.below(2)), op, streams,
                                 static_cast<std::uint32_t>(random.below(streams ? 400 : 9000))});
    }
    EXPECT_EQ(fired(run_script(script, Profile::load(name)).failures), Names{}) << name;
  }
}

TEST(Scripts, DataThatDoesNotLandFails) {
  Profile hasty = Profile::load("generic-100g");
  hasty.timeout = 1;
  const auto checks = [&](const char* row) {
    const std::string text = std::string("cycle,from,to,op,source,len\n") + row;
    return fired(run_script(parse_scripts(text, "s.csv").at(0), hasty).failures);
  };
  EXPECT_EQ(checks("0,0,1,read,,64"), Names{"transfer.response_landed"});
  EXPECT_EQ(checks("0,0,1,write,memory,65536"), Names{"transfer.request_delivered"});
  hasty.memory_bytes = 8192;
  EXPECT_EQ(checks("0,0,1,read,,8192"), Names{"transfer.in_range"});
}

using Rdma = Shell;

TEST_F(Rdma, WritesEachScriptsResult) {
  create("s.csv", kScripts);
  EXPECT_EQ(run("ubft-sim rdma s.csv --json r.json").code, 1);
  const auto scripts = nlohmann::json::parse(contents("r.json"))["scripts"];
  ASSERT_EQ(scripts.size(), 3);
  EXPECT_EQ(scripts[0]["script"], "close");
  EXPECT_EQ(scripts[0]["result"], "fail");
  EXPECT_EQ(scripts[0]["failures"][0]["check"], "roce.read_behind_write");
  EXPECT_EQ(scripts[1]["result"], "pass");
  EXPECT_TRUE(scripts[1]["failures"].empty());
}

TEST_F(Rdma, PrintsVerdictsAndRefusals) {
  create("s.csv", kScripts);
  const auto with = [](const std::string& rows) {
    return "printf 'cycle,from,to,op,source,len\\n" + rows + "' >t.csv; ubft-sim rdma t.csv";
  };
  expect_golden(
      "rdma.txt",
      transcript(
          {"ubft-sim rdma s.csv", "ubft-sim rdma s.csv --profile generic-100g", with(""),
           with("0,0,0,read,,64"), with("0,0,16,read,,64"), with("0,0,1,send,,64"),
           with("0,0,1,write,,64"), with("1.5,0,1,read,,64"), with("0,0,1,read,,4,096"),
           with("0,0,1,read,,\"4,000\""), with("0,0,1,read,,268435456\\n0,0,1,read,,4"),
           R"((echo cycle,from,to,op,len; yes 0,0,1,read,4 | head -100001) >t.csv; ubft-sim rdma t.csv)",
           "echo time,from,to >t.csv; ubft-sim rdma t.csv",
           "cut -d, -f1-6 s.csv >t.csv; ubft-sim rdma t.csv",
           "sed '3s/close//' s.csv >t.csv; ubft-sim rdma t.csv",
           "sed '3s/close/Close/' s.csv >t.csv; ubft-sim rdma t.csv",
           "ubft-sim rdma s.csv --json s.csv",
           "echo mtu = 256 >p.toml; ubft-sim rdma s.csv --profile p.toml --json p.toml"}));
}

}  // namespace
}  // namespace ubft
