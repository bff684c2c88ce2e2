// Copies a peer's log, from `anchored_i` up to a length, to the stage, a segment at a time.
//
// It is `ok` unless a segment takes longer than a retry period and a cool-down, which is more than
// a round trip. What it copied is not checked, but only this core writes to the stage, so what is
// checked later stays as it is.
module ubft_fetcher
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

    input window_t window_i,
    input cycles_t retry_period_i,
    input cycles_t cool_down_i,
    input count_t  anchored_i,

    output order_t order_o,   // see ubft_shipper
    input  logic   arrived_i
);
  typedef enum logic [1:0] {
    Start,
    Order,
    AwaitSegment,
    Stage
  } state_e;

  state_e state_q;
  count_t length_q, slot_q;
  logic late;

  ubft_timer u_timer (
      .clk_i,
      .rst_ni,
      .limit_i  (retry_period_i + cool_down_i),
      .clear_i  (state_q != AwaitSegment),
      .run_i    (1'b1),
      .expired_o(late)
  );

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    order_o.valid <= 1'b0;
    if (step_i) begin
      unique case (state_q)
        Start: begin
          length_q         <= call_i.word;
          order_o.supplier <= replica_t'(call_i.node);
          slot_q           <= anchored_i;
          perform(Next, Order);
        end
        Order:
        if (ahead(length_q, slot_q)) begin
          order_o.valid   <= 1'b1;
          order_o.segment <= segment_in_log(window_i, slot_q);
          perform(Next, AwaitSegment);
        end else perform(Succeed, Start);
        AwaitSegment:
        if (arrived_i) begin
          perform(load(Segment, landing_block(order_o.supplier), in_segment(slot_q, length_q)),
                  Stage);
        end else if (late) perform(Stop, Start);
        else perform(Next, AwaitSegment);
        Stage: begin
          slot_q <= slot_q + SegmentSlots;
          perform(store(staged_line(window_i, slot_q), Segment, in_segment(slot_q, length_q)),
                  Order);
        end
      endcase
    end

    if (!rst_ni) begin
      state_q       <= Start;
      order_o.valid <= 1'b0;
    end
  end
endmodule
