// Installs each certificate that outranks ours: makes the log hold its prefix, and passes it on.
//
// If the view is new or the log lacked the prefix, the fast path is frozen and restarts at its end.
module ubft_installer
  import ubft_pkg::*;
  import ubft_map_pkg::*;
  import ubft_record_pkg::*;
  import ubft_op_pkg::*;
#(
    parameter int Replicas = 3
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic    step_i,
    output op_t     op_o,
    input  result_t result_i,
    output logic    wants_o,

    input replica_t     self_i,
    input count_t       first_i,
    input window_t      window_i,
    input replica_set_t mail_i,  // our own bit: `Ask` is a certificate

    input view_t  lowest_view_i,
    input rank_t  opened_i,
    input count_t locked_i,
    input count_t logged_i,
    input count_t decided_i,
    input count_t executed_i,
    input count_t anchored_i,

    output rank_t    certified_o,
    output replica_t leader_o,
    output logic     frozen_o,
    output logic     restart_o,
    output logic     conflict_o,  // we may lock no more in this view
    output logic     left_behind_o
);
  typedef enum logic [4:0] {
    Start,
    Peek,
    Inspect,
    Measure,
    Verify,
    Search,
    CompareLog,
    Found,
    Fetch,
    HashStage,
    CompareStage,
    Staged,
    Freeze,
    LoadLines,
    StoreLines,
    Install,
    Send,
    Anchor,
    Thaw
  } state_e;

  state_e state_q;
  replica_t sender, sender_q;
  replica_set_t again_q;
  rank_t rank_q;
  count_t length, slot_q;
  logic has_mail, outranks_q, too_far_q, same_view_q, differs_q, staged_q;

  assign wants_o = has_mail;
  assign length = count_t'(rank_q.length);

  ubft_inbox u_inbox (
      .clk_i,
      .rst_ni,
      .add_i  (mail_i | again_q),
      .take_i (step_i && state_q == Start),
      .ready_o(has_mail),
      .peer_o (sender)
  );

  function automatic logic outranks_ours();
    return result_i.claim.purpose == PurposeCertify && result_i.claim.rank > certified_o &&
        result_i.claim.rank.view >= lowest_view_i;
  endfunction

  // Its batches would overwrite what the kvstore has yet to take, or ours are still being logged.
  function automatic logic is_too_early();
    return ahead(length, executed_i + retained(window_i)) ||
        (ahead(length, logged_i) && !ahead(length, locked_i));
  endfunction

  function automatic logic drops_locks();
    return same_view_q && ahead(locked_i, length);
  endfunction

  // A prefix that we signed to open the view counts as locked.
  function automatic logic falls_short();
    return opened_i.view == rank_q.view && opened_i.length > rank_q.length;
  endfunction

  task automatic later();
    again_q <= only(sender_q);
    perform(Next, Thaw);
  endtask

  task automatic perform(op_t op, state_e then);
    op_o    <= op;
    state_q <= then;
  endtask

  always_ff @(posedge clk_i) begin
    {again_q, restart_o} <= '0;

    // A wide comparison gets a cycle of its own, before the step that needs it.
    if (state_q == Inspect) outranks_q <= outranks_ours();

    if (step_i) begin
      unique case (state_q)
        Start: begin
          sender_q <= sender;
          {differs_q, staged_q} <= '0;
          if (!has_mail) perform(Stop, Start);
          else if (sender == self_i) perform(copy(Work, Ask), Peek);
          else perform(load(Work, mail_slot(sender, Certificate)), Inspect);
        end
        Peek: perform(peek(Work), Inspect);
        Inspect: begin
          rank_q <= result_i.claim.rank;
          if (outranks_q && is_quorum(Replicas, result_i.signers)) perform(Next, Measure);
          else perform(Stop, Start);
        end
        Measure: begin
          same_view_q <= rank_q.view == certified_o.view;
          too_far_q <= !are_near(rank_q.length, certified_o.length) ||
              ahead(length, segment_of(decided_i) + retained(window_i));
          perform(Next, Verify);
        end
        Verify:
        if (!too_far_q && is_too_early()) later();
        else if (sender_q == self_i) perform(Next, Search);
        else perform(verify_quorum(Work), Search);
        Search:
        if (sender_q != self_i && !result_i.ok) perform(Stop, Start);
        else if (too_far_q) begin
          left_behind_o <= 1'b1;
          perform(Stop, Start);
        end else if (ahead(length, logged_i)) perform(hash_log(decided_i), Fetch);
        else perform(hash_log(length), CompareLog);
        CompareLog: perform(compare(Work, Digest), Found);
        Found: begin
          differs_q <= !result_i.same_hash;
          if (!result_i.same_hash) perform(hash_log(decided_i), Fetch);
          else perform(Next, same_view_q ? Install : Freeze);
        end

        Fetch: begin
          slot_q   <= anchored_i;
          staged_q <= 1'b1;
          perform(call(UnitFetcher, sender_q, length), HashStage);
        end
        HashStage:
        if (result_i.ok) perform(hash_stage(length), CompareStage);
        else perform(Stop, Start);
        CompareStage: perform(compare(Work, Digest), Staged);
        Staged:
        if (result_i.same_hash) perform(Next, Freeze);
        else perform(Stop, Start);

        // A step is longer than a lock takes to be stored, so none is under way at the next. Locks
        // that came while we fetched may match, and deserve another look.
        Freeze: begin
          frozen_o <= 1'b1;
          if (!frozen_o || logged_i != locked_i) perform(Next, Freeze);
          else if (drops_locks() && !differs_q) later();
          else perform(Next, staged_q ? LoadLines : Install);
        end
        LoadLines:
        if (ahead(length, slot_q)) begin
          perform(load(Segment, staged_line(window_i, slot_q), in_segment(slot_q, length)),
                  StoreLines);
        end else perform(Next, Install);
        StoreLines: begin
          slot_q <= slot_q + SegmentSlots;
          perform(store(log_line(window_i, slot_q), Segment, in_segment(slot_q, length)),
              LoadLines);
        end

        Install: begin
          certified_o <= rank_q;
          leader_o    <= leader_of(Replicas, rank_q.view);
          restart_o   <= frozen_o;
          conflict_o  <= same_view_q ? conflict_o || (frozen_o && drops_locks()) : falls_short();
          perform(copy(Certificate, Work), Send);
        end
        Send: perform(send(Certificate), frozen_o ? Anchor : Thaw);
        // New locks may overwrite the oldest of what was copied, so it must be hashed by then.
        Anchor: perform(hash_log(decided_i), Thaw);
        default: begin
          frozen_o <= 1'b0;
          perform(Stop, Start);
        end
      endcase
    end

    if (!rst_ni) begin
      state_q <= Start;
      certified_o <= genesis(first_i);
      {leader_o, frozen_o, restart_o, conflict_o, left_behind_o, again_q} <= '0;
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (rst_ni && restart_o) begin
      keeps_what_is_decided : assert (!ahead(decided_i, length));
    end

  catches_up :
  cover property (@(posedge clk_i) rst_ni && step_i && state_q == StoreLines);
  is_left_behind :
  cover property (@(posedge clk_i) rst_ni && left_behind_o);
`endif
endmodule
