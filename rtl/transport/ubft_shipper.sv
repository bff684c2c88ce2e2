// Moves segments of the log between replicas, for catch-up (R26).
//
// Our order travels in our cell. The supplier writes that segment to our landing block, and then
// says so in its own cell. Shipping takes no turn on the engine, so two replicas that are both
// waiting for a segment can still serve each other.
module ubft_shipper
  import ubft_words_pkg::*;
  import ubft_pkg::*;
  import ubft_map_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     rst_ni,
    input replica_t self_i,
    input cycles_t  retry_period_i,

    // Our own orders, from ubft_fetcher.
    input  order_t order_i,
    output logic   arrived_o,  // the supplier says that it has shipped our last order

    // A peer's cell.
    input logic      received_i,
    input replica_t  received_sender_i,
    input shipping_t received_shipping_i,

    // Our cell.
    input  replica_t  receiver_i,
    output shipping_t shipping_o,  // for `receiver_i`
    output logic      news_o,      // a new version is due

    // The RoCE stack.
    input  replica_set_t open_i,   // the peers that may be written to
    output replica_set_t wrote_o,  // for one cycle: a segment goes to this peer
    output logic         meta_valid_o,
    input  logic         meta_ready_i,
    output meta_t        meta_o
);
  typedef enum logic [1:0] {
    Idle,
    MakeRequest,
    OfferRequest,
    Rest
  } state_e;

  // Orders are numbered between each two replicas. By peer: our last order, its last order, and the
  // last of its orders that we have shipped.
  logic [Replicas-1:0][7:0] ours_q, theirs_q, shipped_q;
  logic [7:0] posting_q;  // the order that we are shipping
  segment_t our_segment_q, their_segment_q[Replicas];
  replica_t supplier_q, customer_q;
  replica_set_t waiting_q;
  state_e state_q;
  logic rested;

  assign shipping_o = '{
          segment: our_segment_q,
          ordered: ours_q[int'(receiver_i)],
          shipped: shipped_q[int'(receiver_i)]
      };

  // R26: at most 32 segments in a period. That is few enough not to fill the link, and yet serves
  // every peer before its order times out.
  ubft_timer u_rest (
      .clk_i,
      .rst_ni,
      .limit_i  (retry_period_i >> 5),
      .clear_i  (state_q != Rest),
      .expired_o(rested)
  );

  always_ff @(posedge clk_i) begin
    news_o  <= order_i.valid;
    wrote_o <= '0;

    unique0 case (state_q)
      Idle:
      if ((waiting_q & open_i) != '0) begin
        customer_q <= next_of(waiting_q & open_i, customer_q);
        state_q    <= MakeRequest;
      end
      MakeRequest: begin
        meta_o <= '{
            op: RdmaWrite,
            qpn: queue_pair(Replicas, self_i, node_t'(customer_q)),
            laddr: 48'(log_segment(their_segment_q[int'(customer_q)])),
            raddr: 48'(landing_block(self_i)),
            len: SegmentSlots * 64
        };
        meta_valid_o <= 1'b1;
        posting_q <= theirs_q[int'(customer_q)];
        waiting_q[customer_q] <= 1'b0;
        state_q <= OfferRequest;
      end
      // Any later cell follows the segment on the same queue pair, so it may now say "shipped".
      OfferRequest:
      if (meta_ready_i) begin
        shipped_q[int'(customer_q)] <= posting_q;
        meta_valid_o <= 1'b0;
        news_o <= 1'b1;
        wrote_o <= only(customer_q);
        state_q <= Rest;
      end
      Rest: if (rested) state_q <= Idle;
    endcase

    if (received_i) begin
      if (received_shipping_i.ordered != theirs_q[int'(received_sender_i)]) begin
        theirs_q[int'(received_sender_i)] <= received_shipping_i.ordered;
        their_segment_q[int'(received_sender_i)] <= received_shipping_i.segment;
        waiting_q[received_sender_i] <= 1'b1;
      end
      if (received_sender_i == supplier_q) begin
        arrived_o <= received_shipping_i.shipped == ours_q[int'(supplier_q)];
      end
    end

    if (order_i.valid) begin
      ours_q[int'(order_i.supplier)] <= ours_q[int'(order_i.supplier)] + 1'b1;
      our_segment_q <= order_i.segment;
      supplier_q <= order_i.supplier;
      arrived_o <= 1'b0;
    end

    if (!rst_ni) begin
      {ours_q, theirs_q, shipped_q} <= '0;
      {our_segment_q, supplier_q, customer_q, waiting_q} <= '0;
      {arrived_o, news_o, wrote_o, meta_valid_o} <= '0;
      state_q <= Idle;
    end
  end

`ifndef SYNTHESIS
  ships_a_segment : cover property (@(posedge clk_i) rst_ni && meta_valid_o && meta_ready_i);
`endif
endmodule
