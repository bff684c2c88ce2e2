// Keeps writes flowing to each peer, though the stack reports neither losses nor completions.
//
// A cell says how many writes its sender has posted, and how many it has heard of. A peer with too
// many unconfirmed is closed, so that it cannot fill a send queue (R37). Once per retry period,
// whoever may lack something is sent everything again (R36).
module ubft_links
  import ubft_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic     clk_i,
    input logic     rst_ni,
    input replica_t self_i,
    input cycles_t  retry_period_i,
    input logic     resending_i,     // our records are still being sent again

    // The reasons to send everything again.
    input logic         slow_i,     // we are stuck
    input logic         waiting_i,  // a signed request waits, which any peer may have missed
    input logic         restart_i,  // the locks start again, so send at once
    input replica_set_t behind_i,   // peers that have not promised all that we have decided

    // A peer's cell.
    input logic     received_i,
    input replica_t received_sender_i,
    input link_t    received_link_i,

    // Our writes. Each lasts one cycle.
    input logic         wrote_line_i,    // to `receiver_i`
    input logic         wrote_cell_i,    // that line was the cell
    input replica_set_t wrote_record_i,  // a record or a segment, to each of these
    input logic         mailed_i,        // a record has left for all of its receivers

    // Our cell.
    input  replica_t receiver_i,
    output link_t    link_o,      // for `receiver_i`
    output logic     news_o,      // a new version is due

    output replica_set_t open_o,       // may be sent anything
    output replica_set_t cell_open_o,  // may be sent the cell
    output replica_set_t resend_o,     // for one cycle: is due everything again
    output replica_set_t mail_o,       // for one cycle: has sent us a record
    output logic         peer_slow_o   // some peer says that it is stuck
);
  // R37: with so many writes unconfirmed, we ask the peer for a cell; send it only cells; and send
  // it only one cell per period.
  localparam logic [15:0] AskAt = 64, CloseAt = 256, CloseCellAt = 384;

  // By peer.
  logic [Replicas-1:0][15:0] posted_q, confirmed_q;  // our writes, and those it has heard of
  logic [Replicas-1:0][15:0] heard_q, mail_q;  // its own `posted` and `mail`
  replica_set_t peers, slow_q;
  replica_set_t unsure_q;  // has `AskAt` writes unconfirmed
  replica_set_t probe_due_q;  // has had no cell in this period
  replica_set_t moved_q;  // its counts have just changed

  logic [15:0] own_mail_q;
  logic period_over, slow_told_q;

  assign peers = peers_of(Replicas, self_i);
  assign peer_slow_o = slow_q != '0;
  assign link_o = '{
          probe: unsure_q[receiver_i] || behind_i[receiver_i],
          slow: slow_i,
          heard: heard_q[int'(receiver_i)],
          posted: posted_q[int'(receiver_i)],
          mail: own_mail_q
      };

  // R36: a period starts when the repeats end, or on a slow stack they could take all our time.
  ubft_timer u_period (
      .clk_i,
      .rst_ni,
      .limit_i  (retry_period_i),
      .clear_i  (period_over || resending_i),
      .expired_o(period_over)
  );

  // R36
  function automatic replica_set_t in_need();
    return peers & (slow_i || waiting_i ? '1 : slow_q | behind_i);
  endfunction

  always_ff @(posedge clk_i) begin
    {resend_o, mail_o, moved_q} <= '0;
    slow_told_q <= slow_i;
    news_o <= mailed_i || slow_i != slow_told_q;
    if (mailed_i) own_mail_q <= own_mail_q + 1'b1;

    if (wrote_line_i || wrote_record_i != '0) begin
      for (int peer = 0; peer < Replicas; peer++) begin
        if (wrote_record_i[peer] || (wrote_line_i && receiver_i == replica_t'(peer))) begin
          posted_q[peer] <= posted_q[peer] + 1'b1;
          moved_q[peer]  <= 1'b1;
        end
      end
      if (wrote_cell_i) probe_due_q[receiver_i] <= 1'b0;
    end

    if (received_i) begin
      confirmed_q[int'(received_sender_i)] <= received_link_i.heard;
      heard_q[int'(received_sender_i)] <= received_link_i.posted;
      mail_q[int'(received_sender_i)] <= received_link_i.mail;
      mail_o[received_sender_i] <= received_link_i.mail != mail_q[int'(received_sender_i)];
      slow_q[received_sender_i] <= received_link_i.slow;
      moved_q[received_sender_i] <= 1'b1;
      if (received_link_i.probe) news_o <= 1'b1;
    end

    if (moved_q != '0) begin
      for (int peer = 0; peer < Replicas; peer++) begin
        logic [15:0] unconfirmed;
        unconfirmed = posted_q[peer] - confirmed_q[peer];
        unsure_q[peer] <= unconfirmed >= AskAt;
        open_o[peer] <= peers[peer] && unconfirmed < CloseAt;
        cell_open_o[peer] <= peers[peer] && (unconfirmed < CloseCellAt || probe_due_q[peer]);
        if (moved_q[peer] && unconfirmed != '0 && unconfirmed % AskAt == '0) news_o <= 1'b1;
      end
    end

    if (period_over || restart_i) begin
      resend_o <= restart_i ? peers : in_need();
      probe_due_q <= '1;
      moved_q <= peers;
      if ((in_need() | unsure_q) != '0) news_o <= 1'b1;
    end

    if (!rst_ni) begin
      posted_q    <= '0;
      confirmed_q <= '0;
      heard_q     <= '0;
      mail_q      <= '0;
      {own_mail_q, slow_q, unsure_q, probe_due_q, moved_q, resend_o, mail_o} <= '0;
      {news_o, slow_told_q} <= '0;
      open_o <= peers;
      cell_open_o <= peers;
    end
  end

`ifndef SYNTHESIS
  closes_a_peer : cover property (@(posedge clk_i) rst_ni && open_o != peers);
`endif
endmodule
