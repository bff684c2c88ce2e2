#pragma once

#include <memory>

#include "models/io/files.hpp"
#include "models/roce/fabric.hpp"

struct pcap;
struct pcap_dumper;

namespace ubft {

/// Internal. Writes packets as RoCEv2 frames in a pcap file, as they leave their senders.
class Capture {
 public:
  Capture(const std::filesystem::path& file, int nodes);

  void on_departure(const roce::Departure& departure);
  void finish();

 private:
  OutputFile file_;
  int nodes_;
  std::shared_ptr<pcap> handle_;
  std::shared_ptr<pcap_dumper> dumper_;
};

}  // namespace ubft
