// Serves `fetch_prefix` (R26): copies a peer's log to the stage, a segment at a time.
//
// It is `ok` unless a segment takes too long. It checks nothing that it copies. Only this core
// writes to the stage, so the installer can check the hash there without the peer changing it.
module ubft_fetcher
  import ubft_pkg::*;
  import ubft_map_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
(
    input logic    clk_i,
    input logic    rst_ni,
    input window_t window_i,
    input cycles_t timeout_i,  // for each segment

    // The engine: see ubft_op_pkg.
    input  logic step_i,
    output op_t  op_o,
    input  op_t  call_i,

    input count_t anchored_i,  // the first slot to copy: see ubft_hasher

    // See ubft_shipper.
    output order_t order_o,
    input  logic   arrived_i
);
  typedef enum logic [1:0] {
    Start,
    OrderSegment,
    AwaitSegment,
    StoreToStage
  } state_e;

  state_e state_q;
  count_t length_q, slot_q;
  logic late;

  ubft_timer u_timer (
      .clk_i,
      .rst_ni,
      .limit_i  (timeout_i),
      .clear_i  (state_q != AwaitSegment),
      .expired_o(late)
  );

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    order_o.valid <= 1'b0;
    if (step_i) begin
      unique0 case (state_q)
        Start: begin
          length_q         <= call_i.operand.count;
          order_o.supplier <= replica_t'(call_i.node);
          slot_q           <= anchored_i;
          perform(Next, OrderSegment);
        end
        OrderSegment:
        if (ahead(length_q, slot_q)) begin
          order_o.valid   <= 1'b1;
          order_o.segment <= segment_in_log(window_i, slot_q);
          perform(Next, AwaitSegment);
        end else perform(Succeed, Start);
        AwaitSegment:
        if (arrived_i) begin
          perform(load(Segment, landing_block(order_o.supplier), in_segment(slot_q, length_q)),
                  StoreToStage);
        end else if (late) perform(Stop, Start);
        else perform(Next, AwaitSegment);
        StoreToStage: begin
          slot_q <= slot_q + SegmentSlots;
          perform(store(staged_line(window_i, slot_q), Segment, in_segment(slot_q, length_q)),
                  OrderSegment);
        end
      endcase
    end

    if (!rst_ni) begin
      state_q       <= Start;
      order_o.valid <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && step_i) begin
      if (state_q == OrderSegment) begin
        // R27: the stage is no longer than the log.
        prefix_fits_the_stage : assert (!ahead(length_q, slot_q + retained(window_i)));
      end
    end
`endif
endmodule
