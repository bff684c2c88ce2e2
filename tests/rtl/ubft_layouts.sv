// Reads one word as each of the RTL's structs, so that a test can see where every field lies.
//
// All fields come out 64 bits wide: one that grew would otherwise be cut back without a trace.
module ubft_layouts
  import ubft_words_pkg::*;
  import ubft_pkg::*;
  import ubft_map_pkg::*;
(
    input logic [511:0] word_i,

    // In the order of `kFields` in models/words.hpp.
    output logic [63:0] proposal_o[2],
    output logic [63:0] decision_o[2],
    output logic [63:0] meta_o    [5],

    output logic [63:0] line_o     [3],
    output logic [63:0] batch_o    [3],
    output logic [63:0] values_o   [BatchSize],
    output logic [63:0] groups_o   [BatchSize],
    output logic [63:0] broadcast_o[5],
    output logic [63:0] promises_o [3],

    output logic [63:0] line_bits_o,
    output logic [63:0] batch_size_o,
    output logic [63:0] prepare_o,
    output logic [63:0] kinds_o     [6],
    output logic [63:0] ops_o       [2],
    output logic [63:0] regions_base_o,
    output logic [63:0] cells_o     [MaxReplicas]
);
  proposal_t proposal;
  decision_t decision;
  meta_t meta;
  line_t line;
  batch_t batch;
  broadcast_t broadcast;
  promises_t promises;

  assign proposal = proposal_t'(word_i);
  assign decision = decision_t'(word_i);
  assign meta = meta_t'(word_i);
  assign line = line_t'(word_i);
  assign batch = batch_t'(line.message.body);
  assign broadcast = broadcast_t'(line.message.body);
  assign promises = promises_t'(line.message.body);

  assign proposal_o = '{64'(proposal.value), 64'(proposal.group)};
  assign decision_o = '{64'(decision.m), 64'(decision.k)};
  assign meta_o = '{64'(meta.op), 64'(meta.qpn), 64'(meta.laddr), 64'(meta.raddr), 64'(meta.len)};

  assign line_o = '{64'(line.message.number), 64'(line.message.kind), 64'(line.checksum)};
  assign batch_o = '{64'(batch.serial), 64'(batch.origin), 64'(batch.size)};
  assign broadcast_o = '{
          64'(broadcast.batch.serial),
          64'(broadcast.batch.origin),
          64'(broadcast.batch.size),
          64'(broadcast.view),
          64'(broadcast.topic)
      };
  assign promises_o = '{64'(promises.will_certify), 64'(promises.will_commit), 64'(promises.view)};

  for (genvar i = 0; i < BatchSize; i++) begin : gen_proposal
    assign values_o[i] = 64'(batch.proposals[i].value);
    assign groups_o[i] = 64'(batch.proposals[i].group);
  end

  assign line_bits_o = 64'($bits(line_t));
  assign batch_size_o = 64'(BatchSize);
  assign prepare_o = 64'(TopicPrepare);
  assign kinds_o = '{
          64'(KindNone),
          64'(KindRequest),
          64'(KindRequestEcho),
          64'(KindLock),
          64'(KindLocked),
          64'(KindPromises)
      };
  assign ops_o = '{64'(RdmaRead), 64'(RdmaWrite)};
  assign regions_base_o = 64'(RegionsBase);

  for (genvar sender = 0; sender < MaxReplicas; sender++) begin : gen_cell
    assign cells_o[sender] = 64'(address_of(MaxReplicas, cell_lane(MaxReplicas), '0, sender, '0));
  end
endmodule
