// Copies a peer's log, from `anchored_i` up to a length, to that peer's stage, a segment at a time.
//
// It is `ok` unless a segment takes longer than the retry period. What it copied is not checked.
module ubft_fetcher
  import ubft_pkg::*;
  import ubft_map_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input  logic    step_i,
    output op_t     op_o,
    input  result_t result_i,
    input  op_t     call_i,

    input window_t window_i,
    input cycles_t retry_period_i,
    input count_t  anchored_i
);
  typedef enum logic [2:0] {
    Start,
    Arm,
    Read,
    Mark,
    Poll,
    Look
  } state_e;

  state_e state_q;
  count_t length_q, slot_q;
  replica_t peer_q;
  logic [9:0] turn_q;
  address_t marker;
  logic late;

  assign marker = marker_line(node_t'(peer_q), turn_q);

  ubft_timer u_timer (
      .clk_i,
      .rst_ni,
      .limit_i  (retry_period_i),
      .clear_i  (state_q < Poll),
      .run_i    (1'b1),
      .expired_o(late)
  );

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      unique case (state_q)
        Start: begin
          length_q <= call_i.word;
          peer_q   <= replica_t'(call_i.node);
          slot_q   <= anchored_i;
          turn_q   <= turn_q + 1'b1;
          perform(Next, Arm);
        end
        // Any claim will do to set the marker, and `Work` holds one.
        Arm:
        if (ahead(length_q, slot_q)) perform(store(marker, Work), Read);
        else perform(Succeed, Start);
        Read: perform(read_log(peer_q, staged_line(window_i, peer_q, slot_q)), Mark);
        Mark: perform(mark(node_t'(peer_q), marker), Poll);
        Poll: perform(load(Other, marker, 7'd1), Look);
        default:
        if (result_i.claim.purpose == PurposeNone) begin
          slot_q <= slot_q + SegmentSlots;
          perform(Next, Arm);
        end else if (late) perform(Stop, Start);
        else perform(Next, Poll);
      endcase
    end

    if (!rst_ni) begin
      state_q <= Start;
      turn_q  <= '0;
    end
  end
endmodule
