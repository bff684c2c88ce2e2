// Leaves the hash of a prefix in `Digest`: of the log, or of the stage from `anchored_o` on.
//
// An anchor is the chain's hash at the start of a segment. Those up to `anchored_o` are of decided
// slots, and final. In its own turns it moves that on, so that a checkpoint finds little to hash.
module ubft_hasher
  import ubft_pkg::*;
  import ubft_map_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic step_i,
    output op_t  op_o,
    input  op_t  call_i,
    output logic wants_o,

    input  count_t  first_i,
    input  window_t window_i,
    input  count_t  decided_i,
    output count_t  anchored_o
);
  typedef enum logic [2:0] {
    Start,
    LoadAnchor,
    LoadLines,
    Hash,
    Keep,
    Finish
  } state_e;

  state_e state_q;
  count_t length_q, slot_q;
  logic staged_q;
  logic [6:0] lines_q;

  assign wants_o = segment_of(decided_i) != anchored_o;

  function automatic address_t anchor_of(count_t slot);
    return AnchorsBase | address_t'({10'(slot / SegmentSlots), 6'd0});
  endfunction

  function automatic address_t source();
    return staged_q ? staged_line(window_i, slot_q) : log_line(window_i, slot_q);
  endfunction

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      unique case (state_q)
        Start: begin
          length_q <= call_i.code == OpCall ? call_i.word : segment_of(decided_i);
          staged_q <= call_i.code == OpCall && call_i.flag;
          perform(Next, LoadAnchor);
        end
        LoadAnchor: begin
          slot_q <= lower(anchored_o, segment_of(length_q));
          perform(load(Digest, anchor_of(lower(anchored_o, segment_of(length_q))), 7'd1),
              LoadLines);
        end
        LoadLines: begin
          lines_q <= in_segment(slot_q, length_q);
          if (slot_q == length_q) perform(Next, Hash);
          else perform(load(Segment, source(), in_segment(slot_q, length_q)), Hash);
        end
        Hash: begin
          slot_q <= slot_q + SegmentSlots;
          perform(hash(Digest, lines_q), lines_q == 7'(SegmentSlots) ? Keep : Finish);
        end
        Keep: begin
          if (!staged_q && ahead(slot_q, anchored_o) && !ahead(slot_q, decided_i)) begin
            anchored_o <= slot_q;
          end
          perform(store(anchor_of(slot_q), Digest), LoadLines);
        end
        default: perform(Stop, Start);
      endcase
    end

    if (!rst_ni) begin
      state_q <= Start;
      anchored_o <= segment_of(first_i);
    end
  end
endmodule
