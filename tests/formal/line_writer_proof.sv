// Proves that ubft_line_writer pairs each request with one beat of data, under any ready pattern.
//
// The two are offered together, match then, and hold until taken; neither stream gets more than one
// ahead. So the nth request taken describes the nth beat.
//
// Assumes a reset in the first cycle, and a tail that stays the same. Restarts come at any time.
module line_writer_proof
  import ubft_words_pkg::*;
  import ubft_pkg::*;
#(
    parameter  int Replicas = 3,
    localparam int Lanes    = Replicas + 2
) (
    input logic         clk_i,
    input logic         rst_ni,
    input count_t       first_i,
    input replica_t     self_i,
    input replica_t     leader_i,
    input tail_t        tail_i,
    input logic         restart_i,
    input count_t       base_i,
    input count_t [Lanes-1:0] floors_i,
    input count_t [Lanes-1:0] stored_i,
    input replica_set_t [Lanes-1:0] receivers_i,
    input replica_set_t resend_i,
    input batch_t       batch_i,
    input body_t        broadcast_i,
    input cell_t        cell_i,
    input logic         meta_ready_i,
    input logic         data_ready_i
);
  localparam logic [2:0] Send = 3'd5;  // the writer's last state

  logic meta_valid, data_valid, offered;
  meta_t meta;
  line_t data;

  ubft_line_writer #(
      .Replicas(Replicas)
  ) u_writer (
      .clk_i,
      .rst_ni,
      .first_i,
      .self_i,
      .tail_i,
      .leader_i,
      .restart_i,
      .base_i,
      .floors_i,
      .stored_i,
      .receivers_i,
      .resend_i,
      .batch_i,
      .broadcast_i,
      .cell_i,
      .meta_ready_i,
      .data_ready_i,
      .fetch_o       (),
      .fetch_lane_o  (),
      .fetch_number_o(),
      .receiver_o    (),
      .wrote_o       (),
      .meta_valid_o  (meta_valid),
      .meta_o        (meta),
      .data_valid_o  (data_valid),
      .data_o        (data)
  );

  // The low 16 bits of an address are the place in a ring of 64-byte lines.
  function automatic logic [15:0] offset_of(message_t message);
    case (message.kind)
      KindPromises: return '0;
      KindLock, KindLocked: return 16'((message.number & (8 * count_t'(tail_i) - 1)) * 64);
      default: return 16'(message.number % BatchWindow * 64);
    endcase
  endfunction

  logic started_q = 1'b0;
  logic meta_stalled_q, data_stalled_q;
  meta_t meta_q;
  line_t data_q;
  tail_t tail_q;
  int lead_q;  // requests taken, less beats taken

  always_ff @(posedge clk_i) begin
    started_q      <= 1'b1;
    meta_stalled_q <= rst_ni && meta_valid && !meta_ready_i;
    data_stalled_q <= rst_ni && data_valid && !data_ready_i;
    meta_q         <= meta;
    data_q         <= data;
    tail_q         <= tail_i;
    lead_q         <= lead_q + int'(meta_valid && meta_ready_i) - int'(data_valid && data_ready_i);
    if (!rst_ni) lead_q <= 0;
  end

  broadcast_t body;

  assign body = data.message.body;
  assign offered = meta_valid && data_valid;

  always_comb
    if (!started_q) begin
      starts_in_reset : assume (!rst_ni);
    end else begin
      tail_is_a_setting : assume (tail_i == tail_q);

      // This keeps the lead within one, and leaves only the missing half of a pair on offer.
      streams_stay_paired : assert (lead_q == int'(data_valid) - int'(meta_valid));
      request_holds : assert (!meta_stalled_q || (meta_valid && meta == meta_q));
      data_holds : assert (!data_stalled_q || (data_valid && data == data_q));
      writes_from_the_stream : assert (!offered || (meta.op == RdmaWrite && meta.laddr == '0));
      length_is_one_beat : assert (!offered || meta.len == 64);
      line_is_stamped : assert (!offered || data.stamp == stamp_of(data.message.number, body.view));
      address_matches_number : assert (!offered || meta.raddr[15:0] == offset_of(data.message));

      // Induction must look inside: the ports cannot tell a stalled offer from a stale one.
      offers_only_while_sending : assert (!(meta_valid || data_valid) || u_writer.state_q == Send);

      request_goes_first : cover (lead_q == 1 && data_ready_i);
      data_goes_first : cover (lead_q == -1 && meta_ready_i);
      both_go_after_a_stall : cover (offered && meta_stalled_q && meta_ready_i && data_ready_i);
      restarts_during_an_offer : cover (offered && restart_i);
    end
endmodule
